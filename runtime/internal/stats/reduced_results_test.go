package stats

import (
	"math"
	"reflect"
	"testing"
)

// bothWays checks that some work finds the same numbers through a reducer as in a scan.
func (d *table) bothWays(t *testing.T, work func(Rows) (any, error)) {
	t.Helper()
	var numbers [][]float64
	for _, rows := range []Rows{Reduced{&plainReducer{columns: d.columns}}, Source(d.scan)} {
		found, err := work(rows)
		if numbers = append(numbers, numbersIn(reflect.ValueOf(found))); err != nil || numbers[0] == nil {
			t.Fatalf("found %v, and the error %v", found, err)
		}
	}
	sameNumbers(t, numbers[0], numbers[1], 1e-9)
}

func TestReducedMomentsAgree(t *testing.T) {
	d := everyOutcome()
	x := d.column("x")
	d.generate("far", len(x), func(i int) float64 { return 1e9 + x[i] })
	for _, y := range d.terms("x far size") {
		d.bothWays(t, func(rows Rows) (any, error) {
			moments, err := Summarize(t.Context(), rows, []Term{y, y, y}, append(d.terms("kind=0 firm=2"), Term{}))
			return []any{moments, moments[0].less(moments[1]), moments[2].Mean()}, err
		})
		for _, weight := range []*Weight{nil, d.weight("w", Analytic), d.weight("copies", Frequency)} {
			d.bothWays(t, func(rows Rows) (any, error) {
				groups, err := SummarizeGroups(t.Context(), rows, y, d.groupings("firm")[0], weight)
				return []any{groups, NewANOVA(groups)}, err
			})
		}
	}
}

func TestReducedMeansAgree(t *testing.T) {
	d := everyOutcome()
	groupings := d.groupings("x year band kind yes")
	for _, m := range []Means{
		{Measures: []Measure{{groupings[0], 0}, {groupings[1], 0}}},
		{Measures: []Measure{{groupings[1], 0}}, Totals: true, Over: []Measure{{groupings[3], 3}}},
		// Half of these cells have no rows.
		{Measures: []Measure{{groupings[3], 3}}, Over: []Measure{{groupings[2], 4}, {groupings[4], 2}}},
	} {
		estimates := 0
		for _, measure := range m.Measures {
			estimates += max(measure.Levels, 1) * m.cells()
		}
		for name, spec := range d.variances(Spec{Terms: make([]Term, estimates)}) {
			m.Spec = spec
			t.Run(name, func(t *testing.T) { d.agrees(t, m, 1e-8) })
		}
	}
}

func TestReducedMarginsAgree(t *testing.T) {
	d := everyOutcome()
	variable := func(name string) int { return d.groupings(name)[0].Variable }
	for outcome, family := range map[string]Family{"yes": Binary{Normal}, "band": Ordered{Logistic, []string{"a", "b", "c", "d"}}, "time": Weibull{Failure: d.terms("failed")[0]}} {
		spec := d.spec(outcome + " x x#x kind=1 kind=2 kind=1#x z w")
		spec.Offset = &Offset{Term: d.terms("w")[0], Logged: true}
		f := d.fit(t, Likelihood{Spec: spec, Family: family})
		asked := Margins{
			Changes:  []Change{{}, {Kind: Derivative, Variable: variable("x")}, {Kind: Derivative, Variable: variable("w")}, {Discrete, variable("kind"), 0, 1}},
			Settings: [][]Fixed{nil, {{variable("x"), 1}, {variable("kind"), 1}}}, Weight: d.weight("copies", Frequency),
		}
		for _, prediction := range append(f.Predictions, f.Alternatives...) {
			asked.Predictions = append(asked.Predictions, prediction.Formula)
		}
		for _, asked.Over = range [][]Split{nil, {{variable("failed"), 2}, {variable("kind"), 3}}} {
			for _, asked.AtMeans = range []bool{false, true} {
				d.bothWays(t, func(rows Rows) (any, error) {
					margins, count, err := f.Margins(t.Context(), rows, asked)
					return []any{margins, count}, err
				})
			}
		}
	}
}

func TestReducedDiagnosticsAgree(t *testing.T) {
	d := everyOutcome()
	spec := d.spec("excess x kind=1")
	spec.Weight = d.weight("copies", Frequency)
	for _, m := range []Likelihood{{Family: Poisson{}}, {Family: NegativeBinomial{}}, {Family: Inflated{true}, Others: [][]Term{d.terms("z")}}} {
		m.Spec = spec
		f := d.fit(t, m)
		d.bothWays(t, func(rows Rows) (any, error) { return f.CountFit(t.Context(), rows, spec) })
	}
	d.bothWays(t, func(rows Rows) (any, error) {
		cells, err := CellMeans(t.Context(), rows, spec, d.terms("yes")[0], d.terms("failed")[0])
		return []any{cells[0][:], cells[1][:]}, err
	})
	for _, spec := range d.variances(d.spec("y x year")) {
		stages := TwoStage{Spec: spec, Endogenous: d.terms("chosen"), Instruments: d.terms("z x#x")}
		d.bothWays(t, func(rows Rows) (any, error) { return stages.Overidentification(t.Context(), rows) })
		d.bothWays(t, func(rows Rows) (any, error) {
			return Linear{Spec: spec}.Reset(t.Context(), rows, d.fit(t, Linear{Spec: spec}))
		})
	}
}

func TestReducedFitOfAHighPolynomialAgrees(t *testing.T) {
	d := &table{}
	x := d.generate("x", 500, func(i int) float64 { return 3 + float64(i)/100 })
	d.generate("y", len(x), func(i int) float64 { return math.Sin(3*x[i]) + math.Sin(float64(i*i))/100 })
	addPowers(d, 9)
	d.agrees(t, Linear{Spec: d.spec("y x x2 x3 x4 x5 x6 x7 x8 x9")}, 1e-6)
}

func TestLoweredFunctionsKeepTheirTails(t *testing.T) {
	at := func(f *Formula, x float64) float64 {
		values, _ := sumEach(t.Context(), &plainReducer{columns: [][]float64{{x}}}, []*Formula{f})
		return values[0]
	}
	v := variableOf(0)
	for _, x := range []float64{-900, -31, -29, -3, 0, 2} {
		value, mills := logNormalBelow(x)
		near(t, "ln Φ", at(Apply(lnNormalOf, v), x), value, 1e-11)
		near(t, "φ/Φ", at(Apply(millsOf, v), x), mills, 1e-11)
		near(t, "softplus", at(Apply(softPlusOf, v), 1-x), softPlus(1-x), 1e-14)
		near(t, "logistic", at(Apply(LogisticOf, v), x), Logistic.at(x).mean, 1e-14)
	}
	for _, y := range []float64{0.5, 2, 7, 1e6} {
		near(t, "ln y!", at(logFactorialOf(v), y), logGamma(y+1), 1e-12)
	}
	near(t, "a rising sum of small steps", at(risingSumOf(v, Constant(1e6), 1e6), 3), math.Log1p(1e-6)+math.Log1p(2e-6), 1e-9)
}
