package charts

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
)

func TestBinsOfAnyExtentRiseAndCoverIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64().Draw(t, "low")
		high := min(low+math.Abs(rapid.Float64().Draw(t, "span")), math.MaxFloat64)
		scale, count := rapid.SampledFrom([]figure.Scale{figure.Numbers, figure.Integers, figure.Times}).Draw(t, "scale"), rapid.IntRange(5, 120).Draw(t, "count")
		if scale == figure.Integers {
			low, high = math.Floor(low), math.Floor(high)
		}
		for _, b := range []bins{evenBins(extent{low, high}, count, scale), roundBins(extent{low, high}, count, scale)} {
			if b.count < 1 || b.count > max(3*count, 21) {
				t.Fatalf("%+v has too few or too many bins", b)
			}
			edges, slack := b.edges(), b.halfWidth()*1e-8+8*b.precision()
			if edges[0] > low+slack || edges[b.count] < high-slack {
				t.Fatalf("%v do not cover %v to %v", edges, low, high)
			}
			for i := range b.count {
				if !(edges[i] < edges[i+1]) || math.IsInf(edges[i+1], 0) {
					t.Fatalf("%v do not rise", edges)
				}
			}
		}
	})
}
