package cells

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestShortCutsAgreeWithStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`-?(0|[1-9][0-9]{0,16})\.0{0,6}[0-9]{9,17}`), 100, 100).Draw(t, "numerals") {
			var n number
			if !n.scan(text, '.') {
				t.Fatalf("%s is not a number", text)
			}
			want, _ := strconv.ParseFloat(text, 64)
			if got, _ := n.float(text); math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%s read as %v", text, got)
			}
			// Beyond its range, nearest leaves the question open.
			_, same := n.nearest()
			if prints := strconv.FormatFloat(want, 'f', n.after, 64) == text; same != prints && (same || n.digits <= 19 && n.after <= exactPlaces) {
				t.Fatalf("%s prints as the same digits: %t", text, same)
			}
		}
	})
}

func TestEveryPrintedDoubleFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64().Draw(t, "x")
		for _, digits := range []int{-1, 17, 19} {
			var n number
			if text := strconv.FormatFloat(x, 'g', digits, 64); !n.scan(text, '.') || !n.fitsDouble(text) {
				t.Fatalf("%s does not fit a double", text)
			}
		}
	})
}

func TestExponentsAgreeWithStrconv(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`-?[0-9]{1,10}\.[0-9]{0,18}e[-+][012]?[0-9]`), 100, 100).Draw(t, "numerals") {
			var n number
			n.scan(text, '.')
			want, _ := strconv.ParseFloat(text, 64)
			if got, _ := n.float(text); math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%s read as %v", text, got)
			}
		}
	})
}
