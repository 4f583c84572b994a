package spark

import (
	"encoding/json"

	// The client's own calls cannot interrupt, report progress or stream. It is here for the protocol's
	// messages, which it keeps internal but registers by name.
	_ "github.com/apache/spark-connect-go/spark/client/base"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// object is a message that we send, in Protocol Buffers' mapping to JSON.
type object = map[string]any

// reply is a message that we receive.
type reply struct{ protoreflect.Message }

func newMessage(name string) reply {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("spark.connect." + name))
	if err != nil {
		panic(err)
	}
	return reply{kind.New()}
}

func encode(name string, fields object) (proto.Message, error) {
	text, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	message := newMessage(name).Interface()
	return message, protojson.Unmarshal(text, message)
}

func (r reply) field(name string) protoreflect.FieldDescriptor {
	return r.Descriptor().Fields().ByName(protoreflect.Name(name))
}

func (r reply) has(name string) bool { return r.Has(r.field(name)) }

func (r reply) value(name string) protoreflect.Value { return r.Get(r.field(name)) }

func (r reply) part(name string) reply { return reply{r.value(name).Message()} }

func (r reply) parts(name string) []reply {
	list := r.value(name).List()
	parts := make([]reply, list.Len())
	for i := range parts {
		parts[i] = reply{list.Get(i).Message()}
	}
	return parts
}

// choice gives the name of the field that is set, of those in a oneof.
func (r reply) choice(oneof string) string {
	if chosen := r.WhichOneof(r.Descriptor().Oneofs().ByName(protoreflect.Name(oneof))); chosen != nil {
		return string(chosen.Name())
	}
	return ""
}
