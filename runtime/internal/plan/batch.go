package plan

import (
	"errors"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Batch is a run of rows, column by column: the form in which rows enter and leave an engine.
// Its slices belong to whoever made it, and are valid only until the next Batch is asked for.
type Batch struct {
	Rows    int
	Vectors []Vector
}

// Rows gives a table's rows to yield, in order, and stops at the first error. It may reuse a Batch once yield returns.
type Rows func(yield func(*Batch) error) error

// AppendRows adds the batch's rows, whose columns have those types, to rows.
func (b *Batch) AppendRows(rows [][]result.Value, types []expr.Type) [][]result.Value {
	return b.AppendRowsIn(zone.UTC, rows, types)
}

// AppendRowsIn is AppendRows, with times that have a zone shown in z.
func (b *Batch) AppendRowsIn(z zone.Zone, rows [][]result.Value, types []expr.Type) [][]result.Value {
	for row := range b.Rows {
		cells := make([]result.Value, len(types))
		for i, t := range types {
			cells[i] = b.Vectors[i].ValueIn(z, row, t)
		}
		rows = append(rows, cells)
	}
	return rows
}

// ErrEnough, returned by the receiver of a stream of batches, ends the stream without an error.
var ErrEnough = errors.New("enough rows")
