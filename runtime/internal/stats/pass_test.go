package stats

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// simulate gives predictors x0, x1 and so on, with outcomes y, yes and count, and a grouping g.
func simulate(rows, predictors int) (*table, string) {
	random, d := rand.New(rand.NewPCG(9, 9)), &table{}
	xb := make([]float64, rows)
	for j := range predictors {
		for i, x := range d.generate(fmt.Sprint("x", j), rows, func(int) float64 { return random.NormFloat64() }) {
			xb[i] += x / float64(2+j)
		}
	}
	names := strings.Join(d.names, " ")
	d.generate("y", rows, func(i int) float64 { return xb[i] + random.NormFloat64() })
	d.generate("yes", rows, func(i int) float64 { return bit(random.Float64() < 1/(1+math.Exp(-xb[i]))) })
	d.generate("count", rows, func(i int) float64 { return math.Floor(math.Exp(1+xb[i]) * random.ExpFloat64()) })
	d.generate("g", rows, func(int) float64 { return float64(random.IntN(50)) })
	return d, names
}

func TestChunkLengthChangesNoDigit(t *testing.T) {
	d, xs := simulate(30_000, 3)
	spec := d.spec("yes " + xs)
	spec.Robust = true
	for _, m := range []Model{Linear{Spec: spec}, Likelihood{Spec: spec, Family: Binary{Normal}}} {
		d.chunk = 2048
		want := d.fit(t, m).Coefficient(1)
		d.chunk = 777
		if got := d.fit(t, m).Coefficient(1); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// Repeating the rows leaves the maximum where it was, but makes the data too large to hold.
func TestStreamedLikelihoodMatchesHeld(t *testing.T) {
	const copies = 60
	small, xs := simulate(8000, 3)
	small.generate("rare", 8000, func(i int) float64 { return bit(i < 12) })
	large := &table{names: small.names}
	for _, column := range small.columns {
		large.columns = append(large.columns, slices.Repeat(column, copies))
	}
	for family, outcome := range map[Family]string{Binary{Logistic}: "yes", NegativeBinomial{}: "count"} {
		m := Likelihood{Spec: small.spec(outcome + " rare " + xs), Family: family}
		small.passes, large.passes = 0, 0
		want, got := small.fit(t, m), large.fit(t, m)
		for j, term := range want.Terms {
			near(t, term.Name, got.Coefficients[j], want.Coefficients[j], 1e-9)
			near(t, term.Name, got.Coefficient(j).StdErr*math.Sqrt(copies), want.Coefficient(j).StdErr, 1e-5)
		}
		near(t, "pseudo R2", got.Likelihood.PseudoR2, want.Likelihood.PseudoR2, 1e-9)
		if small.passes != 1 || large.passes < 2 || outcome == "yes" && large.passes > 5 {
			t.Errorf("family %v took %d and %d passes", family, small.passes, large.passes)
		}
	}
}

func TestLargeLikelihoodTakesThreePassesToSixDigits(t *testing.T) {
	d, xs := simulate(500_000, 4)
	for _, family := range []Family{Binary{Logistic}, Binary{Normal}} {
		m := Likelihood{Spec: d.spec("yes " + xs), Family: family}
		d.passes = 0
		got := d.fit(t, m)
		if d.passes != 3 {
			t.Errorf("family %v took %d passes", family, d.passes)
		}
		// Without a sample, Newton's method runs to its strict test.
		c, err := m.prepare(t.Context(), frame{source: d.scan})
		if err != nil {
			t.Fatal(err)
		}
		c.objective.sample = nil
		if c.top, err = c.objective.maximize(t.Context(), make([]float64, len(got.Terms))); err != nil {
			t.Fatal(err)
		}
		want, err := c.fit(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for j, term := range want.Terms {
			near(t, term.Name, got.Coefficients[j], want.Coefficients[j], 1e-8)
			near(t, term.Name, got.Coefficient(j).StdErr, want.Coefficient(j).StdErr, 1e-6)
		}
	}
}

func TestLeastSquaresMemoryDoesNotGrowWithRows(t *testing.T) {
	d, xs := simulate(20_000, 4)
	spec := d.spec("y " + xs)
	spec.Clusters = d.groupings("g")
	held := func(repeats int) (most uint64) {
		_, err := Linear{Spec: spec, Absorb: d.groupings("g count")}.Fit(t.Context(), func(ctx context.Context, yield func([][]float64) error) error {
			for range repeats {
				if err := d.scan(ctx, yield); err != nil {
					return err
				}
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			most = max(most, memory.HeapAlloc)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return most
	}
	if few, many := held(10), held(60); many > few+2<<20 {
		t.Errorf("held %d bytes, then %d for six times the rows", few, many)
	}
}

func TestCancellingStopsAnEndlessScan(t *testing.T) {
	d, xs := simulate(5000, 2)
	spec := d.spec("yes " + xs)
	for _, m := range []Model{Linear{Spec: spec}, Likelihood{Spec: spec, Family: Binary{Logistic}}, Panel{Spec: spec, Unit: d.groupings("g")[0]}} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := m.Fit(ctx, func(ctx context.Context, yield func([][]float64) error) error {
			for {
				if err := d.scan(ctx, yield); err != nil {
					return err
				}
				cancel()
			}
		})
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	long, xs := simulate(2_000_000, 10)
	wide, many := simulate(2000, 400)
	short, few := simulate(50_000, 10)
	short.generate("amount", 50_000, func(i int) float64 { return 1.1 * short.column("count")[i] })
	short.generate("pair", 50_000, func(i int) float64 { return float64(i / 2) })
	clustered, robust := short.spec("y "+few), wide.spec("y "+many)
	clustered.Clusters, robust.Robust = short.groupings("pair"), true
	for name, c := range map[string]struct {
		data  *table
		model Model
	}{
		"regress":    {long, Linear{Spec: long.spec("y " + xs)}},
		"logit":      {long, Likelihood{Spec: long.spec("yes " + xs), Family: Binary{Logistic}}},
		"wide":       {wide, Linear{Spec: wide.spec("y " + many)}},
		"robust":     {wide, Linear{Spec: robust}},
		"clustered":  {short, Linear{Spec: clustered}},
		"fractional": {short, Likelihood{Spec: short.spec("amount " + few), Family: NegativeBinomial{}}},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c.data.passes = 0
				f := c.data.fit(b, c.model)
				for term := range f.Terms {
					f.Coefficient(term)
				}
			}
			b.ReportMetric(float64(c.data.passes), "passes")
		})
	}
}
