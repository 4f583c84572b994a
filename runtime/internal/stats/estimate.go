package stats

import "math"

// UsualLevel is the confidence level of intervals, in percent, unless another is asked for.
const UsualLevel = 95

// Estimate is a number with its standard error, its test against zero and its confidence interval.
type Estimate struct {
	Value, StdErr, Statistic, P, Lower, Upper float64
}

func newEstimate(value, stdErr, df float64) Estimate {
	return newEstimateAt(UsualLevel, value, stdErr, df)
}

func newEstimateAt(level, value, stdErr, df float64) Estimate {
	statistic := math.NaN()
	if stdErr > 0 {
		statistic = value / stdErr
	}
	margin := criticalAt(level, df) * stdErr
	return Estimate{value, stdErr, statistic, twoTails(statistic, df), value - margin, value + margin}
}

// Exp gives an odds or incidence-rate ratio. Its standard error is by the delta method;
// its test and interval are those of the coefficient.
func (e Estimate) Exp() Estimate {
	ratio := math.Exp(e.Value)
	return Estimate{ratio, ratio * e.StdErr, e.Statistic, e.P, math.Exp(e.Lower), math.Exp(e.Upper)}
}

// Scale is the range of a parameter, which its interval keeps within.
type Scale int

// The interval of a Positive parameter is symmetric in its logarithm, that of a Share in its logit, and that of a Correlation in its atanh.
const (
	Unbounded Scale = iota
	Positive
	Share
	Correlation
)

// on gives the estimate with its interval on a scale, by the delta method.
func (e Estimate) on(scale Scale) Estimate {
	if scale == Unbounded {
		return e
	}
	if scale == Correlation {
		centre, margin := math.Atanh(e.Value), (e.Upper-e.Value)/(1-e.Value*e.Value)
		e.Lower, e.Upper = math.Tanh(centre-margin), math.Tanh(centre+margin)
		return e
	}
	link := Log
	if scale == Share {
		link = Logistic
	}
	centre := link.of(e.Value)
	margin := (e.Upper - e.Value) / link.at(centre).slope
	e.Lower, e.Upper = link.at(centre-margin).mean, link.at(centre+margin).mean
	return e
}
