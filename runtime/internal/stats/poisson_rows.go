package stats

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// MaxPoissonValues bounds an AbsorbedPoisson's rows times its terms, the square of its ways, and 6. Each value takes about 8 bytes.
const MaxPoissonValues = 500_000_000

// countRows is the sample of an AbsorbedPoisson, held by columns.
type countRows struct {
	*incidence
	// source gives the same rows.
	source Source
	zeros  *Zeros
	x      [][]float64
	// The weights are as they count in the likelihood.
	y, weights, offsets []float64
	outcome             *outcome
	// weight is the rows' total.
	weight float64
}

// hold reads the levels, leaves out the rows that the effects fit, and then reads the rest.
func (m AbsorbedPoisson) hold(ctx context.Context, data Source) (*countRows, error) {
	in, again, err := m.readLevels(ctx, data)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(in.nonzero, true) {
		return nil, problem(BadOutcome, "%s does not vary: it is 0 in every row", m.Outcome.Name)
	}
	kept, zeros, err := in.findZeros(ctx, m.Absorb)
	if err != nil {
		return nil, err
	}
	r := &countRows{incidence: in, source: again, zeros: zeros}
	if zeros != nil {
		r.source = only(again, kept)
		for way, codes := range in.codes {
			in.codes[way] = appendMarked(codes[:0], codes, kept)
		}
	}
	return r, r.read(ctx, m.Spec)
}

// readLevels also gives the Source to read from then on.
func (m AbsorbedPoisson) readLevels(ctx context.Context, data Source) (*incidence, Source, error) {
	ways := len(m.Absorb)
	in, held := &incidence{codes: make([][]int32, ways), levels: make([]int, ways)}, heldRows{categorical: slices.Concat(m.Absorb, m.Clusters)}
	most, rows := MaxPoissonValues/(len(m.Terms)+ways*ways+6), 0
	bounded := func(ctx context.Context, yield func([][]float64) error) error {
		return data(ctx, func(chunk [][]float64) error {
			if rows += len(chunk[0]); rows > most {
				return problem(TooLargeToHold, "with absorbed effects the rows are held in memory, and this model may have at most %d", most)
			}
			return yield(chunk)
		})
	}
	_, err := fold(ctx, frame{source: bounded, terms: []Term{m.Outcome}}, oneLane, func() *incidence { return in }, func(in *incidence, b *block) {
		in.nonzero = extend(in.nonzero, b.first+b.rows)
		for i, y := range b.columns[0] {
			in.nonzero[b.first+i] = y != 0
		}
		levels := 0
		for way, grouping := range m.Absorb {
			codes := appendConverted(extend(in.codes[way], b.first+b.rows)[:b.first], b.variables[grouping.Variable])
			in.codes[way], in.levels[way] = codes, max(in.levels[way], int(slices.Max(codes[b.first:]))+1)
			levels += in.levels[way]
		}
		held.add(b, levels)
	})
	return in, held.or(data), err
}

func (r *countRows) read(ctx context.Context, spec Spec) error {
	rows, k := len(r.codes[0]), len(spec.Terms)
	terms, columns := append(slices.Clone(spec.Terms), spec.Outcome), newColumns(k+3, rows)
	r.x, r.y, r.weights, r.offsets = columns[:k], columns[k], columns[k+1], columns[k+2]
	lanes, err := fold(ctx, frame{source: r.source, terms: terms}, allLanes, func() *outcome { return newOutcome(spec.Outcome.Name) }, func(o *outcome, b *block) {
		for j, column := range b.columns {
			copy(columns[j][b.first:], column)
		}
		weights := r.weights[b.first:][:b.rows]
		spec.Weight.evaluate(weights, b.variables)
		o.add(b.columns[k], weights)
		if spec.Offset != nil {
			spec.Offset.evaluate(r.offsets[b.first:][:b.rows], b.variables)
		}
	})
	if err != nil {
		return err
	}
	for j, term := range terms {
		if !finite(floats.Dot(columns[j], columns[j])) {
			return notFinite(term)
		}
	}
	if spec.Offset != nil && !finite(floats.Dot(r.offsets, r.offsets)) {
		return notFinite(spec.Offset.Term)
	}
	r.outcome = lanes[0]
	for _, lane := range lanes[1:] {
		r.outcome.merge(lane)
	}
	r.weight = r.outcome.weight
	if meanWeight := r.outcome.finish(rows); spec.Weight.is(Analytic) {
		floats.Scale(1/meanWeight, r.weights)
		r.weight = float64(rows)
	}
	return r.outcome.requireCount()
}
