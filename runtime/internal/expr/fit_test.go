package expr

import (
	"math"
	"testing"
)

func TestShownIsTheShortestDigitsOrTheWholeNumber(t *testing.T) {
	// A prime step meets every exponent, and all kinds of last bits.
	for bits := uint64(0); bits <= math.MaxUint32; bits += 4099 {
		single := math.Float32frombits(uint32(bits))
		want := float64(single)
		if want != math.Trunc(want) {
			want = shortest(single)
		}
		if got := Shown(single); got != want && !math.IsNaN(want) {
			t.Fatalf("%v is shown as %v", want, got)
		}
	}
}
