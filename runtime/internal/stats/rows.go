package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// index writes an equation's xb in a block's rows to out, with the offset and the fixed effects in the first. It uses the first working column.
func (f *Fit) index(out []float64, b *block, equation int) {
	clear(out)
	column := b.scratch(0)
	for j := f.Equations[equation].From; j < f.Equations[equation].To; j++ {
		f.Terms[j].evaluate(column, b.variables)
		floats.AddScaled(out, f.Coefficients[j], column)
	}
	if equation == 0 && f.Offset != nil {
		f.Offset.evaluate(column, b.variables)
		floats.Add(out, column)
	}
	for way := 0; equation == 0 && f.Absorbed != nil && way < len(f.Absorbed.Ways); way++ {
		for i, code := range b.variables[f.Absorbed.Ways[way].Variable] {
			out[i] += f.Absorbed.Ways[way].Effects[int(code)]
		}
	}
}

// inBasis gives a block's rows of the terms times the basis, in the working columns from one on. It also uses the first.
func (f *Fit) inBasis(b *block, firstScratch int) [][]float64 {
	_, width := f.basis.Dims()
	columns, values := make([][]float64, width), b.scratch(0)
	for i := range columns {
		columns[i] = b.scratch(firstScratch + i)
		clear(columns[i])
	}
	for j, term := range f.Terms {
		term.evaluate(values, b.variables)
		for i, weight := range f.basis.RawRowView(j) {
			if weight != 0 {
				floats.AddScaled(columns[i], weight, values)
			}
		}
	}
	return columns
}

// predictor gives a function that finds a formula in a block's rows. Its result lasts while the block's working columns from one on do.
func (f *Fit) predictor(formula *Formula) func(b *block, firstScratch int) []float64 {
	t := newTape(formula)
	return func(b *block, first int) []float64 {
		indices := make([][]float64, len(f.Equations))
		for e := range indices {
			indices[e] = b.scratch(first + e)
			f.index(indices[e], b, e)
		}
		column := func(step int) []float64 { return b.scratch(first + len(indices) + step) }
		t.run(column, indices, f.Coefficients)
		return column(t.value)
	}
}

// addDots adds x′columns[j] to sums[j].
func addDots(sums, x []float64, columns [][]float64) {
	for j, column := range columns {
		sums[j] += floats.Dot(x, column)
	}
}

// dots gives x′columns[j] for each column.
func dots(x []float64, columns [][]float64) []float64 {
	sums := make([]float64, len(columns))
	addDots(sums, x, columns)
	return sums
}

// sumOver makes a pass for so many totals.
func sumOver(ctx context.Context, f frame, count int, add func(totals []float64, b *block)) ([]float64, error) {
	lanes, err := fold(ctx, f, allLanes, func() []float64 { return make([]float64, count) }, add)
	if err != nil {
		return nil, err
	}
	for _, lane := range lanes[1:] {
		floats.Add(lanes[0], lane)
	}
	return lanes[0], nil
}

// Holder is a Model that holds its rows in memory.
type Holder interface {
	// MostRows is how many it takes.
	MostRows() int
}

// MaxHeldValues bounds the rows times the columns that a Holder keeps, of 8 bytes each.
const MaxHeldValues = 200_000_000

// holdColumns reads a frame's columns whole.
func holdColumns(ctx context.Context, f frame) ([][]float64, error) {
	var batches [][][]float64
	_, err := fold(ctx, f, oneLane, func() int { return 0 }, func(_ int, b *block) {
		if b.first%batchRows == 0 {
			batches = append(batches, newColumns(len(b.columns), batchRows))
		}
		last, from := batches[len(batches)-1], b.first%batchRows
		for j, column := range b.columns {
			last[j] = append(last[j][:from], column...)
		}
	})
	if err != nil {
		return nil, err
	}
	columns, parts := make([][]float64, len(f.terms)), make([][]float64, len(batches))
	for j := range columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for n, batch := range batches {
			parts[n] = batch[j]
		}
		if columns[j] = slices.Concat(parts...); !finite(floats.Dot(columns[j], columns[j])) {
			return nil, notFinite(f.terms[j])
		}
	}
	return columns, nil
}

// sourceOf gives the Source whose variables are some columns.
func sourceOf(columns ...[]float64) Source {
	return func(_ context.Context, yield func([][]float64) error) error { return yield(columns) }
}

// termsOver gives terms of the same names that are the variables of a Source, from the first on.
func termsOver(terms []Term) []Term {
	over := slices.Clone(terms)
	for j := range over {
		over[j].Parts = []Part{{Variable: j}}
	}
	return over
}

// triangleOver factorizes the first columns, which are those terms, and leaves the columns as they are.
func triangleOver(ctx context.Context, columns [][]float64, terms []Term) (*triangle, error) {
	return factorize(ctx, frame{source: sourceOf(columns[:len(terms)]...), terms: termsOver(terms)})
}

// spanOver gives the span of such columns.
func spanOver(ctx context.Context, columns [][]float64, terms []Term) (*span, error) {
	t, err := triangleOver(ctx, columns, terms)
	if err != nil {
		return nil, err
	}
	return newSpan(t.columns, t.noise(terms), interval(0, len(terms))), nil
}

// orthonormalizeAll is orthonormalize for whole columns, which it takes a block at a time.
func (s *span) orthonormalizeAll(ctx context.Context, columns [][]float64) error {
	part := make([][]float64, len(columns))
	for from := 0; len(columns) > 0 && from < len(columns[0]) && ctx.Err() == nil; from += blockRows {
		for j, column := range columns {
			part[j] = column[from:min(from+blockRows, len(column))]
		}
		s.orthonormalize(part)
	}
	return ctx.Err()
}

// weightTerm is 1 where there is no weight.
func (s Spec) weightTerm() Term {
	if s.Weight == nil {
		return Term{Name: "weight"}
	}
	return s.Weight.Term
}

func noTerms() error {
	return problem(NotIdentified, "the model has no term that is not zero in every row")
}
