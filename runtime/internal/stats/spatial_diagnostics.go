package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// SpatialDiagnostics tests the residuals of least squares for dependence between neighbours.
type SpatialDiagnostics struct {
	// Moran is I, and Expected its mean without dependence. Deviate is I less that, with its test.
	Moran, Expected float64
	Deviate         Estimate
	Multipliers     []NamedTest
}

// DiagnoseSpace has Cliff and Ord's (1981, 8.3) moments of I for residuals, and the Lagrange multiplier tests of Anselin, Bera, Florax and Yoon (1996).
func DiagnoseSpace(ctx context.Context, data Source, spec Spec, w *Neighbours) (d SpatialDiagnostics, _ error) {
	p, err := Spatial{Spec: spec, W: w}.hold(ctx, data)
	if err != nil {
		return d, err
	}
	unexplained := func(v []float64) []float64 {
		left := make([]float64, len(v))
		combine(left, p.x, dots(v, p.x))
		return floats.SubTo(left, v, left)
	}
	e, both := unexplained(p.y), w.symmetric()
	n, df, squares := float64(len(e)), float64(len(e)-len(p.x)), floats.Dot(e, e)
	// With S = W + W′ and M the residual maker, these become tr(MS) and tr(MSMS).
	trace, traceOfSquare := 0.0, floats.Dot(both.values, both.values)
	for _, column := range p.x {
		lagged := both.times(column)
		trace, traceOfSquare = trace-floats.Dot(column, lagged), traceOfSquare-2*floats.Dot(lagged, lagged)+squared(length(dots(lagged, p.x)))
	}
	ratio, mean := floats.Dot(e, w.times(e))/squares, trace/2/df
	scale := n / floats.Sum(w.values)
	d.Moran, d.Expected = scale*ratio, scale*mean
	d.Deviate = newEstimate(d.Moran-d.Expected, scale*math.Sqrt((traceOfSquare/2+trace*trace/4)/(df*(df+2))-mean*mean), math.Inf(1))

	ofError, ofLag := n*ratio, n*floats.Dot(e, w.times(p.y))/squares
	own, laggedFit := floats.Dot(both.values, both.values)/2, w.times(floats.SubTo(make([]float64, len(e)), p.y, e))
	beside := n * squared(length(unexplained(laggedFit))) / squares
	robustLag, robustError := squared(ofLag-ofError)/beside, squared(ofError-own/(own+beside)*ofLag)/(own*beside/(own+beside))
	if beside <= n*squared(1e-12*length(laggedFit))/squares {
		// Without a term that varies, a lag and an error cannot be told apart.
		robustLag, robustError = math.NaN(), math.NaN()
	}
	d.Multipliers = []NamedTest{
		chi2Test("LM error", ofError*ofError/own, 1), chi2Test("LM lag", ofLag*ofLag/(own+beside), 1),
		chi2Test("Robust LM error", robustError, 1), chi2Test("Robust LM lag", robustLag, 1), chi2Test("LM SARMA", robustLag+ofError*ofError/own, 2),
	}
	return d, nil
}
