package stats

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// NormalScale is the constant c of NormalTail.
const NormalScale = 4.0

// NormalTail lets an engine that has only arithmetic and exp compute the normal distribution.
// For z ≥ 0 and t = c/(c + z), P(Z > z) = t·exp(P(2t − 1) − z²/2), where P is smooth all the way
// to infinity. It gives the coefficients, from the constant up, of the polynomial that meets P at
// Chebyshev's nodes. The tail is then good to 12 significant digits wherever it does not underflow.
func NormalTail() []float64 {
	const nodes, farthest = 22, 37.0
	powers, values := mat.NewDense(nodes, nodes, nil), mat.NewVecDense(nodes, nil)
	least := NormalScale / (NormalScale + farthest)
	for i := range nodes {
		t := least + (1-least)*(1+math.Cos(math.Pi*float64(i)/(nodes-1)))/2
		z := NormalScale/t - NormalScale
		values.SetVec(i, math.Log(normalBelow(-z)/t*math.Exp(z*z/2)))
		for power := range nodes {
			powers.Set(i, power, math.Pow(2*t-1, float64(power)))
		}
	}
	var coefficients mat.VecDense
	// The only error is a warning of poor conditioning, which harms the coefficients but not the polynomial's values.
	_ = coefficients.SolveVec(powers, values)
	return coefficients.RawVector().Data
}
