package jupyter

import (
	"bytes"
	"crypto/hmac"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
)

const (
	protocolVersion = "5.5"
	delimiter       = "<IDS|MSG>"
)

// The frames that follow the delimiter. The signature covers the other four.
const (
	signatureFrame = iota
	headerFrame
	parentFrame
	metadataFrame
	contentFrame
)

type object = map[string]any

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// message is an incoming message whose signature holds.
type message struct {
	kind string
	// route is the frames before the delimiter, which a reply repeats.
	route            [][]byte
	header, metadata []byte
	// content is nil when the message was too large to keep.
	content []byte
}

// codec signs and checks messages. It is safe for concurrent use.
type codec struct {
	key     []byte
	hash    func() hash.Hash
	session string
	sent    atomic.Uint64
	seen    recentSet
}

func newCodec(c Connection) (*codec, error) {
	hash, err := c.hash()
	return &codec{key: []byte(c.Key), hash: hash, session: uuid.NewString()}, err
}

func (c *codec) mac(parts [][]byte) hash.Hash {
	mac := hmac.New(c.hash, c.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return mac
}

// split separates a message's route from what follows the delimiter.
func split(frames [][]byte) (route, parts [][]byte) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 {
		return nil, nil
	}
	return frames[:at:at], frames[at+1:]
}

// read gives the next message that is well formed, rightly signed and not a replay.
func (c *codec) read(r *frameReader) (message, error) {
	for {
		var mac hash.Hash
		frames, err := r.message(maxMessageBytes, func(before [][]byte) io.Writer {
			if _, parts := split(before); len(parts) == contentFrame {
				mac = c.mac(parts[headerFrame:])
				return mac
			}
			return io.Discard
		})
		if err != nil {
			return message{}, err
		}
		route, parts := split(frames)
		if len(parts) <= contentFrame {
			continue
		}
		if mac == nil {
			mac = c.mac(parts[headerFrame : contentFrame+1])
		}
		var head struct {
			Type string `json:"msg_type"`
		}
		if c.accepts(parts[signatureFrame], mac) && json.Unmarshal(parts[headerFrame], &head) == nil && head.Type != "" {
			return message{head.Type, route, parts[headerFrame], parts[metadataFrame], parts[contentFrame]}, nil
		}
	}
}

func (c *codec) accepts(signature []byte, mac hash.Hash) bool {
	if len(c.key) == 0 {
		return true // the protocol's way to turn signing off
	}
	sum := mac.Sum(nil)
	return hmac.Equal(signature, hex.AppendEncode(nil, sum)) && c.seen.add(fingerprint(sum))
}

// encode gives the frames of a message caused by the one whose header is parent.
func (c *codec) encode(route [][]byte, kind string, parent []byte, content any) [][]byte {
	head := marshal(header{
		ID:       c.session + "_" + strconv.FormatUint(c.sent.Add(1), 10),
		Type:     kind,
		Session:  c.session,
		Username: "kernel",
		Date:     time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
		Version:  protocolVersion,
	})
	parts := [][]byte{head, parent, []byte("{}"), marshal(content)}
	var signature []byte
	if len(c.key) > 0 {
		signature = hex.AppendEncode(nil, c.mac(parts).Sum(nil))
	}
	return slices.Concat(route, [][]byte{[]byte(delimiter), signature}, parts)
}

// marshal panics on a value that JSON cannot hold. That is a bug in the interpreter, and is
// reported to the client like any other.
func marshal(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Errorf("encode a message: %w", err))
	}
	return out.Bytes()
}
