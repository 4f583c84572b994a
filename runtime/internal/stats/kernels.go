package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// derivatives holds, for each row of a block, those of its log likelihood.
type derivatives struct {
	// score is the first derivative by xb, and weight is minus the second.
	score, weight []float64
	// With a dispersion parameter, these are the first derivative by ln α, minus the mixed
	// derivative, and minus the second derivative summed over the block.
	alphaScore, alphaCross []float64
	alphaWeight            float64
}

// kernel fills in the derivatives and returns the block's log likelihood. For counts that
// leaves out Σ ln y!, which no parameter changes.
type kernel func(y, xb []float64, d *derivatives) float64

// logitKernel has ln L = −ln(1 + exp(−q·xb)), where q = 2y − 1 (Cameron and Trivedi 2005, 14.3).
func logitKernel(y, xb []float64, d *derivatives) float64 {
	// No factor of the product is above 2, so one logarithm serves a whole block.
	linear, product := 0.0, 1.0
	for i, eta := range xb {
		q := 2*y[i] - 1
		tail := math.Exp(-math.Abs(eta))
		likelier := 1 / (1 + tail)
		// wrong is 1 where the outcome is the less likely one, else 0. A branch would be mispredicted.
		wrong := float64(math.Float64bits(q*eta) >> 63)
		linear += wrong * q * eta
		product *= 1 + tail
		d.score[i] = q * likelier * (wrong + (1-wrong)*tail)
		d.weight[i] = tail * likelier * likelier
	}
	return linear - math.Log(product)
}

// probitKernel has ln L = ln Φ(q·xb), where q = 2y − 1 (Cameron and Trivedi 2005, 14.3).
func probitKernel(y, xb []float64, d *derivatives) float64 {
	sum := 0.0
	for i, eta := range xb {
		q := 2*y[i] - 1
		z := q * eta
		var mills float64
		if z > -30 {
			p := normalBelow(z)
			mills = normalDensity(z) / p
			sum += math.Log(p)
		} else {
			// Φ is about to underflow, so use Laplace's continued fraction for φ/Φ.
			mills = -z
			for n := 8.0; n > 0; n-- {
				mills = -z + n/mills
			}
			sum -= z*z/2 + math.Log(mills*math.Sqrt2*math.SqrtPi)
		}
		d.score[i], d.weight[i] = q*mills, mills*(mills+z)
	}
	return sum
}

// poissonKernel has ln L = y·xb − exp(xb) (Cameron and Trivedi 2005, 20.2).
func poissonKernel(y, xb []float64, d *derivatives) float64 {
	sum := 0.0
	for i, eta := range xb {
		mean := math.Exp(eta)
		sum += y[i]*eta - mean
		d.score[i], d.weight[i] = y[i]-mean, mean
	}
	return sum
}

// negativeBinomialKernel has variance μ + αμ² (NB2 in Cameron and Trivedi 2005, 20.4):
// ln L = Σ_{j<y} ln(1 + jα) + y·xb − (y + 1/α)·ln(1 + αμ).
func negativeBinomialKernel(lnAlpha float64) kernel {
	alpha := math.Exp(lnAlpha)
	// The sums lose no digits when α is small, and differences of gamma functions do.
	table := make([]risingSum, 1024)
	for y := 1; y < len(table); y++ {
		step, last := float64(y-1)*alpha, table[y-1]
		table[y] = risingSum{last.value + math.Log1p(step), last.first + step/(1+step), last.second + step/squared(1+step)}
	}
	byGamma := risingSumByGamma(1 / alpha)
	return func(y, xb []float64, d *derivatives) float64 {
		sum := 0.0
		d.alphaWeight = 0
		for i, eta := range xb {
			var r risingSum
			if y[i] < float64(len(table)) && y[i] == math.Floor(y[i]) {
				r = table[int(y[i])]
			} else {
				r = byGamma(y[i])
			}
			mean := math.Exp(eta)
			shrink, logTerm := 1/(1+alpha*mean), math.Log1p(alpha*mean)/alpha
			sum += r.value + y[i]*eta - (alpha*y[i]+1)*logTerm
			d.score[i] = (y[i] - mean) * shrink
			d.weight[i] = mean * shrink * (1 + alpha*y[i]) * shrink
			d.alphaScore[i] = r.first + logTerm - (alpha*y[i]+1)*mean*shrink
			d.alphaCross[i] = alpha * mean * shrink * d.score[i]
			d.alphaWeight += logTerm - mean*shrink + d.alphaCross[i] - r.second
		}
		return sum
	}
}

// risingSum is Σ_{j<y} ln(1 + jα), with its derivatives by ln α.
type risingSum struct{ value, first, second float64 }

// risingSumByGamma uses Σ_{j<y} ln(1 + j/m) = ln Γ(y + m) − ln Γ(m) − y ln m.
func risingSumByGamma(m float64) func(y float64) risingSum {
	lower, _ := math.Lgamma(m)
	lowerDigamma, lowerTrigamma, logM := mathext.Digamma(m), trigamma(m), math.Log(m)
	return func(y float64) risingSum {
		upper, _ := math.Lgamma(y + m)
		digammas := mathext.Digamma(y+m) - lowerDigamma
		return risingSum{
			value:  upper - lower - y*logM,
			first:  y - m*digammas,
			second: m*digammas + m*m*(trigamma(y+m)-lowerTrigamma),
		}
	}
}

// trigamma gives ψ′(x) for positive x (Abramowitz and Stegun 6.4.12). A fit may call it for every row:
// it takes 29 ns, and gonum's mathext.Zeta(2, x) 470 (BenchmarkTrigamma).
func trigamma(x float64) float64 {
	sum := 0.0
	for ; x < 20; x++ {
		sum += 1 / (x * x)
	}
	s := 1 / (x * x)
	return sum + (1+0.5/x+s*(1.0/6-s*(1.0/30-s*(1.0/42-s*(1.0/30-s*5/66)))))/x
}
