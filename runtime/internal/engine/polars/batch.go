package polars

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// batchReader turns Arrow IPC into batches. The worker has put each column in the type of its layout.
type batchReader struct {
	each  func(*plan.Batch) error
	batch plan.Batch
	// missing is kept from batch to batch, as Vector.Missing cannot be.
	missing []bool
}

func (r *batchReader) read(stream []byte) error {
	records, err := ipc.NewReader(bytes.NewReader(stream))
	if err != nil {
		return err
	}
	defer records.Release()
	for records.Next() {
		record := records.RecordBatch()
		rows, cells := int(record.NumRows()), int(record.NumRows()*record.NumCols())
		r.batch.Rows, r.missing = rows, slices.Grow(r.missing[:0], cells)[:cells]
		for i := range r.batch.Vectors {
			if err := fill(&r.batch.Vectors[i], record.Column(i), r.missing[i*rows:][:rows]); err != nil {
				return err
			}
		}
		if err := r.each(&r.batch); err != nil {
			return err
		}
	}
	return records.Err()
}

func fill(vector *plan.Vector, column arrow.Array, missing []bool) error {
	if vector.Missing = nil; column.NullN() > 0 {
		vector.Missing = collect(missing, column.Len(), column.IsNull)
	}
	switch column := column.(type) {
	case *array.Int64:
		vector.Ints = column.Int64Values()
	case *array.Decimal128:
		vector.Wides = column.Values()
	case *array.Float64:
		vector.Floats = column.Float64Values()
	case *array.Boolean:
		vector.Bools = collect(vector.Bools, column.Len(), column.Value)
	case *array.LargeString:
		// Texts outlive their batch, so they share one copy of its bytes.
		all, offsets := string(column.ValueBytes()), column.ValueOffsets()
		vector.Texts = collect(vector.Texts, column.Len(), func(row int) string { return all[offsets[row]-offsets[0] : offsets[row+1]-offsets[0]] })
	default:
		return fmt.Errorf("the Polars worker sent a column of %s", column.DataType())
	}
	return nil
}

func collect[T any](reused []T, rows int, value func(row int) T) []T {
	values := slices.Grow(reused[:0], rows)[:rows]
	for row := range values {
		values[row] = value(row)
	}
	return values
}
