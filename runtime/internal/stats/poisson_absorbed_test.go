package stats

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"
)

// countPanel has rows enough for every lane, workers of whom a few never count anything, and firms that few movers link.
func countPanel() *table {
	const rows = 6000
	d, random := &table{chunk: 1000}, rand.New(rand.NewPCG(1, 2))
	worker := d.generate("worker", rows, func(i int) float64 { return float64(i / 100) })
	firm := d.generate("firm", rows, func(i int) float64 { return float64((i + 30) / 300) })
	d.generate("year", rows, func(int) float64 { return float64(random.IntN(4)) })
	x := d.generate("x", rows, func(i int) float64 { return random.NormFloat64() + firm[i]/10 })
	d.generate("far", rows, func(i int) float64 { return 1e7 + x[i]*x[i] })
	d.generate("explained", rows, func(i int) float64 { return 0.3*x[i] + math.Sqrt(worker[i]) - firm[i]/7 })
	d.generate("y", rows, func(i int) float64 {
		if int(worker[i])%30 == 1 {
			return 0
		}
		return math.Floor(random.ExpFloat64() * math.Exp(x[i]/2+2*math.Sin(worker[i])+1))
	})
	return d
}

func TestAbsorbedPoissonIsPoissonWithIndicators(t *testing.T) {
	d, kept := countPanel(), &table{}
	var counted []bool
	for _, worker := range d.column("worker") {
		counted = append(counted, int(worker)%30 != 1)
	}
	for j, name := range d.names {
		kept.names, kept.columns = append(kept.names, name), append(kept.columns, appendMarked(nil, d.columns[j], counted))
	}
	const ways = "year worker firm"
	absorbed, indicated := d.spec("y x far explained"), kept.spec("y x far"+kept.indicators(ways))
	absorbed.Robust, indicated.Robust = true, true
	got, want := d.fit(t, AbsorbedPoisson{absorbed, d.groupings(ways)}), kept.fit(t, Likelihood{Spec: indicated, Family: Poisson{}})
	if got.Rows != want.Rows || got.Parameters != want.Parameters || omittedNames(got) != "explained" {
		t.Errorf("got %d rows and %d parameters without %q, want %d and %d", got.Rows, got.Parameters, omittedNames(got), want.Rows, want.Parameters)
	}
	near(t, "log likelihood", got.LogLikelihood, want.LogLikelihood, 1e-9)
	for j := 1; j <= 2; j++ {
		near(t, got.Terms[j].Name, got.Coefficients[j], want.Coefficients[j], 1e-6)
		near(t, got.Terms[j].Name, got.Coefficient(j).StdErr, want.Coefficient(j).StdErr, 1e-6)
	}
}

func TestAnOutlierAmongTheZerosIsNoSeparation(t *testing.T) {
	d := countPanel()
	x, y := d.column("x"), d.column("y")
	y[7], x[7] = 0, -100
	want := d.fit(t, AbsorbedPoisson{d.spec("y x"), d.groupings("worker firm")})
	for _, outlier := range []float64{-1e4, -1e6, -1e7} {
		x[7] = outlier
		near(t, "x", d.fit(t, AbsorbedPoisson{d.spec("y x"), d.groupings("worker firm")}).Coefficients[1], want.Coefficients[1], 1e-8)
	}
}

func TestAbsorbedPoissonNamesWhatSeparates(t *testing.T) {
	d := countPanel()
	x, y, firm := d.column("x"), d.column("y"), d.column("firm")
	rare := d.generate("rare", len(y), func(i int) float64 {
		if y[i] == 0 && i%50 == 0 {
			return 1 + float64(i%7)
		}
		return 0
	})
	d.generate("shifted", len(y), func(i int) float64 { return x[i] + rare[i] })
	d.generate("hidden", len(y), func(i int) float64 { return rare[i] + math.Sqrt(firm[i]) })
	for terms, words := range map[string]string{"x rare": ": rare predicts y = 0", "x shifted": ": a combination of", "x hidden": ": hidden, with the effects of"} {
		d.fails(t, AbsorbedPoisson{d.spec("y " + terms), d.groupings("worker firm")}, Separation, words)
	}
}

func TestAbsorbedPoissonRefusesMoreRowsThanItMayHold(t *testing.T) {
	d := countPanel()
	spec := d.spec("y x")
	spec.Terms = make([]Term, MaxPoissonValues/10_000)
	_, err := AbsorbedPoisson{spec, d.groupings("worker")}.Fit(t.Context(), func(ctx context.Context, yield func([][]float64) error) error {
		for {
			if err := d.scan(ctx, yield); err != nil {
				return err
			}
		}
	})
	wantProblem(t, err, TooLargeToHold, "at most 9998")
}
