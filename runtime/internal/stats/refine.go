package stats

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// needsRefining reports whether some coefficient may have fewer than nine good digits, by the
// perturbation bound for least squares (Higham 2002, 20.1) taken row by row of R⁻¹.
func (r *regression) needsRefining(s *solution) bool {
	condition := math.Sqrt(floats.Max(s.inflation(0)))
	rounding := 0x1p-52 * (length(r.triangle.columns[r.outcome]) + condition*math.Sqrt(s.residual))
	inverse := s.inverse()
	for j, coefficient := range s.coefficients {
		if rounding*length(inverse.RawRowView(j)) > 1e-9*math.Abs(coefficient) {
			return true
		}
	}
	return false
}

// refine spends one more pass on an ill-conditioned regression, whose error grows with the square
// of the condition number when residuals are large. It solves R′R·δ = X′(y − Xb), with the right
// side in twice the working precision (Björck 1987, the corrected seminormal equations).
func (r *regression) refine(ctx context.Context, s *solution) error {
	// A Reducer has no sums in twice the precision.
	if r.frame.reduces() || !r.needsRefining(s) {
		return nil
	}
	sums, err := fold(ctx, r.frame, allLanes,
		func() []compensatedSum { return make([]compensatedSum, s.rank()) },
		func(sums []compensatedSum, b *block) {
			x := pick(b.columns, s.kept)
			for i, y := range b.columns[r.outcome] {
				residual := compensatedSum{high: y}
				for j, column := range x {
					residual.addProduct(-s.coefficients[j], column[i])
				}
				for j, column := range x {
					sums[j].addProduct(column[i], residual.high)
					sums[j].low += column[i] * residual.low
				}
			}
		})
	if err != nil {
		return err
	}
	gradient := make([]float64, s.rank())
	for j := range gradient {
		var total compensatedSum
		for _, lane := range sums {
			total.addProduct(lane[j].high, 1)
			total.low += lane[j].low
		}
		gradient[j] = total.high + total.low
	}
	floats.Add(s.coefficients, s.solve(s.solveTransposed(gradient)))
	return nil
}

// compensatedSum is a sum with its rounding error (Ogita, Rump and Oishi 2005, Dot2).
// gonum has none: floats.Dot keeps no digit of the sum in TestCompensatedSumKeepsWhatDotLoses, and this 15.
type compensatedSum struct{ high, low float64 }

func (w *compensatedSum) addProduct(a, b float64) {
	// The conversion stops the compiler from fusing this product into the sum below.
	product := float64(a * b)
	sum := w.high + product
	part := sum - w.high
	w.low += (w.high - (sum - part)) + (product - part) + math.FMA(a, b, -product)
	w.high = sum
}
