package stats

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
)

// The reference values from R are for one batch of rows. These fill several lanes, or have too many risk sets for more than one.
func TestCoxOnManyRowsSolvesTheSortedEquations(t *testing.T) {
	for name, unit := range map[string]float64{"tied": 0.01, "untied": 1e-12} {
		t.Run(name, func(t *testing.T) {
			const rows = fewTotals
			random, columns := rand.New(rand.NewPCG(1, 2)), newColumns(3, rows)
			x, times, failed := columns[0], columns[1], columns[2]
			for i := range rows {
				x[i] = random.NormFloat64()
				times[i], failed[i] = math.Ceil(random.ExpFloat64()/math.Exp(x[i])/unit), float64(min(random.IntN(4), 1))
			}
			variable := func(j int) Term { return Term{Parts: []Part{{Variable: j}}} }
			model := Cox{Spec: Spec{Terms: []Term{variable(0)}, Outcome: variable(1)}, Failure: variable(2)}
			f, err := model.Fit(t.Context(), func(_ context.Context, yield func([][]float64) error) error { return yield(columns) })
			if err != nil {
				t.Fatal(err)
			}
			value, score, information := breslowBySorting(f.Coefficients[0], x, times, failed)
			if math.Abs(score/information) > 1e-9 || !scalar.EqualWithinRel(f.LogLikelihood, value, 1e-10) ||
				!scalar.EqualWithinRel(f.Coefficient(0).StdErr, 1/math.Sqrt(information), 1e-6) {
				t.Errorf("got %+v at %v, where the value is %v, the score %v and the information %v", f.Coefficient(0), f.LogLikelihood, value, score, information)
			}
		})
	}
}

func breslowBySorting(b float64, x, times, failed []float64) (value, score, information float64) {
	order := interval(0, len(x))
	slices.SortFunc(order, func(i, j int) int { return int(times[j] - times[i]) })
	var total, first, second float64
	entered := 0
	for _, i := range order {
		for ; entered < len(order) && times[order[entered]] >= times[i]; entered++ {
			own := x[order[entered]]
			risk := math.Exp(b * own)
			total, first, second = total+risk, first+risk*own, second+risk*own*own
		}
		value += failed[i] * (b*x[i] - math.Log(total))
		score += failed[i] * (x[i] - first/total)
		information += failed[i] * (second/total - squared(first/total))
	}
	return value, score, information
}
