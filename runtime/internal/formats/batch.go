package formats

import (
	"math/big"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Wide gives the digits of a DECIMAL, and false if they are too many.
func Wide(digits *big.Int) (plan.Wide, bool) {
	if digits.CmpAbs(decimal128.GetScaleMultiplier(expr.MaxDigits).BigInt()) >= 0 {
		return plan.Wide{}, false
	}
	return decimal128.FromBigInt(digits), true
}

// NewVector gives a vector of so many rows, none of them missing yet. No reader of files makes lists.
func NewVector(t expr.Type, rows int) plan.Vector {
	var v plan.Vector
	switch plan.LayoutOf(t) {
	case plan.InBools:
		v.Bools = make([]bool, rows)
	case plan.InInts:
		v.Ints = make([]int64, rows)
	case plan.InWides:
		v.Wides = make([]plan.Wide, rows)
	case plan.InFloats:
		v.Floats = make([]float64, rows)
	case plan.InTexts:
		v.Texts = make([]string, rows)
	}
	return v
}

// NewBatch gives a batch with a NewVector for each column.
func NewBatch(schema expr.Schema, rows int) *plan.Batch {
	batch := &plan.Batch{Rows: rows, Vectors: make([]plan.Vector, len(schema))}
	for i, column := range schema {
		batch.Vectors[i] = NewVector(column.Type, rows)
	}
	return batch
}

// SetMissing marks a row of a vector that has so many.
func SetMissing(v *plan.Vector, row, rows int) {
	if v.Missing == nil {
		v.Missing = make([]bool, rows)
	}
	v.Missing[row] = true
}

// Shorten keeps the first rows of a batch.
func Shorten(batch *plan.Batch, rows int) {
	batch.Rows = rows
	for i := range batch.Vectors {
		v := &batch.Vectors[i]
		*v = plan.Vector{Missing: first(v.Missing, rows), Bools: first(v.Bools, rows), Ints: first(v.Ints, rows),
			Wides: first(v.Wides, rows), Floats: first(v.Floats, rows), Texts: first(v.Texts, rows)}
	}
}

func first[T any](values []T, n int) []T { return values[:min(n, len(values))] }
