package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Cox is the proportional hazards model, fitted by partial likelihood (Cox 1972). The Spec's Outcome is the time,
// which is positive and finite. The rows may come in any order. Memory grows with the terms times the risk sets,
// of which there is one for each stratum and time at which some row fails.
type Cox struct {
	Spec
	// Failure is 1 where the row fails at its time, and 0 where it is censored.
	Failure Term
	// Strata have a baseline hazard for each combination of their values.
	Strata []Grouping
	// Efron takes tied failures to leave the risk set by degrees (Efron 1977), and not all at the end (Breslow 1974).
	Efron bool
}

// CoxSummary is the Details of a Cox fit. Only frequency weights count in it.
type CoxSummary struct {
	Failures, Strata int
	TimeAtRisk       float64
	// Tied says that some failures share a stratum and a time.
	Tied bool
}

// Fit implements Model. The variance is the inverse of the information, or Lin and Wei's (1989) sandwich.
func (m Cox) Fit(ctx context.Context, data Source) (*Fit, error) {
	p, err := m.prepare(ctx, data)
	if err != nil {
		return nil, err
	}
	o := p.objective()
	top, err := o.maximize(ctx, make([]float64, p.span.rank()))
	if err != nil {
		return nil, err
	}
	f := o.restate(top.parameters)
	f.Rows, f.Details = p.observations(), p.summary
	if f.inner, err = top.bread(); err != nil {
		return nil, err
	}
	if m.sandwiched() {
		err = p.setSandwich(ctx, f, top.parameters)
	} else {
		f.inner.ScaleSym(1/p.scale(), f.inner)
	}
	if err != nil {
		return nil, err
	}
	f.LogLikelihood = p.logLikelihood(top.value)
	null := p.logLikelihood(p.null)
	if m.Weight.is(Sampling) {
		// The weights' scale shifts a partial likelihood, and so would decide the pseudo R².
		null = math.NaN()
	}
	f.Likelihood = &LikelihoodSummary{Null: null, PseudoR2: 1 - f.LogLikelihood/null, Ratio: !m.sandwiched()}
	if f.Likelihood.Ratio {
		f.Overall = newTest(max(2*(top.value-p.null)*p.scale(), 0), len(f.slopes()), f.DF)
	} else {
		f.Overall = f.allZero(f.slopes())
	}
	return f, nil
}

// objective hands the partial likelihood to Newton's method. It is monotone, and has no maximum, where some
// combination of the terms is never lower in a row that fails than in another at risk (Bryson and Johnson 1981).
func (p *partial) objective() objective {
	return objective{
		statement: statement{
			equations: []equation{{}}, predictions: predicts(RelativeHazard, Log), typicalWeight: p.failed() / float64(p.rows),
		},
		frame:   frame{terms: []Term{{Name: "the order of failure"}}},
		designs: []design{{terms: p.Terms, span: p.span}}, offset: p.Offset, rows: p.rows, joint: p.at,
	}
}

func (p *partial) observations() int {
	return p.Weight.observations(p.rows, p.meanWeight*float64(p.rows))
}

// failed is the failures' total weight, where the rows' weights average 1.
func (p *partial) failed() float64 { return floats.Sum(p.failing) }

// scale is the mean of the weights as they count.
func (p *partial) scale() float64 {
	if p.Weight.is(Analytic) {
		return 1
	}
	return p.meanWeight
}

// logLikelihood puts the weights' scale back into a value, where it also multiplies each risk set's total.
func (p *partial) logLikelihood(value float64) float64 {
	return p.scale() * (value - p.failed()*math.Log(p.scale()))
}
