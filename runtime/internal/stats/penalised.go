package stats

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
)

// Penalty is Size·(Ratio·Σ|b| + (1 − Ratio)/2·Σb²), which is added to e′e/2N (Zou and Hastie 2005).
type Penalty struct{ Size, Ratio float64 }

// Penalised is least squares with a Penalty on the slopes. It needs only the cross products, and so makes one pass.
type Penalised struct {
	Spec
	// Penalty counts unless there are Folds. Cross-validation then chooses its size, and its ratio among Ratios.
	Penalty Penalty
	Folds   Folds
	Ratios  []float64
	// Raw penalises the slopes in their own units, and not those of terms with variance 1.
	Raw bool
}

// PenaltySummary is the Details of a Penalised fit.
type PenaltySummary struct {
	Trial
	// Kept counts the slopes that are not 0.
	Kept int
	R2   float64
	Grid []Trial
}

// Trial is a penalty with the mean squared error in the rows that were held out.
type Trial struct {
	Penalty
	Error float64
}

// Fit implements Model.
func (m Penalised) Fit(ctx context.Context, data Source) (*Fit, error) {
	placeOf, err := m.Folds.placer(ctx, data)
	if err != nil {
		return nil, err
	}
	count, k := max(m.Folds.Count, 1), len(m.Terms)
	parts, err := centreParts(ctx, data, append(slices.Clone(m.Terms), m.Outcome), m.weightTerm(), count, func(b *block, row int) int { return placeOf(b, row) % count })
	if err != nil {
		return nil, err
	}
	all := merged(parts, noPart)
	n := m.Weight.observations(all.rows, all.weight)
	if n < 2 {
		return nil, tooFewRows(n, 1)
	} else if all.isConstant(k, m.Outcome) {
		return nil, problem(BadOutcome, "%s does not vary: it is %s in every row", m.Outcome.Name, roughly(all.means[k]))
	} else if !all.anyVaries(m.Terms) {
		return nil, nothingToShrink()
	}
	l, summary, err := m.fitParts(ctx, parts, k)
	if err != nil {
		return nil, err
	}
	mean := line{all.means[k] * float64(m.constants()), nil}
	summary.R2 = 1 - all.squaresOf(l, k)/all.squaresOf(mean, k)
	f := newPlainFit(m.regressors(), append([]float64{l.intercept}[:m.constants()], l.slopes...), n)
	f.Details = summary
	return f.withoutErrors("a penalty shrinks the coefficients, and they have no standard errors"), nil
}

func nothingToShrink() error {
	return problem(NotIdentified, "no term varies, so there is no coefficient to shrink")
}

// fitParts fits one column of the rows of all the parts, which are the folds if there are any.
func (m Penalised) fitParts(ctx context.Context, parts []*centred, outcome int) (l line, summary PenaltySummary, err error) {
	whole := m.newSlopeSearch(merged(parts, noPart), outcome)
	if summary.Trial = (Trial{m.Penalty, math.NaN()}); m.Folds.Count > 0 {
		if summary.Grid, err = m.crossValidate(ctx, parts, whole, outcome); err != nil {
			return l, summary, err
		}
		summary.Trial = slices.MinFunc(summary.Grid, func(a, b Trial) int {
			// Where nothing is kept, the errors differ only by rounding, and the first must win.
			if math.Abs(a.Error-b.Error) <= 1e-14*b.Error {
				return 0
			}
			return int(math.Copysign(1, a.Error-b.Error))
		})
	}
	// A start near the answer saves more than these steps cost.
	for size := whole.emptyingSize(summary.Ratio) / 4; summary.Ratio > 0 && size > summary.Size && size > 1e-6*whole.emptyingSize(summary.Ratio); size /= 4 {
		if err := whole.descend(ctx, Penalty{size, summary.Ratio}, false); err != nil {
			return l, summary, err
		}
	}
	err = whole.descend(ctx, summary.Penalty, true)
	l = whole.line()
	summary.Kept = floats.Count(func(slope float64) bool { return slope != 0 }, l.slopes)
	return l, summary, err
}

const gridSize = 100

// crossValidate tries, for each ratio, sizes that are evenly spaced in their logarithms, from the least that keeps nothing
// down to 10⁻⁴ of that. A ratio of 0 keeps everything, and goes from 10³ to 10⁻⁴.
func (m Penalised) crossValidate(ctx context.Context, parts []*centred, whole *slopeSearch, outcome int) (grid []Trial, _ error) {
	if err := requireFilled(parts); err != nil {
		return nil, err
	}
	for _, ratio := range m.Ratios {
		most, least := 1e3, 1e-4
		if ratio > 0 {
			most = max(whole.emptyingSize(ratio), 1e-300)
			least *= most
		}
		for _, size := range floats.LogSpan(make([]float64, gridSize), most, least) {
			grid = append(grid, Trial{Penalty: Penalty{size, ratio}})
		}
	}
	squares := newColumns(len(parts), len(grid))
	var done atomic.Int64
	err := sideBySide(ctx, len(parts), func(ctx context.Context, held int) error {
		d := m.newSlopeSearch(merged(parts, held), outcome)
		for n, trial := range grid {
			if err := d.descend(ctx, trial.Penalty, false); err != nil {
				return err
			}
			squares[held][n] = parts[held].squaresOf(d.line(), outcome)
			report(ctx, int(done.Add(1)), len(parts)*len(grid))
		}
		return nil
	})
	for _, own := range squares {
		for n := range grid {
			grid[n].Error += own[n] / whole.weight
		}
	}
	return grid, err
}
