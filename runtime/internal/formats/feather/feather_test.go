package feather

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// encoded gives a file and a stream of one column.
func encoded(t testing.TB, kind arrow.DataType, values string) [][]byte {
	column, _, err := array.FromJSON(memory.DefaultAllocator, kind, strings.NewReader(values), array.WithUseNumber())
	if err != nil {
		t.Fatal(err)
	}
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: kind, Nullable: true}}, new(arrow.NewMetadata([]string{"k"}, []string{"v"})))
	record := array.NewRecordBatch(schema, []arrow.Array{column}, int64(column.Len()))
	var file, stream bytes.Buffer
	toFile, err := ipc.NewFileWriter(&file, ipc.WithSchema(schema), ipc.WithZstd())
	toStream := ipc.NewWriter(&stream, ipc.WithSchema(schema))
	if err := errors.Join(err, toFile.Write(record), toFile.Close(), toStream.Write(record), toStream.Close()); err != nil {
		t.Fatal(err)
	}
	return [][]byte{file.Bytes(), stream.Bytes()}
}

func readBytes(t testing.TB, data []byte) (*formats.Table, error) {
	return Read(t.Context(), bytes.NewReader(data), int64(len(data)))
}

func categories() arrow.DataType {
	return &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}
}

func TestTypesThatWeDoNotWrite(t *testing.T) {
	nanos := &arrow.TimestampType{Unit: arrow.Nanosecond}
	for _, c := range []struct {
		kind                 arrow.DataType
		values, want, phrase string
	}{
		{categories(), `["b", null, "a"]`, `VARCHAR | "b" | . | "a"`, ""},
		{arrow.BinaryTypes.StringView, `["a text of more than twelve bytes"]`, `VARCHAR | "a text of more than twelve bytes"`, ""},
		{arrow.Null, `[null]`, `VARCHAR | .`, ""},
		{nanos, `[1000]`, "TIMESTAMP | 1970-01-01 00:00:00.000001", ""},
		{nanos, `[1001]`, "TIMESTAMP_NS | 1970-01-01 00:00:00.000001001", ""},
		{arrow.FixedWidthTypes.Date64, `[-86400000]`, "DATE | 1969-12-31", ""},
		{arrow.FixedWidthTypes.Time32s, `[3661]`, "TIME | 01:01:01", ""},
		{arrow.FixedWidthTypes.Time64ns, `[1]`, "", "microseconds cannot hold"},
		{arrow.ListOf(arrow.PrimitiveTypes.Int32), `[[1, null]]`, `VARCHAR | "[1,null]"`, "read as text"},
	} {
		for _, data := range encoded(t, c.kind, c.values) {
			table, err := readBytes(t, data)
			want := "x:" + c.want
			if c.want == "" {
				want = "error"
			}
			formattest.Expect(t, table, err, want, c.phrase)
		}
	}
}

func TestTruncationIsAnError(t *testing.T) {
	for _, data := range encoded(t, categories(), `["a", "b"]`) {
		for size := range len(data) {
			table, err := readBytes(t, data[:size])
			formattest.Expect(t, table, err, "error", "cut short")
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, kind := range []arrow.DataType{categories(), arrow.BinaryTypes.StringView} {
		for _, data := range encoded(f, kind, `["a", null, "a text of more than twelve bytes"]`) {
			f.Add(data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if table, err := readBytes(t, data); err == nil {
			_ = table.Rows(func(batch *plan.Batch) error {
				if len(batch.Vectors) != len(table.Schema) {
					t.Fatal("the batch does not fit the schema")
				}
				return plan.ErrEnough
			})
		}
	})
}
