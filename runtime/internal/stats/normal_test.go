package stats

import (
	"math"
	"slices"
	"testing"
)

func TestNormalTailKeepsTwelveDigits(t *testing.T) {
	coefficients := NormalTail()
	tail := func(z float64) float64 {
		u, polynomial := NormalScale/(NormalScale+z), 0.0
		for _, coefficient := range slices.Backward(coefficients) {
			polynomial = coefficient + (2*u-1)*polynomial
		}
		return u * math.Exp(polynomial-z*z/2)
	}
	for z := 0.0; z < 37.4; z += 0.003 {
		if got, want := tail(z), math.Erfc(z/math.Sqrt2)/2; !(math.Abs(got/want-1) < 1e-12) {
			t.Fatalf("P(Z > %g) is %g, want %g", z, got, want)
		}
	}
	for _, z := range []float64{40, 1e3, 1e200} {
		if got := tail(z); got != 0 {
			t.Errorf("P(Z > %g) is %g, want 0", z, got)
		}
	}
}
