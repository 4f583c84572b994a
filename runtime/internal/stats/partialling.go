package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// PartiallingOut estimates θ in y = θd + g(x) + e by cross-fitting (Chernozhukov and others 2018, DML2). In each fold, u and v are y and d
// less their predictions by lassos on the other folds, and θ = Σuv/Σv². Its variance is always a sandwich.
type PartiallingOut struct {
	Spec
	Treatment Term
	Folds     Folds
	// Size is the lassos' penalty. If it is 0, each lasso chooses its own by dealing its rows into innerFolds.
	Size float64
}

const innerFolds = 10

// Fit implements Model. Its Details are an Overlap.
func (m PartiallingOut) Fit(ctx context.Context, data Source) (*Fit, error) {
	data = heldIfFew(data)
	placeOf, err := m.Folds.placer(ctx, data)
	if err != nil {
		return nil, err
	}
	lines, err := m.fitFolds(ctx, data, placeOf)
	if err != nil {
		return nil, err
	}
	k := len(m.Terms)
	residuals := frame{source: data, terms: append(slices.Clone(m.Terms), m.Treatment, m.Outcome, m.weightTerm()), adjust: func(b *block) {
		row := make([]float64, k)
		for i := range b.rows {
			for j := range row {
				row[j] = b.columns[j][i]
			}
			for n, l := range lines[placeOf(b, i)%m.Folds.Count] {
				b.columns[k+n][i] -= l.intercept + floats.Dot(l.slopes, row)
			}
		}
	}}
	sums, err := m.sumResiduals(ctx, residuals)
	if err != nil {
		return nil, err
	}
	if sums.Treated == 0 || sums.Controls == 0 || sums.squares <= 1e-20*sums.weight {
		return nil, problem(NotIdentified, "%s does not vary, or the terms predict it exactly, so its effect cannot be estimated", m.Treatment.Name)
	}
	effect := sums.products / sums.squares
	f := newPlainFit([]Term{m.Treatment}, []float64{effect}, sums.Treated+sums.Controls)
	f.Predictions, f.Predictor, f.Details = nil, m.predictor(lines, effect), sums.Overlap
	err = m.sandwich(ctx, f, moments{frame: residuals, bread: mat.NewSymDense(1, []float64{1 / sums.squares}), factor: clusterFactor, scores: func(b *block) [][]float64 {
		v, u := b.columns[k], b.columns[k+1]
		floats.AddScaled(u, -effect, v)
		floats.Mul(u, b.columns[k+2])
		return [][]float64{floats.MulTo(u, u, v)}
	}})
	return f, err
}

// fitFolds gives, for each fold, the lines of the treatment and of the outcome in the others.
func (m PartiallingOut) fitFolds(ctx context.Context, data Source, placeOf placer) ([][2]line, error) {
	terms, count := append(slices.Clone(m.Terms), m.Treatment, m.Outcome), m.Folds.Count
	folds, err := centreParts(ctx, data, terms, m.weightTerm(), count, func(b *block, row int) int { return placeOf(b, row) % count })
	if err != nil {
		return nil, err
	} else if err := requireFilled(folds); err != nil {
		return nil, err
	}
	lasso, lines := Penalised{Spec: m.Spec, Penalty: Penalty{m.Size, 1}}, make([][2]line, count)
	for held := range lines {
		parts := []*centred{merged(folds, held)}
		if m.Size == 0 {
			lasso.Folds.Count, lasso.Ratios = innerFolds, []float64{1}
			parts, err = centreParts(ctx, data, terms, m.weightTerm(), innerFolds, func(b *block, row int) int {
				place := placeOf(b, row)
				if place%count == held {
					return noPart
				}
				// This is its place once the fold that is held out has gone.
				return (place - (place+count-1-held)/count) % innerFolds
			})
		}
		for n := 0; n < len(lines[held]) && err == nil; n++ {
			lines[held][n], _, err = lasso.fitParts(silently(ctx), parts, len(m.Terms)+n)
		}
		if err != nil {
			return nil, err
		}
		report(ctx, held+1, count)
	}
	return lines, nil
}

// residualSums has Σwv² and Σwuv. Until they are merged, Mean is a total.
type residualSums struct {
	Overlap
	weight, squares, products float64
}

func (m PartiallingOut) sumResiduals(ctx context.Context, residuals frame) (*residualSums, error) {
	k := len(m.Terms)
	lanes, err := fold(ctx, residuals, allLanes, func() *residualSums {
		return &residualSums{Overlap: Overlap{Least: math.Inf(1), Greatest: math.Inf(-1)}}
	}, func(s *residualSums, b *block) {
		treated := b.scratch(0)
		m.Treatment.evaluate(treated, b.variables)
		for i, weight := range b.columns[k+2] {
			v, copies := b.columns[k][i], m.Weight.observations(1, weight)
			chance := treated[i] - v
			s.merge(&residualSums{Overlap{copies * int(treated[i]), copies * int(1-treated[i]), chance, weight * chance, chance}, weight, weight * v * v, weight * v * b.columns[k+1][i]})
		}
	})
	if err != nil {
		return nil, err
	}
	for _, lane := range lanes[1:] {
		lanes[0].merge(lane)
	}
	lanes[0].Mean /= lanes[0].weight
	return lanes[0], nil
}

func (s *residualSums) merge(other *residualSums) {
	s.Overlap = Overlap{s.Treated + other.Treated, s.Controls + other.Controls, min(s.Least, other.Least), s.Mean + other.Mean, max(s.Greatest, other.Greatest)}
	s.weight, s.squares, s.products = s.weight+other.weight, s.squares+other.squares, s.products+other.products
}

// predictor has θd + g(x), where g is the folds' mean line of y less θ times that of d.
func (m PartiallingOut) predictor(lines [][2]line, effect float64) *Fit {
	coefficients := make([]float64, 1+len(m.Terms))
	for _, own := range lines {
		for n, share := range []float64{-effect, 1} {
			floats.AddScaled(coefficients, share/float64(len(lines)), append([]float64{own[n].intercept}, own[n].slopes...))
		}
	}
	f := newPlainFit(append(m.regressors(), m.Treatment), append(coefficients[1-m.constants():], effect), 0)
	return f.withoutErrors("the prediction comes from lassos")
}
