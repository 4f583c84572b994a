package formats

import (
	"bytes"
	"math/big"
	"slices"
	"unsafe"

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

// Builder makes one batch after another in the same memory, without knowing their lengths beforehand.
type Builder struct {
	layouts []plan.Layout
	vectors []plan.Vector
	batch   plan.Batch
}

// Reset starts an empty batch.
func (b *Builder) Reset(schema expr.Schema) {
	if len(b.vectors) != len(schema) {
		b.layouts, b.vectors = make([]plan.Layout, len(schema)), make([]plan.Vector, len(schema))
	}
	for i := range schema {
		if layout := plan.LayoutOf(schema[i].Type); layout != b.layouts[i] {
			b.layouts[i], b.vectors[i] = layout, plan.Vector{}
		}
	}
}

// Window sets v to a run of zero values in a column, none of them missing yet. The run follows those before it.
func (b *Builder) Window(v *plan.Vector, column, first, rows int) {
	whole := &b.vectors[column]
	v.Missing = extend(&whole.Missing, first, rows)
	switch b.layouts[column] {
	case plan.InBools:
		v.Bools = extend(&whole.Bools, first, rows)
	case plan.InInts:
		v.Ints = extend(&whole.Ints, first, rows)
	case plan.InWides:
		v.Wides = extend(&whole.Wides, first, rows)
	case plan.InFloats:
		v.Floats = extend(&whole.Floats, first, rows)
	case plan.InTexts:
		v.Texts = extend(&whole.Texts, first, rows)
	}
}

func extend[T any](values *[]T, first, rows int) []T {
	if cap(*values) < first+rows {
		*values = slices.Grow((*values)[:first], first+rows)
	}
	*values = (*values)[:first+rows]
	clear((*values)[first:])
	return (*values)[first:]
}

// SetMissingRows makes a run of rows missing in every column.
func (b *Builder) SetMissingRows(first, rows int) {
	var v plan.Vector
	for column := range b.vectors {
		b.Window(&v, column, first, rows)
		for row := range rows {
			v.Missing[row] = true
		}
	}
}

// Batch gives the first rows, which are valid until the next Reset.
func (b *Builder) Batch(rows int) *plan.Batch {
	b.batch.Vectors = append(b.batch.Vectors[:0], b.vectors...)
	Shorten(&b.batch, rows)
	for i := range b.batch.Vectors {
		if v := &b.batch.Vectors[i]; !anyTrue(v.Missing) {
			v.Missing = nil
		}
	}
	return &b.batch
}

// anyTrue searches flags as bytes, which is done with vector instructions.
func anyTrue(flags []bool) bool {
	return bytes.IndexByte(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags)), 1) >= 0
}
