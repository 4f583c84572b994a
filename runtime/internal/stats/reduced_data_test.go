package stats

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// everyOutcome has an outcome for each family, and terms that are awkward in each way.
func everyOutcome() *table {
	const rows = 3000
	d, source := &table{}, rand.NewPCG(7, 11)
	random := rand.New(source)
	column := func(name string, value func(i int) float64) []float64 { return d.generate(name, rows, value) }
	whole := func(name string, from, count int) []float64 {
		return column(name, func(int) float64 { return float64(from + random.IntN(count)) })
	}
	count := func(mean float64) float64 { return distuv.Poisson{Lambda: mean, Src: source}.Rand() }
	x, z := column("x", func(int) float64 { return random.NormFloat64() }), column("z", func(int) float64 { return random.Float64() })
	kind, year, firm := whole("kind", 0, 3), whole("year", 2000, 20), whole("firm", 0, 60)
	whole("copies", 1, 4)
	whole("town", 0, 25)
	column("w", func(int) float64 { return 0.2 + random.Float64() })
	column("region", func(i int) float64 { return math.Floor(firm[i] / 3) })
	column("size", func(i int) float64 { return 0.1 * (1 + firm[i]) })
	column("sum", func(i int) float64 { return 0.1*x[i] + 0.3*year[i] })
	column("zero", func(int) float64 { return 0 })
	xb := column("xb", func(i int) float64 { return 0.5*x[i] - 0.4*z[i] + 0.2*kind[i] })
	y := column("y", func(i int) float64 { return xb[i] + math.Sin(firm[i])/3 + random.NormFloat64() })
	column("chosen", func(i int) float64 { return z[i] + 0.3*y[i] + x[i]*x[i] })
	yes := column("yes", func(i int) float64 { return oneIf(y[i] > 0) })
	column("tells", func(i int) float64 { return oneIf(yes[i] == 1 && i%7 == 0) })
	column("band", func(i int) float64 { return oneIf(y[i] > -1) + oneIf(y[i] > 0) + oneIf(y[i] > 1) })
	column("share", func(i int) float64 { return min(max(0.5+y[i]/4, 0), 1) })
	column("time", func(i int) float64 { return math.Exp(y[i] / 2) })
	column("events", func(i int) float64 { return count(math.Exp(xb[i])) })
	column("barely", func(i int) float64 { return count(20 * math.Exp(xb[i]+random.NormFloat64()/10)) })
	spread := column("spread", func(i int) float64 { return count(3 * math.Exp(xb[i]) * random.ExpFloat64()) })
	column("excess", func(i int) float64 { return spread[i] * oneIf(random.Float64() > 0.2+z[i]/3) })
	column("failed", func(int) float64 { return oneIf(random.Float64() > 0.3) })
	column("broken", func(i int) float64 { return x[i] / float64(i) * float64(i) })
	return d
}

// agrees fits a model both ways, and gives the reducer's passes. Estimates may differ by that share of their standard errors.
func (d *table) agrees(t *testing.T, m Model, tolerance float64) int {
	t.Helper()
	r := &plainReducer{columns: d.columns}
	got, err := FitReduced(t.Context(), m, r)
	if err != nil {
		t.Fatal(err)
	}
	want := d.fit(t, m)
	if !slices.Equal(got.Omitted, want.Omitted) || got.Rows != want.Rows || got.DF != want.DF || !slices.Equal(got.ClusterCounts, want.ClusterCounts) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	for j, term := range want.Terms {
		if a, b := got.Coefficient(j), want.Coefficient(j); !want.Omitted[j] {
			near(t, term.Name, a.Value, b.Value, tolerance*max(1, b.StdErr/math.Abs(b.Value)))
			near(t, "the error of "+term.Name, a.StdErr, b.StdErr, tolerance)
		}
	}
	statistics := func(f *Fit) []float64 {
		// The test rests on rounding where the covariance was made singular.
		return numbersIn(reflect.ValueOf([]any{f.LogLikelihood, f.Overall.Statistic * oneIf(!f.Repaired), f.Squares, f.Likelihood, f.Panel, f.FirstStage, f.Absorbed, f.Details}))
	}
	sameNumbers(t, statistics(got), statistics(want), 10*tolerance)
	return r.passes
}

func sameNumbers(t *testing.T, got, want []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool {
		return a == b || math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= tolerance*(1e-2+math.Abs(b))
	}) {
		t.Errorf("got  %.12g\nwant %.12g", got, want)
	}
}

// numbersIn lists all the numbers and flags that a value holds.
func numbersIn(v reflect.Value) (numbers []float64) {
	switch v.Kind() {
	case reflect.Float64:
		return []float64{v.Float()}
	case reflect.Int:
		return []float64{float64(v.Int())}
	case reflect.Bool:
		return []float64{oneIf(v.Bool())}
	case reflect.Pointer, reflect.Interface:
		return numbersIn(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			numbers = append(numbers, numbersIn(v.Index(i))...)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				numbers = append(numbers, numbersIn(v.Field(i))...)
			}
		}
	}
	return numbers
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
