package stats

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Heckman is a linear model whose outcome is seen only in rows that a probit selects, with errors that are bivariate normal.
type Heckman struct {
	Spec
	// Selected is 1 where the outcome is seen. Where it is 0, the values of the outcome and of the Spec's terms do not matter.
	Selected Term
	// Selection holds the probit's terms.
	Selection []Term
	// TwoStep asks for Heckman's (1979) two steps, in the place of maximum likelihood.
	TwoStep bool
}

// SelectionSummary is the Details of a Heckman fit.
type SelectionSummary struct {
	Selected int
	// Independent tests that ρ is 0.
	Independent Test
	// Truncated says that two steps gave a ρ beyond ±1, which was set to that.
	Truncated bool
	// Rival is the ρ of a lower maximum of the likelihood, or nil if none was found.
	Rival *float64
}

const selectionEquation = "select"

// Fit implements Model.
func (m Heckman) Fit(ctx context.Context, data Source) (*Fit, error) {
	steps, err := m.takeTwoSteps(ctx, data)
	if err != nil {
		return nil, err
	}
	if m.TwoStep {
		return steps.fit(ctx)
	}
	return Likelihood{Spec: m.Spec, Family: selectedNormal{steps}, Others: [][]Term{m.Selection}, Seen: &m.Selected}.Fit(ctx, data)
}

// selectedNormal is the Family of a Heckman model. Its search measures the outcome in units of the two steps' σ,
// so that one tolerance suits both equations.
type selectedNormal struct{ *twoSteps }

// mostAtanh bounds the search, at a ρ of 0.99999.
const mostAtanh = 6

func (f selectedNormal) state(*outcome) (statement, error) {
	return statement{
		equations: []equation{{}, {name: selectionEquation, design: 1}}, ancillary: []ancillary{{name: "rho", scale: Correlation}, {name: "sigma", scale: Positive}},
		kernel: f.kernel, starts: f.starts, finish: f.finish, noNull: true, bends: true, typicalWeight: 1e-3, edge: "rho reaches 1 or -1",
		predictions: func(ancillary []*Formula) []Prediction {
			return selectionPredictions(times(ancillary[0], ancillary[1]))
		},
	}, nil
}

func selectionPredictions(lambda *Formula) []Prediction {
	chance := Apply(NormalOf, indexOf(1))
	mills := Apply(Divide, NormalDensityOf(indexOf(1)), chance)
	return []Prediction{
		{Kind: Mean, Formula: indexOf(0)}, {Kind: SelectedMean, Formula: Apply(Add, indexOf(0), times(lambda, mills))},
		{Kind: Selection, Formula: chance}, {Kind: Mills, Formula: mills},
	}
}

// starts has the two steps' estimates and then other values of ρ, in which alone the likelihood can have several maxima (Olsen 1982).
func (f selectedNormal) starts(_ context.Context, s *likelihoodSearch) (all [][]float64, _ error) {
	main, selection := s.objective.designs[0].span, s.objective.designs[1].span
	probit := selection.coordinates(pick(f.probit.Coefficients, selection.kept))
	for _, rho := range []float64{max(-0.9, min(0.9, f.rho)), -0.8, 0, 0.8} {
		// These are the coefficients of y − ρσ·mills on the terms.
		b := floats.AddScaledTo(make([]float64, main.rank()), s.outcome.leastSquares, -rho*f.sigma, main.coordinates(pick(f.millsOnTerms, main.kept)))
		floats.Scale(1/f.sigma, b)
		all = append(all, slices.Concat(b, probit, []float64{math.Atanh(rho), 0}))
	}
	return all, nil
}

// kernel has ln L = ln Φ(−zg) in a row that is not selected, and else ln Φ(w) + ln φ(e) − ln σ, where
// e = (y − xb)/σ and w = (zg + ρe)/√(1 − ρ²) = zg·cosh a + e·sinh a for a = atanh ρ (Amemiya 1985, 10.7).
func (f selectedNormal) kernel(ancillary []float64) kernel {
	const xb, zg, atanh, lnSigma = 0, 1, 2, 3
	sinh, cosh, precision := math.Sinh(ancillary[0]), math.Cosh(ancillary[0]), math.Exp(-ancillary[1])
	constant := ancillary[1] + math.Log(f.sigma) + lnRootTwoPi
	return func(d *derivatives) float64 {
		if math.Abs(ancillary[0]) > mostAtanh {
			return math.NaN()
		}
		selected, values := d.values(f.Selected), d.column()
		var curvatures [4][4][]float64
		for j := range curvatures {
			for l := j; l < len(curvatures); l++ {
				curvatures[j][l] = d.curvature(j, l)
			}
		}
		for i, index := range d.xb[zg] {
			if selected[i] == 0 {
				value, mills := logNormalBelow(-index)
				values[i], d.scores[zg][i], curvatures[zg][zg][i] = value, -mills, mills*(mills-index)
				continue
			}
			e := (d.y[i]/f.sigma - d.xb[xb][i]) * precision
			w := index*cosh + e*sinh
			value, mills := logNormalBelow(w)
			values[i] = value - e*e/2 - constant
			slopes := [4]float64{-sinh * precision, cosh, index*sinh + e*cosh, -e * sinh}
			bends := [4][4]float64{xb: {atanh: -cosh * precision, lnSigma: sinh * precision}, zg: {atanh: sinh}, atanh: {atanh: w, lnSigma: -e * cosh}, lnSigma: {lnSigma: e * sinh}}
			for j, slope := range slopes {
				d.scores[j][i] = mills * slope
				for l := j; l < len(slopes); l++ {
					curvatures[j][l][i] = mills * ((mills+w)*slope*slopes[l] - bends[j][l])
				}
			}
			d.scores[xb][i] += e * precision
			d.scores[lnSigma][i] += e*e - 1
			curvatures[xb][xb][i] += precision * precision
			curvatures[xb][lnSigma][i] += 2 * e * precision
			curvatures[lnSigma][lnSigma][i] += 2 * e * e
		}
		return d.sum(values)
	}
}

func (f selectedNormal) finish(_ context.Context, s *likelihoodSearch, fit *Fit) error {
	rho, sigma := len(fit.Terms)-2, len(fit.Terms)-1
	for _, j := range append(interval(0, fit.Equations[0].To), sigma) {
		fit.Coefficients[j] *= f.sigma
		floats.Scale(f.sigma, fit.basis.RawRowView(j))
	}
	summary := SelectionSummary{Selected: f.selected}
	if rivals := s.top.rivals; rivals != nil {
		summary.Rival = new(math.Tanh(rivals[0][s.objective.coefficients()]))
	}
	if s.model.sandwiched() {
		r := fit.Coefficients[rho]
		summary.Independent = newTest(squared(math.Atanh(r)*(1-r*r)/fit.stdErr(fit.Zero(rho).Weights)), 1, math.Inf(1))
	} else {
		summary.Independent = newTest(max(2*(fit.LogLikelihood-f.independentLikelihood()), 0), 1, math.Inf(1))
	}
	fit.addDerived("lambda", times(coefficientOf(rho), coefficientOf(sigma)))
	fit.Details, fit.Likelihood.Fractional = summary, false
	return nil
}
