package stats

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// twoSteps is a probit of selection, and least squares on the selected rows with its inverse Mills ratio m as a further term.
// Below, δ = m(m + zg) is the share of its variance that selection takes from the probit's error.
type twoSteps struct {
	Heckman
	probit *Fit
	// frame has the regressors, m and the outcome, all 0 in rows that are not selected.
	frame    frame
	second   *regression
	solution solution
	// millsOnTerms has the coefficients of m on the regressors.
	millsOnTerms []float64
	// own is ΣWδxx′ and cross ΣWδxz′, over the orthonormal regressors and the probit's basis.
	own, cross *mat.Dense
	selected   int
	// selectedWeight is the total of the selected rows.
	selectedWeight float64
	rho, sigma     float64
	truncated      bool
}

func (m Heckman) takeTwoSteps(ctx context.Context, data Source) (*twoSteps, error) {
	plain := Spec{Outcome: m.Selected, Terms: m.Selection, Weight: m.Weight}
	if m.Weight.is(Sampling) {
		plain.Weight = &Weight{m.Weight.Term, Analytic}
	}
	probit, err := Likelihood{Spec: plain, Family: Binary{Normal}}.Fit(ctx, data)
	if constant, is := errors.AsType[*Problem](err); is && constant.Cause == BadOutcome {
		return nil, problem(BadOutcome, "every row is selected, or none is, so there is no selection to allow for")
	} else if err != nil {
		return nil, err
	}
	s, terms := &twoSteps{Heckman: m, probit: probit}, append(m.regressors(), Term{Name: "lambda", Named: true}, m.Outcome)
	mills := len(terms) - 2
	hide := hidingUnseen(&m.Selected, mills+1)
	s.frame = frame{source: data, terms: terms, weight: m.Weight, adjust: func(b *block) {
		probit.index(b.columns[mills], b, 0)
		for i, zg := range b.columns[mills] {
			_, b.columns[mills][i] = logNormalBelow(zg)
		}
		hide(b)
	}}
	if s.second, err = newRegression(ctx, s.frame); err != nil {
		return nil, err
	}
	s.solution = s.second.solve(interval(0, mills+1))
	if err := s.sumCorrections(ctx); err != nil {
		return nil, err
	}
	switch {
	case s.selected <= s.solution.rank():
		return nil, problem(TooFewRows, "too few rows are selected: the model needs more than %d, and has %d", mills+1, s.selected)
	case !slices.Contains(s.solution.kept, mills) || s.solution.rank() == 1:
		return nil, problem(NotIdentified, "the model is not identified: among the selected rows, the chance of selection follows from the outcome's terms")
	case s.solution.residual == 0:
		return nil, exactFit(m.Outcome.Name)
	}
	onTerms := *s.second
	onTerms.outcome, s.millsOnTerms = mills, make([]float64, mills)
	projection := onTerms.solve(interval(0, mills))
	for i, j := range projection.kept {
		s.millsOnTerms[j] = projection.coefficients[i]
	}
	return s, nil
}

func (s *twoSteps) lambda() float64 { return s.solution.coefficients[s.solution.rank()-1] }

// correctionSums are one lane's.
type correctionSums struct {
	own, cross            *mat.Dense
	rows, weight, shrinks float64
}

// sumCorrections also finds σ² = (e′e + λ²Σδ)/N₁ and ρ = λ/σ.
func (s *twoSteps) sumCorrections(ctx context.Context) error {
	k, l := max(s.solution.rank(), 1), s.probit.Parameters
	lanes, err := fold(ctx, s.frame, allLanes, func() *correctionSums {
		return &correctionSums{own: mat.NewDense(k, k, nil), cross: mat.NewDense(k, l, nil)}
	}, func(sums *correctionSums, b *block) {
		z := s.probit.inBasis(b, 5)
		selected, weights, shrinks, product := b.scratch(1), b.scratch(2), b.scratch(3), b.scratch(4)
		s.Selected.evaluate(selected, b.variables)
		s.Weight.evaluate(weights, b.variables)
		s.probit.index(shrinks, b, 0)
		for i, zg := range shrinks {
			_, mills := logNormalBelow(zg)
			shrinks[i] = selected[i] * mills * (mills + zg)
			for _, column := range z {
				column[i] *= math.Sqrt(weights[i])
			}
		}
		sums.rows, sums.weight, sums.shrinks = sums.rows+floats.Sum(selected), sums.weight+floats.Dot(weights, selected), sums.shrinks+floats.Dot(weights, shrinks)
		x := pick(b.columns, s.solution.kept)
		s.solution.orthonormalize(x)
		for i, column := range x {
			floats.MulTo(product, column, shrinks)
			addDots(sums.own.RawRowView(i), product, x)
			addDots(sums.cross.RawRowView(i), product, z)
		}
	})
	if err != nil {
		return err
	}
	all := lanes[0]
	for _, lane := range lanes[1:] {
		all.own.Add(all.own, lane.own)
		all.cross.Add(all.cross, lane.cross)
		all.rows, all.weight, all.shrinks = all.rows+lane.rows, all.weight+lane.weight, all.shrinks+lane.shrinks
	}
	s.own, s.cross, s.selected, s.selectedWeight = all.own, all.cross, s.Weight.observations(int(all.rows), all.weight), all.weight
	if s.solution.rank() > 0 {
		s.sigma = math.Sqrt((s.solution.residual + squared(s.lambda())*all.shrinks) / all.weight)
		if s.rho = s.lambda() / s.sigma; math.Abs(s.rho) > 1 {
			s.rho, s.sigma, s.truncated = math.Copysign(1, s.rho), math.Abs(s.lambda()), true
		}
	}
	return nil
}

