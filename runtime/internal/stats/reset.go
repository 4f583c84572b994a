package stats

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Reset is Ramsey's (1969) test that the powers 2 to 4 of the fitted values add nothing to a fit of this model, with the conventional variance.
// Under fixed effects those are the powers of xb.
func (m Linear) Reset(ctx context.Context, data Rows, f *Fit) (Test, error) {
	// Powers of a standardized value span the same, and keep their digits.
	place := m.variables()
	t, err := factorize(ctx, f.withFitted(data.rows(), place, 0, 1).with([]Term{{}, variableTerm("", place)}, nil))
	if err != nil {
		return Test{}, err
	}
	centre, spread := 0.0, cmp.Or(math.Abs(t.columns[1][1]/t.columns[0][0]), 1)
	if !m.NoConstant {
		centre = t.columns[1][0] / t.columns[0][0]
	}
	first := m.constants() + len(m.Terms)
	for power := 2; power <= 4; power++ {
		// Rounding in the fitted values is far beyond that of stored ones.
		m.Terms = append(slices.Clip(m.Terms), Term{Name: "a power of the fitted values", Parts: slices.Repeat([]Part{{Variable: place}}, power), Single: true})
	}
	if m.Robust, m.Clusters = false, nil; m.Weight.is(Sampling) {
		m.Weight = &Weight{m.Weight.Term, Analytic}
	}
	wider, err := m.fitOver(ctx, f.withFitted(data.rows(), place, centre, spread))
	if err != nil {
		return Test{}, err
	}
	powers := slices.DeleteFunc(wider.slopes(), func(j int) bool { return j < first })
	if len(powers) == 0 || f.Squares.Exact {
		return Test{}, problem(NotTestable, "the powers of the fitted values follow from the terms, so there is nothing to test")
	}
	return wider.allZero(powers), nil
}

// variables gives a count beyond which the model reads none.
func (m Linear) variables() (count int) {
	for _, term := range append(m.regressors(), m.Outcome, m.weightTerm()) {
		for _, part := range term.Parts {
			count = max(count, part.Variable+1)
		}
	}
	for _, way := range m.Absorb {
		count = max(count, way.Variable+1)
	}
	return count
}

// withFitted gives rows that have xb, less a centre and over a spread, as the variable at some place, and none after that.
func (f *Fit) withFitted(rows frame, place int, centre, spread float64) frame {
	plain, data := *f, rows.source
	plain.Absorbed = nil
	if rows.reducer != nil {
		rows.reducer = substituting{rows.reducer, place, f.statedIndex(0).shifted(-centre).scaled(1 / spread)}
	}
	rows.source = func(ctx context.Context, yield func([][]float64) error) error {
		var fitted, column []float64
		return data(ctx, func(chunk [][]float64) error {
			fitted, column = slices.Grow(fitted[:0], len(chunk[0]))[:len(chunk[0])], slices.Grow(column[:0], len(chunk[0]))[:len(chunk[0])]
			plain.index(fitted, &block{rows: len(fitted), variables: chunk, spare: [][]float64{column}}, 0)
			floats.AddConst(-centre, fitted)
			floats.Scale(1/spread, fitted)
			return yield(append(chunk[:place:place], fitted))
		})
	}
	return rows
}

// substituting reads a formula for one variable, in the passes that least squares makes without clusters.
type substituting struct {
	Reducer
	variable int
	value    *Formula
}

func (s substituting) Totals(ctx context.Context, totals []Total) ([]float64, error) {
	return s.Reducer.Totals(ctx, s.in(totals))
}

func (s substituting) Groups(by []int, totals []Total) Source {
	return s.Reducer.Groups(by, s.in(totals))
}

func (s substituting) in(totals []Total) []Total {
	l := newLowering()
	l.distinct[shape{input: input{Variable, s.variable}}] = l.lower(s.value)
	return l.totals(totals)
}
