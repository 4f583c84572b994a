package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// variates makes random numbers of other distributions from a stream of uniform ones. How it does so is
// part of the results: a script with a seed must keep its numbers, so none of gonum's samplers, which may change, is used.
type variates struct {
	stream func(draw int64) float64
	drawn  int64
}

func (v *variates) uniform() float64 {
	v.drawn++
	return v.stream(v.drawn - 1)
}

func (v *variates) normal() float64 { return mathext.NormalQuantile(v.uniform()) }

// between gives a standard normal that is cut off at two limits. Far in a tail, it goes by rejection (Robert 1995).
func (v *variates) between(low, high float64) float64 {
	switch {
	case low+high > 0:
		return -v.between(-high, -low)
	case high > farTail:
		from := normalBelow(low)
		return max(low, min(high, mathext.NormalQuantile(from+v.uniform()*(normalBelow(high)-from))))
	}
	for {
		beyond := math.Log1p(v.uniform()*math.Expm1(high*(high-low))) / high
		if v.uniform() <= math.Exp(-beyond*beyond/2) {
			return high - beyond
		}
	}
}

// gamma has that shape, which is at least 1, and a rate of 1 (Marsaglia and Tsang 2000).
func (v *variates) gamma(shape float64) float64 {
	d := shape - 1.0/3
	for {
		z := v.normal()
		cube := math.Pow(1+z/math.Sqrt(9*d), 3)
		if cube > 0 && math.Log(v.uniform()) < z*z/2+d*(1-cube+math.Log(cube)) {
			return d * cube
		}
	}
}
