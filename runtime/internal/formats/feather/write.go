package feather

import (
	"cmp"
	"errors"
	"io"
	"math/big"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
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
	case "TIMESTAMP_S":
		return &arrow.TimestampType{Unit: arrow.Second}
	case "TIMESTAMP_MS":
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
	var metadata arrow.Metadata
	if labels := formats.EncodeLabels(table.Schema); labels != "" {
		metadata = arrow.NewMetadata([]string{formats.LabelsKey}, []string{labels})
	}
	schema := arrow.NewSchema(fields, &metadata)
	file, err := ipc.NewFileWriter(to, ipc.WithSchema(schema), ipc.WithLZ4())
	if err != nil {
		return err
	}
	builder := array.NewRecordBuilder(memory.NewGoAllocator(), schema)
	var rows int64
	pendingBytes := 0
	err = table.Rows(func(batch *plan.Batch) error {
		for i := range batch.Vectors {
			v, column := &batch.Vectors[i], &table.Schema[i]
			for row := range batch.Rows {
				if v.IsMissing(row) {
					builder.Field(i).AppendNull()
					continue
				}
				if v.Texts != nil {
					pendingBytes += len(v.Texts[row])
				}
				if appendValue(builder.Field(i), v, row) != nil || pendingBytes >= 1<<31 {
					return formats.CannotHold(column.Name, rows+int64(row), formats.Spell(column.Type, v, row), "Arrow's type for it cannot hold that")
				}
			}
		}
		if rows += int64(batch.Rows); builder.Field(0).Len() < 1<<16 && pendingBytes < 1<<26 {
			return nil
		}
		pendingBytes = 0
		return file.Write(builder.NewRecordBatch())
	})
	if err == nil {
		err = file.Write(builder.NewRecordBatch())
	}
	table.NoteWrittenAsText(func(t expr.Type) bool { return arrowType(t).ID() == arrow.STRING })
	return cmp.Or(err, file.Close())
}

func appendValue(to array.Builder, v *plan.Vector, row int) error {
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
	case *array.StringBuilder:
		to.Append(v.Texts[row])
	case *array.BinaryBuilder:
		// DuckDB spells a BLOB's quotes, backslashes and unprintable bytes as \xFF, which is Go's spelling too.
		data, err := strconv.Unquote(`"` + v.Texts[row] + `"`)
		to.AppendString(data)
		return err
	case *array.Decimal128Builder:
		return appendDecimal(to, v.Texts[row])
	case *array.TimestampBuilder:
		if v.Texts != nil {
			return to.AppendValueFromString(v.Texts[row])
		}
		to.Append(arrow.Timestamp(v.Ints[row]))
	default:
		return to.AppendValueFromString(v.Texts[row])
	}
	return nil
}

func appendDecimal(to *array.Decimal128Builder, text string) error {
	whole, fraction, _ := strings.Cut(text, ".")
	digits := whole + fraction + strings.Repeat("0", max(0, int(to.Type().(arrow.DecimalType).GetScale())-len(fraction)))
	unscaled, ok := new(big.Int).SetString(digits, 10)
	if !ok || len(strings.TrimLeft(digits, "-0")) > expr.MaxDigits {
		return errors.New("too many digits")
	}
	to.Append(decimal128.FromBigInt(unscaled))
	return nil
}
