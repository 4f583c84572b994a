package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Tails are computed directly: one minus the distribution function is 0 from about 1e-16 down.

func chi2Tail(x, df float64) float64 {
	switch {
	case math.IsNaN(x) || df <= 0:
		return math.NaN()
	case x <= 0:
		return 1
	case math.IsInf(x, 1):
		return 0
	}
	return mathext.GammaIncRegComp(df/2, x/2)
}

func fTail(x, df1, df2 float64) float64 {
	switch {
	case math.IsNaN(x) || df1 <= 0 || df2 <= 0:
		return math.NaN()
	case x <= 0:
		return 1
	}
	return mathext.RegIncBeta(df2/2, df1/2, df2/(df2+df1*x))
}

// twoTails is P(|T| > |t|) under Student's t, or under the normal when df is infinite.
func twoTails(t, df float64) float64 {
	if math.IsInf(df, 1) {
		return math.Erfc(math.Abs(t) / math.Sqrt2)
	}
	return fTail(t*t, 1, df)
}

// criticalAt is the half-width of an interval at that level in percent, in standard errors.
func criticalAt(level, df float64) float64 {
	below := (100 + level) / 200
	switch {
	case math.IsInf(df, 1):
		return distuv.UnitNormal.Quantile(below)
	case df > 0:
		return distuv.StudentsT{Sigma: 1, Nu: df}.Quantile(below)
	}
	return math.NaN()
}

func normalDensity(x float64) float64 { return math.Exp(-x*x/2) / (math.Sqrt2 * math.SqrtPi) }

func normalBelow(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

// farTail is where Φ is about to underflow.
const farTail = -30

// farMills gives φ/Φ below farTail, by Laplace's continued fraction.
func farMills(z float64) float64 {
	mills := -z
	for n := 8.0; n > 0; n-- {
		mills = -z + n/mills
	}
	return mills
}

// lnRootTwoPi is what the logarithm of the normal density lacks of −z²/2.
const lnRootTwoPi = 0.91893853320467274178

// logNormalBelow gives ln Φ(z) and its derivative, the inverse Mills ratio m. Its second derivative is −m(m + z).
func logNormalBelow(z float64) (value, mills float64) {
	if z > farTail {
		below := normalBelow(z)
		return math.Log(below), normalDensity(z) / below
	}
	mills = farMills(z)
	return -z*z/2 - lnRootTwoPi - math.Log(mills), mills
}

// softPlus is ln(1 + exp(x)).
func softPlus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }
