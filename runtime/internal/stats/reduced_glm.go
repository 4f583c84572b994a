package stats

import "math"

// statedMean is a mean with its logarithm and that of 1 − mean, which are NaN beyond their range.
type statedMean struct{ mean, lnMean, lnRest *Formula }

func (f Generalized) statedAt(xb *Formula) statedMean {
	m := statedMean{mean: f.Link.formula(xb), lnMean: f.Link.lnMean(xb)}
	if f.Power != 0 {
		m.lnMean = xb.ln().scaled(1 / f.Power)
		m.mean = m.lnMean.exp()
	}
	switch {
	case f.Power != 0 || f.Link == Identity || f.Link == Log:
		m.lnRest = m.mean.fromOne().ln()
	case f.Link == LogLog:
		m.lnRest = xb.exp().negated()
	default:
		m.lnRest = f.Link.lnMean(xb.negated())
	}
	return m
}

func (Generalized) needs(*Formula) outcomeNeeds { return outcomeNeeds{} }

// timesOwnLog is x·ln x, and 0 where x is.
func timesOwnLog(x *Formula) *Formula { return x.is(0).pick(Constant(0), x.times(x.ln())) }

// row is minus half the deviance, as the kernel is.
func (f Generalized) row(r statedRow) *Formula {
	y, m := r.y, f.statedAt(r.xb[0])
	switch excess := y.over(m.mean).shifted(-1); f.Distribution {
	case Binomial:
		return y.times(m.lnMean).minus(timesOwnLog(y)).plus(y.fromOne().times(m.lnRest).minus(timesOwnLog(y.fromOne())))
	case PoissonCount:
		return y.times(m.lnMean).minus(timesOwnLog(y)).plus(y.minus(m.mean))
	case Gamma:
		return y.ln().minus(m.lnMean).minus(excess)
	case InverseGaussian:
		return m.mean.above(0).pick(excess.squared().over(y).scaled(-0.5), Constant(math.NaN()))
	}
	return y.minus(m.mean).squared().scaled(-0.5)
}

// statedFinish gives a row's part of Pearson's statistic, and its saturated log likelihood.
func (f Generalized) statedFinish(r statedRow) []*Formula {
	y, m := r.y, f.statedAt(r.xb[0])
	gap, variance, saturated := y.minus(m.mean), Constant(1), Constant(-lnRootTwoPi)
	switch f.Distribution {
	case Binomial:
		mean, rest, others := m.lnMean.exp(), m.lnRest.exp(), y.fromOne()
		gap, variance = y.times(rest).minus(others.times(mean)), mean.times(rest)
		saturated = timesOwnLog(y).plus(timesOwnLog(others)).minus(logFactorialOf(y)).minus(logFactorialOf(others))
	case PoissonCount:
		variance, saturated = m.mean, timesOwnLog(y).minus(y).minus(logFactorialOf(y))
	case Gamma:
		variance, saturated = m.mean.squared(), y.ln().negated().shifted(-1)
	case InverseGaussian:
		variance, saturated = m.mean.squared().times(m.mean), y.ln().scaled(-1.5).shifted(-lnRootTwoPi)
	}
	return []*Formula{variance.above(0).pick(gap.squared().over(variance), Constant(0)), saturated}
}
