package stats

import "math"

// Distribution is one of the exponential family.
type Distribution int

// The distributions, whose variances at φ = 1 are 1, μ(1 − μ), μ, μ² and μ³.
const (
	Gaussian Distribution = iota
	Binomial
	PoissonCount
	Gamma
	InverseGaussian
)

func (d Distribution) check(y *outcome) error {
	switch {
	case d == Binomial && (y.least < 0 || y.most > 1):
		return problem(BadOutcome, "%s must be a share from 0 to 1, but it goes from %g to %g", y.name, y.least, y.most)
	case d == PoissonCount:
		return y.requireCount()
	case (d == Gamma || d == InverseGaussian) && y.least <= 0:
		return problem(BadOutcome, "%s must be positive in this family, but it is as low as %g", y.name, y.least)
	}
	return y.requireVariation()
}

func (d Distribution) predicts() PredictionKind {
	switch d {
	case Binomial:
		return Probability
	case PoissonCount:
		return ExpectedCount
	}
	return Mean
}

// gap is y − μ. A binomial's keeps its digits where μ is nearly 1.
func (d Distribution) gap(y float64, m linked) float64 {
	if d == Binomial {
		return y*m.rest - (1-y)*m.mean
	}
	return y - m.mean
}

// variance also gives its derivative by the mean.
func (d Distribution) variance(m linked) (variance, growth float64) {
	switch d {
	case Binomial:
		return m.mean * m.rest, m.rest - m.mean
	case PoissonCount:
		return m.mean, 1
	case Gamma:
		return m.mean * m.mean, 2 * m.mean
	case InverseGaussian:
		return m.mean * m.mean * m.mean, 3 * m.mean * m.mean
	}
	return 1, 0
}

// deviance is one row's (McCullagh and Nelder 1989, 2.3).
func (d Distribution) deviance(y float64, m linked) float64 {
	switch d {
	case Binomial:
		return 2 * (timesLog(y, y/m.mean) + timesLog(1-y, (1-y)/m.rest))
	case PoissonCount:
		return 2 * (timesLog(y, y/m.mean) - (y - m.mean))
	case Gamma:
		return 2 * ((y-m.mean)/m.mean - math.Log(y/m.mean))
	case InverseGaussian:
		return squared((y-m.mean)/m.mean) / y
	}
	return squared(y - m.mean)
}

// saturated is a row's log likelihood at μ = y and φ = 1. Factorials of fractions are gamma functions.
func (d Distribution) saturated(y float64) float64 {
	switch d {
	case Binomial:
		return timesLog(y, y) + timesLog(1-y, 1-y) - logGamma(y+1) - logGamma(2-y)
	case PoissonCount:
		return timesLog(y, y) - y - logGamma(y+1)
	case Gamma:
		return -1 - math.Log(y)
	case InverseGaussian:
		return -(3*math.Log(y) + math.Log(2*math.Pi)) / 2
	}
	return -math.Log(2*math.Pi) / 2
}