// independentLikelihood is that of the probit and of least squares apart, which is the model's where ρ is 0.
func (s *twoSteps) independentLikelihood() float64 {
	residual := s.second.solve(interval(0, s.second.width-1)).residual
	return s.probit.LogLikelihood - s.selectedWeight/s.second.meanWeight/2*(1+math.Log(2*math.Pi*residual/s.selectedWeight))
}

// fit has the variance of Heckman (1979) as Greene (1981) corrected it. An error u in the probit's estimates moves the others by
// λ·cross·u, and beside that they have the variance σ²(I − ρ²·own).
func (s *twoSteps) fit(ctx context.Context) (*Fit, error) {
	k, l := s.cross.Dims()
	f := newFit(slices.Clone(s.frame.terms[:s.second.width]), s.solution.span, s.solution.coefficients, s.probit.Rows)
	var carried mat.Dense
	carried.Mul(f.basis, s.cross)
	lambda, lambdaRow := f.removeLast()
	f.addEquation(selectionEquation, s.probit)
	for _, fixed := range []struct {
		name  string
		value float64
	}{{"rho", s.rho}, {"sigma", s.sigma}} {
		fill(f.addTerm(f.ancillaryTerm(fixed.name, Unbounded), fixed.value), math.NaN())
	}
	last := len(f.Terms)
	copy(f.addTerm(f.testedTerm("lambda"), lambda), lambdaRow)
	for i, j := range append(interval(0, f.Equations[0].To), last) {
		floats.ScaleTo(f.basis.RawRowView(j)[k:], lambda, carried.RawRowView(i))
	}
	variance := s.sigma * s.sigma * s.second.meanWeight
	f.inner = scaledIdentity(k+l, variance)
	for i := range k + l {
		for j := i; j < k+l; j++ {
			if j < k {
				f.inner.SetSym(i, j, f.inner.At(i, j)-variance*s.rho*s.rho*s.own.At(i, j))
			} else if i >= k {
				f.inner.SetSym(i, j, s.probit.inner.At(i-k, j-k))
			}
		}
	}
	if s.sandwiched() {
		if err := s.sandwich(ctx, f, moments{frame: s.frame, scores: s.influences, factor: likelihoodFactor(f.Rows)}); err != nil {
			return nil, err
		}
	}
	predictions := selectionPredictions(coefficientOf(last))
	f.Predictions, f.Alternatives, f.Overall = predictions[:1], predictions[1:], f.allZero(f.slopes())
	f.Details = SelectionSummary{Selected: s.selected, Independent: f.allZero([]int{last}), Truncated: s.truncated}
	return f, nil
}

// influences gives each row's part in the errors of the two steps.
func (s *twoSteps) influences(b *block) [][]float64 {
	second, l := s.second.scores(s.solution)(b), s.probit.Parameters
	z, selected, weights, scores := s.probit.inBasis(b, 4), b.scratch(1), b.scratch(2), b.scratch(3)
	s.Selected.evaluate(selected, b.variables)
	s.Weight.evaluate(weights, b.variables)
	s.probit.index(scores, b, 0)
	for i, zg := range scores {
		sign := 2*selected[i] - 1
		_, mills := logNormalBelow(sign * zg)
		scores[i] = sign * mills * weights[i] / s.second.meanWeight
	}
	for j := range l {
		first := b.scratch(4 + l + j)
		combine(first, z, mat.Row(nil, j, s.probit.inner))
		second = append(second, floats.MulTo(first, first, scores))
	}
	return second
}
