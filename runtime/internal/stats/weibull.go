package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Weibull is the family of a right-censored time whose hazard is p·t^(p−1)·exp(xb) (Kalbfleisch and Prentice 2002, 2.3).
// Its likelihood is that of ln t, as in Stata, and so does not depend on the unit of time.
type Weibull struct {
	// Failure is 1 where the row fails at its time, and 0 where it is censored.
	Failure Term
	// Exponential fixes p at 1.
	Exponential bool
	// Accelerated asks for the effects on ln t, which are −b/p.
	Accelerated bool
}

// Failures is the Details of a Weibull fit.
type Failures struct {
	Count      int
	TimeAtRisk float64
}

func (f Weibull) classify(out, _ []float64, variables [][]float64) {
	f.Failure.evaluate(out, variables)
}

// state searches among the effects on ln t, where the intercept does not have to follow p.
func (f Weibull) state(y *outcome) (statement, error) {
	if y.kinds[1] == 0 {
		return statement{}, problem(BadOutcome, "no row fails, so there is no hazard to estimate")
	}
	failing := float64(y.kinds[1]) / float64(y.kinds[0]+y.kinds[1])
	s := statement{
		equations: []equation{{start: math.Log(y.mean() / failing)}}, kernel: f.kernel, row: f.row, predictions: f.predictions, null: math.NaN(), typicalWeight: failing,
		runaway: func(terms string) error {
			return problem(Separation, "perfect separation: %s picks out rows of which none fails, so no finite estimate exists", terms)
		},
		finish: func(_ context.Context, s *likelihoodSearch, fit *Fit) error {
			f.finish(fit)
			fit.Details = Failures{y.kinds[1], y.total * s.scale}
			return nil
		},
	}
	if f.Exponential {
		return s, nil
	}
	s.ancillary = []ancillary{{name: "p", scale: Positive}}
	return s, y.requireVariation()
}

// kernel has ln L = d·(z + ln p) − exp(z), where z = p·(ln t − xb).
func (f Weibull) kernel(ancillary []float64) kernel {
	lnShape := floats.Sum(ancillary)
	shape := math.Exp(lnShape)
	return func(d *derivatives) float64 {
		failed, values, byXB := d.values(f.Failure), d.column(), d.curvature(0, 0)
		var cross, byShape []float64
		if !f.Exponential {
			cross, byShape = d.curvature(0, 1), d.curvature(1, 1)
		}
		for i, xb := range d.xb[0] {
			z := shape * (math.Log(d.y[i]) - xb)
			hazard := math.Exp(z)
			gap := failed[i] - hazard
			values[i], d.scores[0][i], byXB[i] = failed[i]*(z+lnShape)-hazard, -shape*gap, shape*shape*hazard
			if !f.Exponential {
				d.scores[1][i], cross[i], byShape[i] = failed[i]+z*gap, shape*(gap-z*hazard), z*(z*hazard-gap)
			}
		}
		return d.sum(values)
	}
}

func (f Weibull) predictions(ancillary []*Formula) []Prediction {
	inverse, lnScale := Constant(1), indexOf(0)
	if !f.Exponential {
		inverse = Apply(Divide, Constant(1), ancillary[0])
	}
	if !f.Accelerated {
		lnScale = times(Constant(-1), times(inverse, lnScale))
	}
	return []Prediction{
		{Kind: MedianTime, Formula: Apply(Exp, Apply(Add, lnScale, times(inverse, Constant(math.Log(math.Ln2)))))},
		{Kind: Mean, Formula: Apply(Exp, Apply(Add, lnScale, Apply(LnGamma, Apply(Add, Constant(1), inverse))))},
	}
}

func (f Weibull) finish(fit *Fit) {
	fit.Likelihood.Fractional, fit.Likelihood.PseudoR2 = false, math.NaN()
	slopes, shape := fit.Equations[0].To, Constant(1)
	if !f.Exponential {
		shape = coefficientOf(slopes)
	}
	lnHazard := indexOf(0)
	if fit.Terms[0].IsIntercept() {
		lnHazard = Apply(Subtract, lnHazard, coefficientOf(0))
	}
	if f.Accelerated {
		lnHazard = times(Constant(-1), times(shape, lnHazard))
	}
	fit.Alternatives = append(fit.Alternatives, Prediction{Kind: RelativeHazard, Formula: Apply(Exp, lnHazard)})
	p, _ := fit.differentiate(shape)
	for j := 0; !f.Accelerated && j < slopes; j++ {
		row := fit.basis.RawRowView(j)
		if floats.Scale(-p, row); !f.Exponential {
			floats.AddScaled(row, -fit.Coefficients[j], fit.basis.RawRowView(slopes))
		}
		fit.Coefficients[j] = 0 - p*fit.Coefficients[j]
	}
}
