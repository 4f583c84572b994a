package stats

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
)

// variances gives a Spec under each kind of weight and of variance.
func (d *table) variances(spec Spec) map[string]Spec {
	with := func(weight *Weight, robust bool, clusters string) Spec {
		spec.Weight, spec.Robust, spec.Clusters = weight, robust, d.groupings(clusters)
		return spec
	}
	return map[string]Spec{
		"plain": with(nil, false, ""), "analytic": with(d.weight("w", Analytic), false, ""), "sampling": with(d.weight("w", Sampling), false, ""),
		"frequency": with(d.weight("copies", Frequency), true, ""), "clusters": with(d.weight("w", Analytic), false, "region"), "two ways": with(nil, false, "firm town"),
	}
}

func TestReducedLeastSquaresAgree(t *testing.T) {
	d := everyOutcome()
	for _, terms := range []string{"y x z kind=1 kind=2 kind=1#x kind=2#x", "y zero x year sum z year#year kind=0 kind=1 kind=2 size"} {
		for name, spec := range d.variances(d.spec(terms)) {
			t.Run(name+" "+terms, func(t *testing.T) {
				d.agrees(t, Linear{Spec: spec}, 1e-8)
				d.agrees(t, Linear{Spec: spec, Absorb: d.groupings("firm")}, 1e-8)
				stages := TwoStage{Spec: spec, Endogenous: d.terms("chosen"), Instruments: d.terms("x#x z#z")}
				d.agrees(t, stages, 1e-7)
				d.agrees(t, TwoStepGMM{TwoStage: stages}, 1e-7)
				stages.Absorb = d.groupings("firm")
				d.agrees(t, stages, 1e-7)
				spec.NoConstant = true
				d.agrees(t, Linear{Spec: spec}, 1e-8)
			})
		}
	}
}

func TestReducedPanelsAgree(t *testing.T) {
	d := everyOutcome()
	m := Panel{Spec: d.spec("y x size year"), Unit: d.groupings("firm")[0]}
	for _, m.Robust = range []bool{false, true} {
		for _, m.Random = range []bool{true, false} {
			d.agrees(t, m, 1e-9)
		}
	}
	x, region := d.column("x"), d.column("region")
	d.generate("repeats", len(x), func(i int) float64 { return 1 + region[i] })
	for _, m.Weight = range []*Weight{d.weight("size", Analytic), d.weight("repeats", Frequency)} {
		for _, m.Robust = range []bool{false, true} {
			d.agrees(t, m, 1e-9)
		}
	}
	m.Weight = d.weight("w", Analytic)
	_, err := FitReduced(t.Context(), m, &plainReducer{columns: d.columns})
	wantProblem(t, err, UnequalWeights, "constant within each firm")
}

func TestTooManyEffectsStayWithTheReducer(t *testing.T) {
	const rows = 500_000
	d := &table{}
	d.generate("unit", rows, func(i int) float64 { return float64(i / 2) })
	x := d.generate("x", rows, func(i int) float64 { return math.Sin(float64(i)) })
	d.generate("y", rows, func(i int) float64 { return x[i] + math.Sin(float64(i*i)) })
	m := Panel{Spec: d.spec("y x"), Unit: d.groupings("unit")[0]}
	got, err := FitReduced(t.Context(), m, &plainReducer{columns: d.columns})
	if err != nil || got.Absorbed.Ways[0].Effects != nil {
		t.Fatalf("the effects came here, or else the error %v", err)
	}
	want := d.fit(t, m)
	near(t, "the slope's error", got.Coefficient(1).StdErr, want.Coefficient(1).StdErr, 1e-9)
	sameNumbers(t, numbersIn(reflect.ValueOf(got.Panel)), numbersIn(reflect.ValueOf(want.Panel)), 1e-9)
}

