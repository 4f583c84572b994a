package spark

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Rows travel as Arrow IPC, with each column in the type of its layout.

// readBatches gives each batch memory of its own, which lasts.
func readBatches(stream []byte, width int, each func(*plan.Batch) error) error {
	records, err := ipc.NewReader(bytes.NewReader(stream))
	if err != nil {
		return err
	}
	defer records.Release()
	for records.Next() {
		record := records.RecordBatch()
		batch := plan.Batch{Rows: int(record.NumRows()), Vectors: make([]plan.Vector, width)}
		if batch.Rows == 0 {
			continue
		}
		for i := range batch.Vectors {
			if batch.Vectors[i], err = readVector(record.Column(i)); err != nil {
				return err
			}
		}
		if err := each(&batch); err != nil {
			return err
		}
	}
	return records.Err()
}

func readVector(column arrow.Array) (vector plan.Vector, err error) {
	rows := column.Len()
	if column.NullN() > 0 {
		vector.Missing = eachRow(rows, column.IsNull)
	}
	switch column := column.(type) {
	case *array.Int64:
		vector.Ints = column.Int64Values()
	case *array.Decimal128:
		vector.Wides = column.Values()
	case *array.Float64:
		vector.Floats = column.Float64Values()
	case *array.Boolean:
		vector.Bools = eachRow(rows, column.Value)
	case interface{ Value(int) []byte }:
		vector.Texts = eachRow(rows, func(row int) string { return string(column.Value(row)) })
	case *array.List:
		vector.Lists = eachRow(rows, func(row int) plan.Range {
			start, end := column.ValueOffsets(row)
			return plan.Range{Start: int(start), End: int(end)}
		})
		vector.Items = new(plan.Vector)
		*vector.Items, err = readVector(column.ListValues())
	default:
		err = fmt.Errorf("the Spark server sent a column of %s", column.DataType())
	}
	return vector, err
}

func eachRow[T any](rows int, value func(row int) T) []T {
	values := make([]T, rows)
	for row := range values {
		values[row] = value(row)
	}
	return values
}

// localRows gives a relation that holds the rows themselves, under their fields and in their held types, and counts them.
func localRows(columns expr.Schema, rows plan.Rows) (local relation, count int64, err error) {
	fields, items := make([]arrow.Field, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		if typeSQL(column.Held()) == "" {
			return nil, 0, declined("hold a value of type " + column.Type.String())
		}
		fields[i] = arrow.Field{Name: string(column.Field), Type: arrowType(column.Held()), Nullable: true}
		items[i] = named(incoming(string(column.Field), column.Held()), column.Field)
	}
	builder := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, nil))
	defer builder.Release()
	var stream bytes.Buffer
	writer := ipc.NewWriter(&stream, ipc.WithSchema(builder.Schema()))
	flush := func() error {
		record := builder.NewRecordBatch()
		defer record.Release()
		return writer.Write(record)
	}
	err = rows(func(batch *plan.Batch) error {
		for i := range columns {
			appendRange(builder.Field(i), &batch.Vectors[i], plan.Range{End: batch.Rows})
		}
		if count += int64(batch.Rows); batch.Rows == 0 {
			return nil
		}
		return flush()
	})
	if err == nil && count == 0 {
		err = flush()
	}
	err = cmp.Or(err, writer.Close())
	return project(relation{"local_relation": object{"data": stream.Bytes()}}, items...), count, err
}

func arrowType(t expr.Type) arrow.DataType {
	switch plan.LayoutOf(t) {
	case plan.InBools:
		return arrow.FixedWidthTypes.Boolean
	case plan.InInts:
		return arrow.PrimitiveTypes.Int64
	case plan.InFloats:
		return arrow.PrimitiveTypes.Float64
	case plan.InWides:
		_, scale, _ := t.Decimal()
		return &arrow.Decimal128Type{Precision: expr.MaxDigits, Scale: int32(scale)}
	case plan.InLists:
		item, _, _ := t.List()
		return arrow.ListOf(arrowType(item))
	}
	return arrow.BinaryTypes.Binary
}

func appendRange(to array.Builder, v *plan.Vector, rows plan.Range) {
	for row := rows.Start; row < rows.End; row++ {
		if v.IsMissing(row) {
			to.AppendNull()
			continue
		}
		switch to := to.(type) {
		case *array.BooleanBuilder:
			to.Append(v.Bools[row])
		case *array.Int64Builder:
			to.Append(v.Ints[row])
		case *array.Float64Builder:
			to.Append(v.Floats[row])
		case *array.Decimal128Builder:
			to.Append(v.Wides[row])
		case *array.BinaryBuilder:
			to.AppendString(v.Texts[row])
		case *array.ListBuilder:
			to.Append(true)
			appendRange(to.ValueBuilder(), v.Items, v.Lists[row])
		}
	}
}
