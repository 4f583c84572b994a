package stats

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

// The first four rows of mixing.csv are what R's posterior package says of the three chains beneath them.
func TestMixingAgreesWithThePosteriorPackage(t *testing.T) {
	d := readTable(t, "testdata/mixing.csv")
	for j, column := range d.columns {
		got := mixingOf(column[4:], 3)
		for i, value := range []float64{got.RHat, got.Bulk, got.Tail, got.Error} {
			near(t, d.names[j]+" "+[]string{"R-hat", "bulk", "tail", "error"}[i], value, column[i], 1e-10)
		}
	}
}

func TestChainsHaveTheSameDrawsOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, logit := range []bool{false, true} {
		d, m := sampledWorld(logit)(t, rand.New(rand.NewPCG(1, 1)))
		runtime.GOMAXPROCS(1)
		want := d.fit(t, m).Posterior.Of(1)
		runtime.GOMAXPROCS(5)
		if got := d.fit(t, m).Posterior.Of(1); !slices.Equal(got, want) || slices.Equal(got[:300], got[300:]) {
			t.Errorf("with logit %t, the draws differ between runs, or the chains do not", logit)
		}
	}
}

// Far from the likelihood's peak, the posterior falls from the prior's nearer end as an exponential does, at the likelihood's slope.
func TestAUniformPriorFarInTheTailIsKept(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 2))
	d := sample("y x", 5000, func(i int) []float64 { return []float64{random.NormFloat64(), float64(2*(i%2) - 1)} })
	m := chainsOf(d.spec("y x"), 1)
	m.Priors[1], m.Draws = Prior{Low: 1, High: 2}, 5000
	f, free := d.fit(t, m), d.fit(t, Linear{Spec: m.Spec})
	if least := slices.Min(f.Posterior.Of(1)); least < 1 {
		t.Errorf("drew %g", least)
	}
	near(t, "the distance from the end", f.Coefficients[1]-1, f.Coefficients[2]/5000/math.Abs(1-free.Coefficients[1]), 0.05)
}
