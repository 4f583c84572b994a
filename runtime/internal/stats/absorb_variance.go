package stats

import (
	"context"

	"gonum.org/v1/gonum/floats"
)

// sandwichWithin is sandwich for a fit with absorbed effects, whose basis is that of a span with the constant first.
//
// The intercept is ȳ − x̄′b. Where effects are nested in both of two clusterings, the scores of ȳ total zero in each
// but not in their pairs, so its variance comes out negative, and the repair of that would alter the slopes' variance.
// So with two clusterings ȳ counts as fixed, and only the slopes' matrix is repaired.
func (s Spec) sandwichWithin(ctx context.Context, f *Fit, columns *span, m moments) error {
	if len(s.Clusters) < 2 || columns.rank() == 1 {
		return s.sandwich(ctx, f, m)
	}
	scores := m.scores
	m.scores = func(b *block) [][]float64 {
		all := scores(b)
		clear(all[0])
		return all
	}
	if stated := m.stated; stated != nil {
		m.stated = func() statedColumns {
			all := stated()
			all.matrix.SetCol(0, make([]float64, len(all.formulas)))
			return all
		}
	}
	clear(f.basis.RawRowView(0))
	if err := s.sandwich(ctx, f, m); err != nil {
		return err
	}
	intercept := f.basis.RawRowView(0)
	clear(intercept)
	for i := 1; i < columns.rank(); i++ {
		floats.AddScaled(intercept, -columns.column(i)[0]/columns.diagonal(0), f.basis.RawRowView(columns.kept[i]))
	}
	return nil
}
