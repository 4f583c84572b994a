package stats

import (
	"context"
	"math"
	"slices"
)

// Censored is the family of a normal outcome that is known only to be at or beyond a limit, where it is (Tobin 1958).
// A limit that is infinite censors nothing.
type Censored struct{ Lower, Upper float64 }

// Censoring is the Details of a Censored fit. It counts observations.
type Censoring struct{ Uncensored, Left, Right int }

func (f Censored) classify(out, y []float64, _ [][]float64) {
	for i, value := range y {
		switch {
		case value <= f.Lower:
			out[i] = 1
		case value >= f.Upper:
			out[i] = 2
		default:
			out[i] = 0
		}
	}
}

func (f Censored) state(y *outcome) (statement, error) {
	counts := Censoring{y.kinds[0], y.kinds[1], y.kinds[2]}
	if counts.Uncensored == 0 {
		return statement{}, problem(BadOutcome, "%s is censored in every row: its values go from %g to %g", y.name, y.least, y.most)
	}
	if err := y.requireVariation(); err != nil {
		return statement{}, err
	}
	if y.residual == 0 {
		return statement{}, exactFit(y.name)
	}
	// The slopes' coordinates are what the terms explain.
	spread := math.Hypot(y.residual, length(y.leastSquares[min(1, len(y.leastSquares)):])/math.Sqrt(y.weight))
	return statement{
		equations: []equation{{start: y.mean()}}, ancillary: []ancillary{{"sigma", Positive, math.Log(spread)}},
		kernel: f.kernel, row: f.row, predictions: f.predictions, null: math.NaN(), unit: y.residual, typicalWeight: 1 / squared(spread),
		starts: func(context.Context, *likelihoodSearch) ([][]float64, error) {
			return [][]float64{append(slices.Clone(y.leastSquares), math.Log(y.residual))}, nil
		},
		runaway: func(terms string) error {
			return problem(Separation, "perfect separation: %s tells perfectly, in some or all rows, that %s is censored, so no finite estimate exists", terms, y.name)
		},
		finish: func(_ context.Context, s *likelihoodSearch, fit *Fit) error {
			if fit.Details, fit.Likelihood.Fractional = counts, false; s.model.Design == nil {
				fit.DF = float64(fit.Rows - len(fit.slopes()))
			}
			return nil
		},
	}, nil
}

// kernel has ln L = ln φ(e) − ln σ for e = (y − xb)/σ, and ln Φ(z) where z is how far the limit is from xb on the censored side.
func (f Censored) kernel(ancillary []float64) kernel {
	lnSigma := ancillary[0]
	precision := math.Exp(-lnSigma)
	return func(d *derivatives) float64 {
		values, byXB, cross, bySigma := d.column(), d.curvature(0, 0), d.curvature(0, 1), d.curvature(1, 1)
		for i, xb := range d.xb[0] {
			y := d.y[i]
			if y > f.Lower && y < f.Upper {
				e := (y - xb) * precision
				values[i], d.scores[0][i], d.scores[1][i] = -e*e/2-lnSigma-lnRootTwoPi, e*precision, e*e-1
				byXB[i], cross[i], bySigma[i] = precision*precision, 2*e*precision, 2*e*e
				continue
			}
			slope, limit := -precision, f.Lower
			if y >= f.Upper {
				slope, limit = precision, f.Upper
			}
			z := slope * (xb - limit)
			value, mills := logNormalBelow(z)
			bend := mills * (mills + z)
			values[i], d.scores[0][i], d.scores[1][i] = value, mills*slope, -mills*z
			byXB[i], cross[i], bySigma[i] = bend*slope*slope, slope*(mills-bend*z), z*(bend*z-mills)
		}
		return d.sum(values)
	}
}

// predictions has E[y] = xb + σ·g((lower − xb)/σ) − σ·g((xb − upper)/σ), where g(z) = zΦ(z) + φ(z) is what a limit adds.
func (f Censored) predictions(ancillary []*Formula) []Prediction {
	xb, sigma := indexOf(0), ancillary[0]
	added := func(from, to *Formula) *Formula {
		z := Apply(Divide, Apply(Subtract, to, from), sigma)
		return times(sigma, Apply(Add, times(z, Apply(NormalOf, z)), NormalDensityOf(z)))
	}
	mean := xb
	if finite(f.Lower) {
		mean = Apply(Add, mean, added(xb, Constant(f.Lower)))
	}
	if finite(f.Upper) {
		mean = Apply(Subtract, mean, added(Constant(f.Upper), xb))
	}
	return []Prediction{{Kind: LatentMean, Formula: xb}, {Kind: CensoredMean, Formula: mean}}
}
