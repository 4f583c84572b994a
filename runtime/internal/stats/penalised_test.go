package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// At the minimum, a kept term's product with the residuals balances its penalty, and no other's is greater than that.
func TestPenalisedFitsMeetTheConditionsOfAMinimum(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 2))
	powers := sample("y t t2 t3 twin flat a b", 200, func(i int) []float64 {
		year := 1990 + 30*random.Float64()
		return []float64{math.Sin(year/5) + random.NormFloat64()/10, year, year * year, year * year * year, 2 * year, 7, float64(i % 2), float64(1 - i%2)}
	})
	names := "y"
	for j := range 120 {
		names += fmt.Sprint(" x", j)
	}
	wide := sample(names, 30, func(int) []float64 {
		row, shared := make([]float64, 121), random.NormFloat64()
		for j := range row {
			row[j] = 2*shared + random.NormFloat64()
		}
		return row
	})
	for _, d := range []*table{powers, wide} {
		spec := Spec{Outcome: variableTerm("y", 0), Terms: termsOver(make([]Term, len(d.names)))[1:]}
		for _, p := range []Penalty{{0.1, 1}, {1e-3, 1}, {1e-6, 1}, {1e-4, 0.5}, {1e-5, 0}} {
			f := d.fit(t, Penalised{Spec: spec, Penalty: p})
			residuals := make([]float64, len(d.columns[0]))
			combine(residuals, d.columns[1:], f.Coefficients[1:])
			floats.AddConst(f.Coefficients[0], residuals)
			floats.SubTo(residuals, d.columns[0], residuals)
			for j, column := range d.columns[1:] {
				sd, n := stat.PopStdDev(column, nil), float64(len(column))
				slope, pull := f.Coefficients[1+j]*sd, stat.Covariance(column, residuals, nil)*(n-1)/n/sd
				gap := math.Abs(pull) - p.Size*p.Ratio
				if slope != 0 {
					gap = math.Abs(pull - p.Size*(math.Copysign(p.Ratio, slope)+(1-p.Ratio)*slope))
				}
				if gap > 1e-9 || sd == 0 && f.Coefficients[1+j] != 0 {
					t.Errorf("%d terms, %v: %s is %g from its condition", len(spec.Terms), p, d.names[1+j], gap)
				}
			}
		}
		if summary := d.fit(t, Penalised{Spec: spec, Folds: Folds{Count: 5}, Ratios: []float64{1}}).Details.(PenaltySummary); summary.Error >= summary.Grid[0].Error {
			t.Errorf("cross-validation found nothing better than the mean: %v", summary.Trial)
		}
	}
}
