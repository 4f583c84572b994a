package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Generalized is the family of a generalized linear model (McCullagh and Nelder 1989).
type Generalized struct {
	Distribution Distribution
	Link         Link
	// Power, unless 0, takes the Link's place: xb is the mean to that power.
	Power float64
}

// Deviation is the Details of a Generalized fit.
type Deviation struct {
	Deviance, Pearson float64
	// Dispersion is φ: 1 for the binomial and Poisson, and otherwise Pearson/(N − k).
	Dispersion float64
}

func (f Generalized) at(xb float64) linked {
	if f.Power == 0 {
		return f.Link.at(xb)
	}
	if xb <= 0 {
		return linked{mean: math.NaN()}
	}
	mean := math.Pow(xb, 1/f.Power)
	slope := mean / (f.Power * xb)
	return linked{mean, 1 - mean, slope, slope * (1/f.Power - 1) / xb}
}

func (f Generalized) state(y *outcome) (statement, error) {
	if err := f.Distribution.check(y); err != nil {
		return statement{}, err
	}
	mean, bounded := y.mean(), f.Link != Identity && f.Link != Log
	if mean <= 0 && (f.Link != Identity || f.Power != 0) || mean >= 1 && bounded {
		return statement{}, problem(BadOutcome, "the mean of %s is %g, which this link cannot give", y.name, mean)
	}
	s := statement{equations: []equation{{start: f.Link.of(mean)}}, kernel: fixedKernel(f.kernel), row: f.row, noNull: true, bends: true, finish: f.finish}
	formula := f.Link.formula(indexOf(0))
	switch {
	case f.Power != 0:
		s.unit = math.Pow(mean, f.Power)
		s.equations[0].start, formula = s.unit, Apply(Power, indexOf(0), Constant(1/f.Power))
	case f.Link == Identity:
		s.unit = max(math.Abs(mean), -y.least)
	}
	if f.Power != 0 || f.Distribution != Gaussian && f.Link == Identity || f.Distribution == Binomial && f.Link == Log {
		s.edge = "some rows are at the edge of the means that this family and link allow for " + y.name
	}
	start := f.at(s.equations[0].start)
	variance, _ := f.Distribution.variance(start)
	s.typicalWeight = start.slope * start.slope / variance
	s.predictions = func([]*Formula) []Prediction {
		return []Prediction{{Kind: f.Distribution.predicts(), Formula: formula}}
	}
	return s, nil
}

// kernel is minus half the deviance, which differs from the log likelihood at φ = 1 by a constant.
// Its curvature is the observed one, as in Stata, and not the expected one that scoring uses.
func (f Generalized) kernel(d *derivatives) float64 {
	score, weight, deviances := d.scores[0], d.curvature(0, 0), d.column()
	for i, xb := range d.xb[0] {
		m := f.at(xb)
		gap := f.Distribution.gap(d.y[i], m)
		variance, growth := f.Distribution.variance(m)
		if variance == 0 && gap == 0 && f.Link != Identity {
			// The mean has reached the outcome in the far tail of the link.
			continue
		}
		if !(variance > 0) || m.mean <= 0 && f.Distribution != Gaussian {
			return math.NaN()
		}
		ratio := m.slope / variance
		deviances[i], score[i], weight[i] = f.Distribution.deviance(d.y[i], m), gap*ratio, m.slope*ratio-gap*(m.bend/variance-ratio*ratio*growth)
	}
	return -d.sum(deviances) / 2
}

func (f Generalized) finish(ctx context.Context, s *likelihoodSearch, fit *Fit) error {
	totals, err := s.objective.weightedTotals(ctx, s.top.parameters, 2, f.statedFinish, func(d *derivatives, totals []float64) {
		pearson, saturated := d.column(), d.column()
		for i, xb := range d.xb[0] {
			m := f.at(xb)
			if variance, _ := f.Distribution.variance(m); variance > 0 {
				pearson[i] = squared(f.Distribution.gap(d.y[i], m)) / variance
			}
			saturated[i] = f.Distribution.saturated(d.y[i])
		}
		floats.Add(totals, []float64{d.sum(pearson), d.sum(saturated)})
	})
	if err != nil {
		return err
	}
	n, scale := float64(s.objective.rows)*s.scale, s.scale
	details := Deviation{Deviance: max(-2*s.top.value*scale, 0), Pearson: totals[0] * scale, Dispersion: 1}
	fit.LogLikelihood = totals[1]*scale - details.Deviance/2
	if f.Distribution != Binomial && f.Distribution != PoissonCount {
		variance, _ := f.Distribution.variance(linked{mean: max(-s.outcome.least, math.Abs(s.outcome.mean()))})
		if details.Pearson/n*variance < squared(1e-12*max(-s.outcome.least, math.Abs(s.outcome.mean()))) {
			return exactFit(s.outcome.name)
		}
		details.Dispersion = details.Pearson / n * float64(fit.Rows) / float64(fit.Rows-fit.Parameters)
	}
	if f.Distribution == Gaussian {
		fit.LogLikelihood = -n / 2 * (1 + math.Log(2*math.Pi*details.Deviance/n))
	}
	if !s.model.sandwiched() {
		fit.inner.ScaleSym(details.Dispersion, fit.inner)
	}
	fit.Details, fit.Likelihood.Fractional = details, s.outcome.fractional && (f.Distribution == Binomial || f.Distribution == PoissonCount)
	return nil
}
