package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Poisson is the family of a count whose variance is its mean.
type Poisson struct{}

func (Poisson) state(y *outcome) (statement, error) {
	start := math.Log(y.mean())
	return statement{
		equations: []equation{{start: start}}, kernel: fixedKernel(poissonKernel), row: statedCount, predictions: predicts(ExpectedCount, Log),
		constant: -y.logFactorials, null: y.total * (start - 1), typicalWeight: y.mean(),
	}, y.requireCount()
}

// poissonKernel has ln L = y·xb − exp(xb), less ln y! (Cameron and Trivedi 2005, 20.2).
func poissonKernel(d *derivatives) float64 {
	y, score, weight, values := d.y, d.scores[0], d.curvature(0, 0), d.column()
	for i, eta := range d.xb[0] {
		mean := math.Exp(eta)
		values[i], score[i], weight[i] = y[i]*eta-mean, y[i]-mean, mean
	}
	return d.sum(values)
}

// countRow is one count's log likelihood, less ln y!, with its scores and curvatures by xb and by ln α.
type countRow struct {
	value, score, weight           float64
	alphaScore, cross, alphaWeight float64
}

func poissonRow(y, xb float64) countRow {
	mean := math.Exp(xb)
	return countRow{value: y*xb - mean, score: y - mean, weight: mean}
}

// negativeBinomialRow has variance μ + αμ² (NB2 in Cameron and Trivedi 2005, 20.4):
// ln L = Σ_{j<y} ln(1 + jα) + y·xb − (y + 1/α)·ln(1 + αμ), less ln y!.
func negativeBinomialRow(lnAlpha float64) func(y, xb float64) countRow {
	alpha := math.Exp(lnAlpha)
	// The sums lose no digits when α is small, and differences of gamma functions do.
	table := make([]risingSum, 1024)
	for y := 1; y < len(table); y++ {
		step, last := float64(y-1)*alpha, table[y-1]
		table[y] = risingSum{last.value + math.Log1p(step), last.first + step/(1+step), last.second + step/squared(1+step)}
	}
	byGamma := risingSumByGamma(1 / alpha)
	return func(y, xb float64) countRow {
		var r risingSum
		if y < float64(len(table)) && y == math.Floor(y) {
			r = table[int(y)]
		} else {
			r = byGamma(y)
		}
		mean := math.Exp(xb)
		shrink, logTerm := 1/(1+alpha*mean), math.Log1p(alpha*mean)/alpha
		score := (y - mean) * shrink
		cross := alpha * mean * shrink * score
		return countRow{
			value: r.value + y*xb - (alpha*y+1)*logTerm, score: score, weight: mean * shrink * (1 + alpha*y) * shrink,
			alphaScore: r.first + logTerm - (alpha*y+1)*mean*shrink, cross: cross, alphaWeight: logTerm - mean*shrink + cross - r.second,
		}
	}
}

// negativeBinomialKernel holds α at that value where it is no argument.
func negativeBinomialKernel(lnAlpha float64) kernel {
	rowAt := negativeBinomialRow(lnAlpha)
	return func(d *derivatives) float64 {
		score, weight, values := d.scores[0], d.curvature(0, 0), d.column()
		var alphaScore, cross, alphaWeight []float64
		if len(d.scores) > 1 {
			alphaScore, cross, alphaWeight = d.scores[1], d.curvature(0, 1), d.curvature(1, 1)
		}
		for i, xb := range d.xb[0] {
			row := rowAt(d.y[i], xb)
			values[i], score[i], weight[i] = row.value, row.score, row.weight
			if alphaScore != nil {
				alphaScore[i], cross[i], alphaWeight[i] = row.alphaScore, row.cross, row.alphaWeight
			}
		}
		return d.sum(values)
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
