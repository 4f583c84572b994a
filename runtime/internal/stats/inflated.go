package stats

import (
	"context"
	"math"
	"slices"
)

// Inflated is the family of a count that is 0 with a logit probability π, and otherwise Poisson (Lambert 1992) or, if
// Dispersed, negative binomial (Greene 1994). The terms of π are the Likelihood's first Others.
type Inflated struct{ Dispersed bool }

// Inflation is the Details of an Inflated fit.
type Inflation struct {
	Zeros int
	// Alpha is 0 unless the model is Dispersed and the counts are so too.
	Alpha float64
}

func (Inflated) classify(out, y []float64, _ [][]float64) {
	for i, count := range y {
		if out[i] = 1; count == 0 {
			out[i] = 0
		}
	}
}

func (f Inflated) state(y *outcome) (statement, error) {
	if err := y.requireCount(); err != nil {
		return statement{}, err
	}
	if y.kinds[0] == 0 {
		return statement{}, problem(Vanishing, "%s is never 0, so it has no excess of zeros", y.name)
	}
	// The search starts where half of the zeros are excess ones.
	excess := y.byValue[0] / y.weight / 2
	s := statement{
		equations: []equation{{start: math.Log(y.mean() / (1 - excess))}, {name: "inflate", design: 1, start: Logistic.of(excess)}},
		kernel:    fixedKernel(inflatedKernel(poissonRow)), row: f.row, constant: -y.logFactorials, noNull: true, bends: true, typicalWeight: min(y.mean(), excess*(1-excess)),
		predictions: func([]*Formula) []Prediction {
			counted := Apply(LogisticOf, times(Constant(-1), indexOf(1)))
			return []Prediction{{Kind: ExpectedCount, Formula: times(counted, Apply(Exp, indexOf(0)))}, {Kind: ExcessZero, Formula: Logistic.formula(indexOf(1))}}
		},
		runaway: func(terms string) error {
			if terms == "" {
				return problem(Vanishing, "the fit did not converge: %s has no more zeros than the count alone gives, so the chance of an excess one goes to 0", y.name)
			}
			return problem(Vanishing, "the fit did not converge: %s picks out rows that have only zeros, or no excess of them, so no finite estimate exists", terms)
		},
		finish: func(_ context.Context, s *likelihoodSearch, fit *Fit) error {
			details := Inflation{Zeros: y.kinds[0]}
			if s.objective.dispersed() {
				details.Alpha = fit.Coefficients[len(fit.Terms)-1]
			} else if f.Dispersed {
				fit.addBoundary("alpha")
			}
			fit.Details = details
			return nil
		},
	}
	if f.Dispersed {
		s.further = disperseInflated
	}
	return s, nil
}

// inflatedKernel has L = (1 − π)·P(y), plus π at 0.
func inflatedKernel(count func(y, xb float64) countRow) kernel {
	return func(d *derivatives) float64 {
		values, byXB, mixed, byZG := d.column(), d.curvature(0, 0), d.curvature(0, 1), d.curvature(1, 1)
		var withXB, withZG, byAlpha []float64
		if len(d.scores) > 2 {
			withXB, withZG, byAlpha = d.curvature(0, 2), d.curvature(1, 2), d.curvature(2, 2)
		}
		for i, zg := range d.xb[1] {
			c, excess := count(d.y[i], d.xb[0][i]), Logistic.at(zg)
			// own is the chance, given the outcome, that it is the count's.
			own := linked{mean: 1}
			if values[i] = c.value - softPlus(zg); d.y[i] == 0 {
				own, values[i] = Logistic.at(c.value-zg), zg+softPlus(c.value-zg)-softPlus(zg)
			}
			d.scores[0][i], d.scores[1][i] = own.mean*c.score, own.rest-excess.mean
			byXB[i], mixed[i], byZG[i] = own.mean*c.weight-own.slope*c.score*c.score, own.slope*c.score, excess.slope-own.slope
			if byAlpha != nil {
				d.scores[2][i], withZG[i] = own.mean*c.alphaScore, own.slope*c.alphaScore
				withXB[i], byAlpha[i] = own.mean*c.cross-own.slope*c.score*c.alphaScore, own.mean*c.alphaWeight-own.slope*c.alphaScore*c.alphaScore
			}
		}
		return d.sum(values)
	}
}

// disperseInflated goes on from the Poisson maximum, which stays if the likelihood falls as α leaves 0.
func disperseInflated(ctx context.Context, s *likelihoodSearch) error {
	o := s.objective
	totals, err := o.weightedTotals(ctx, s.top.parameters, 2, statedInflatedExcess, func(d *derivatives, totals []float64) {
		excess, squares := d.column(), d.column()
		for i, xb := range d.xb[0] {
			mean, own := math.Exp(xb), 1.0
			if d.y[i] == 0 {
				own = Logistic.at(-mean - d.xb[1][i]).mean
			}
			excess[i], squares[i] = own*(squared(d.y[i]-mean)-d.y[i]), own*mean*mean
		}
		totals[0] += d.sum(excess)
		totals[1] += d.sum(squares)
	})
	if err != nil || totals[0] <= 1e-7*s.outcome.total {
		return err
	}
	plain, err := s.start(ctx, o)
	if err != nil {
		return err
	}
	alpha := totals[0] / totals[1]
	o.ancillary = []ancillary{{name: "alpha", scale: Positive}}
	o.kernel = func(lnAlpha []float64) kernel { return inflatedKernel(negativeBinomialRow(lnAlpha[0])) }
	s.objective = o
	s.top, err = o.highestFrom(ctx, [][]float64{append(slices.Clone(s.top.parameters), math.Log(alpha)), append(plain, 0)})
	return err
}
