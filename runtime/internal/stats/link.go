package stats

import "math"

// Link says how the outcome's mean follows from the linear prediction xb.
type Link int

// The links of the linear, logit, probit and count models.
const (
	Identity Link = iota
	Logistic
	Normal
	Log
)

// mean gives the outcome's mean at xb, with its first and second derivatives.
func (l Link) mean(xb float64) (mean, slope, bend float64) {
	switch l {
	case Logistic:
		p := 1 / (1 + math.Exp(-xb))
		return p, p * (1 - p), p * (1 - p) * (1 - 2*p)
	case Normal:
		density := normalDensity(xb)
		return normalBelow(xb), density, -xb * density
	case Log:
		mean = math.Exp(xb)
		return mean, mean, mean
	}
	return xb, 1, 0
}