func TestReducedLikelihoodsAgree(t *testing.T) {
	d, levels, failed := everyOutcome(), []string{"a", "b", "c", "d"}, everyOutcome().terms("failed")[0]
	for outcome, families := range map[string][]Family{
		"yes":    {Binary{Logistic}, Binary{Normal}, Generalized{Distribution: Binomial, Link: LogLog}},
		"share":  {Generalized{Distribution: Binomial, Link: Logistic}, Generalized{Distribution: Binomial, Link: Normal}},
		"events": {Poisson{}, Generalized{Distribution: PoissonCount, Link: Log}},
		"spread": {NegativeBinomial{}}, "barely": {NegativeBinomial{}, Generalized{Distribution: PoissonCount, Power: 0.5}},
		"excess": {Inflated{}, Inflated{Dispersed: true}},
		"band":   {Ordered{Logistic, levels}, Ordered{Normal, levels}, Multinomial{levels, MostFrequent}},
		"y":      {Censored{-1, 1}, Censored{0, math.Inf(1)}, Generalized{}},
		"time": {Weibull{Failure: failed}, Weibull{Failure: failed, Exponential: true}, Generalized{Distribution: Gamma, Link: Log},
			Generalized{Distribution: InverseGaussian, Link: Log}, Generalized{Link: Log}},
	} {
		for _, family := range families {
			for name, spec := range d.variances(d.spec(outcome + " x kind=1 kind=2 year sum")) {
				t.Run(fmt.Sprintf("%s %T %s", outcome, family, name), func(t *testing.T) {
					m := Likelihood{Spec: spec, Family: family}
					if _, inflated := family.(Inflated); inflated {
						m.Others = [][]Term{d.terms("z")}
					}
					if _, unranked := family.(Multinomial); name == "analytic" && !unranked {
						m.Offset = &Offset{Term: d.terms("w")[0], Logged: true}
					}
					if passes := d.agrees(t, m, 2e-6); passes < 3 {
						t.Errorf("%d passes are too few for the reducer to have found the maximum", passes)
					}
				})
			}
		}
	}
	spec := d.spec("time w z")
	spec.NoConstant = true
	d.agrees(t, Likelihood{Spec: spec, Family: Generalized{Distribution: Gamma, Power: -1}}, 2e-6)
}

func TestReducedFitsFailAsOthersDo(t *testing.T) {
	d := everyOutcome()
	lone := d.spec("y x")
	lone.Clusters = d.groupings("zero")
	for _, m := range []Model{
		Linear{Spec: d.spec("y x broken z")}, Linear{Spec: d.spec("y broken"), Absorb: d.groupings("firm")}, Linear{Spec: lone},
		Linear{Spec: d.spec("size x"), Absorb: d.groupings("firm")},
		Likelihood{Spec: d.spec("yes x tells"), Family: Binary{Logistic}}, Likelihood{Spec: d.spec("yes x tells"), Family: Binary{Normal}},
		Likelihood{Spec: d.spec("yes x y"), Family: Binary{Logistic}}, Likelihood{Spec: d.spec("share x"), Family: Binary{Logistic}},
		Likelihood{Spec: d.spec("broken x"), Family: Poisson{}}, Likelihood{Spec: d.spec("y x"), Family: Poisson{}},
		Likelihood{Spec: d.spec("yes x"), Family: Generalized{Distribution: Binomial, Link: Identity}},
	} {
		_, want := m.Fit(t.Context(), d.scan)
		if _, got := FitReduced(t.Context(), m, &plainReducer{columns: d.columns}); !isProblem(want) || got == nil || got.Error() != want.Error() {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestReducedPassesAreFew(t *testing.T) {
	d := everyOutcome()
	for terms, want := range map[string]int{"y x z kind=1 kind=2": 1, "y x year": 2, "y x year sum": 2} {
		if got := d.agrees(t, Linear{Spec: d.spec(terms)}, 1e-9); got != want {
			t.Errorf("%s took %d passes, want %d", terms, got, want)
		}
	}
	if f, err := FitReduced(t.Context(), Linear{Spec: d.spec("sum x year")}, &plainReducer{columns: d.columns}); err != nil || !f.Squares.Exact {
		t.Errorf("an exact fit was not found to be one: %v", err)
	}
}

func TestWhatCannotBeReducedSaysSo(t *testing.T) {
	d := everyOutcome()
	wide, factor := d.spec("y"), d.spec("y x")
	for level := range 64 {
		wide.Terms = append(wide.Terms, Term{Parts: slices.Repeat(d.terms("z")[0].Parts, 1+level)})
		factor.Terms = append(factor.Terms, d.terms(fmt.Sprint("firm=", level))...)
	}
	if passes := d.agrees(t, Linear{Spec: factor}, 1e-9); passes > 2 {
		t.Errorf("a factor of many levels took %d passes", passes)
	}
	factor.Terms, factor.Robust = append(factor.Terms[:20], d.terms("town=1 town=2 town=1#x town=3#firm=3 z year")...), true
	d.agrees(t, Linear{Spec: factor}, 1e-9)
	factor.Outcome = d.terms("band")[0]
	d.agrees(t, Likelihood{Spec: factor, Family: Ordered{Logistic, []string{"a", "b", "c", "d"}}}, 2e-6)
	for _, m := range []Model{Linear{Spec: wide}, Linear{Spec: factor, Absorb: d.groupings("firm town")}, ControlFunction{}, Bootstrap{Model: Linear{Spec: factor}}} {
		if _, err := FitReduced(t.Context(), m, &plainReducer{columns: d.columns}); !errors.Is(err, ErrNeedsRows) {
			t.Errorf("%T: got %v", m, err)
		}
	}
}
