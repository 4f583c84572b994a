package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Link says how the outcome's mean follows from the linear prediction xb.
type Link int

// The links. Under LogLog, the complementary log-log, the mean is 1 − exp(−exp(xb)).
const (
	Identity Link = iota
	Logistic
	Normal
	Log
	LogLog
)

// linked is a mean with its first and second derivatives by xb. rest is 1 − mean, with all its digits.
type linked struct{ mean, rest, slope, bend float64 }

func (l Link) at(xb float64) linked {
	switch l {
	case Logistic:
		tail := math.Exp(-math.Abs(xb))
		mean := 1 / (1 + tail)
		rest := tail * mean
		if xb < 0 {
			mean, rest = rest, mean
		}
		return linked{mean, rest, mean * rest, mean * rest * (rest - mean)}
	case Normal:
		density, rest := normalDensity(xb), normalBelow(-math.Abs(xb))
		if xb < 0 {
			return linked{rest, 1 - rest, density, -xb * density}
		}
		return linked{1 - rest, rest, density, -xb * density}
	case Log:
		mean := math.Exp(xb)
		return linked{mean, -math.Expm1(xb), mean, mean}
	case LogLog:
		hazard := math.Exp(min(xb, 700))
		rest := math.Exp(-hazard)
		return linked{-math.Expm1(-hazard), rest, hazard * rest, hazard * rest * (1 - hazard)}
	}
	return linked{xb, 1 - xb, 1, 0}
}

// of gives the xb that has that mean.
func (l Link) of(mean float64) float64 {
	switch l {
	case Logistic:
		return math.Log(mean / (1 - mean))
	case Normal:
		return distuv.UnitNormal.Quantile(mean)
	case Log:
		return math.Log(mean)
	case LogLog:
		return math.Log(-math.Log1p(-mean))
	}
	return mean
}

// formula is at for a prediction.
func (l Link) formula(xb *Formula) *Formula {
	switch l {
	case Logistic:
		return Apply(LogisticOf, xb)
	case Normal:
		return Apply(NormalOf, xb)
	case Log:
		return Apply(Exp, xb)
	case LogLog:
		return Apply(Subtract, Constant(1), Apply(Exp, Apply(Subtract, Constant(0), Apply(Exp, xb))))
	}
	return xb
}
