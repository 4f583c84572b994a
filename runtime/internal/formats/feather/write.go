package feather

import (
	"cmp"
	"io"
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

func arrowType(t expr.Type) arrow.DataType {
	if precision, scale, decimal := t.Decimal(); decimal {
		return &arrow.Decimal128Type{Precision: int32(precision), Scale: int32(scale)}
	}
	switch t {
	case expr.HugeInt:
		return arrowType(expr.Exact)
	case expr.Timestamp:
		return &arrow.TimestampType{Unit: arrow.Microsecond}
	case expr.TimestampTZ:
		return &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"}
	case expr.TimestampS:
		return &arrow.TimestampType{Unit: arrow.Second}
	case expr.TimestampMS:
		return &arrow.TimestampType{Unit: arrow.Millisecond}
	case expr.TimestampNS:
		return &arrow.TimestampType{Unit: arrow.Nanosecond}
	case expr.TimestampTZNS:
		return &arrow.TimestampType{Unit: arrow.Nanosecond, TimeZone: "UTC"}
	}
	if same := counterparts[t]; same != nil {
		return same
	}
	return arrow.BinaryTypes.String
}

// Write writes an IPC file, compressed with LZ4 as Feather usually is.
func Write(to io.Writer, table *formats.Table) error {
	fields := make([]arrow.Field, len(table.Schema))
	for i, column := range table.Schema {
		fields[i] = arrow.Field{Name: column.Name, Type: arrowType(column.Type), Nullable: true}
	}
	keys, values := formats.Metadata(table.Schema)
	if table.Declarations != "" {
		keys, values = append(keys, formats.DeclarationsKey), append(values, table.Declarations)
	}
	metadata := arrow.NewMetadata(keys, values)
	schema := arrow.NewSchema(fields, &metadata)
	file, err := ipc.NewFileWriter(to, ipc.WithSchema(schema), ipc.WithLZ4())
	if err != nil {
		return err
	}
	builder := array.NewRecordBuilder(memory.NewGoAllocator(), schema)
	var rows int64
	err = table.Rows(func(batch *plan.Batch) error {
		for i := range batch.Vectors {
			v, column := &batch.Vectors[i], &table.Schema[i]
			for row := range batch.Rows {
				if v.IsMissing(row) {
					builder.Field(i).AppendNull()
					continue
				}
				if !appendValue(builder.Field(i), v, row, column.Type) {
					return formats.CannotHold(column.Name, rows+int64(row), formats.Spell(column.Type, v, row), "Arrow's type for it cannot hold that")
				}
			}
		}
		if rows += int64(batch.Rows); builder.Field(0).Len() < 1<<16 && textBytes(builder) < 1<<26 {
			return nil
		}
		return file.Write(builder.NewRecordBatch())
	})
	if err == nil {
		err = file.Write(builder.NewRecordBatch())
	}
	table.NoteWrittenAsText(func(t expr.Type) bool { return arrowType(t).ID() == arrow.STRING })
	return cmp.Or(err, file.Close())
}

func appendValue(to array.Builder, v *plan.Vector, row int, t expr.Type) (fits bool) {
	switch to := to.(type) {
	case *array.BooleanBuilder:
		to.Append(v.Bools[row])
	case *array.Int8Builder:
		to.Append(int8(v.Ints[row]))
	case *array.Int16Builder:
		to.Append(int16(v.Ints[row]))
	case *array.Int32Builder:
		to.Append(int32(v.Ints[row]))
	case *array.Int64Builder:
		to.Append(v.Ints[row])
	case *array.Uint8Builder:
		to.Append(uint8(v.Ints[row]))
	case *array.Uint16Builder:
		to.Append(uint16(v.Ints[row]))
	case *array.Uint32Builder:
		to.Append(uint32(v.Ints[row]))
	case *array.Float32Builder:
		to.Append(float32(v.Floats[row]))
	case *array.Float64Builder:
		to.Append(v.Floats[row])
	case *array.Date32Builder:
		to.Append(arrow.Date32(v.Ints[row]))
	case *array.Uint64Builder:
		to.Append(v.Wides[row].LowBits())
	case *array.Decimal128Builder:
		to.Append(v.Wides[row])
	case *array.StringBuilder:
		to.Append(v.Text(row, t))
		return to.DataLen() <= math.MaxInt32
	case *array.BinaryBuilder:
		to.AppendString(v.Texts[row])
		return to.DataLen() <= math.MaxInt32
	case *array.Time64Builder:
		to.Append(arrow.Time64(v.Ints[row]))
		return v.Ints[row] < formats.MicrosPerDay
	case *array.TimestampBuilder:
		to.Append(arrow.Timestamp(v.Ints[row]))
		// Only in microseconds does an infinite time read back as one.
		return t.Tick() == time.Microsecond || max(v.Ints[row], -v.Ints[row]) < math.MaxInt64
	}
	return true
}

// textBytes gives the length of all the text that a builder holds.
func textBytes(builder *array.RecordBuilder) (bytes int) {
	for _, field := range builder.Fields() {
		if texts, hasTexts := field.(interface{ DataLen() int }); hasTexts {
			bytes += texts.DataLen()
		}
	}
	return bytes
}
