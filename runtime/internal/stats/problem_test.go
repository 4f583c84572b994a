package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSeparationIsAnErrorThatNamesItsCause(t *testing.T) {
	for _, rows := range []int{60, 5000} {
		random, d := rand.New(rand.NewPCG(1, 1)), &table{}
		x := d.generate("x", rows, func(int) float64 { return random.NormFloat64() })
		z := d.generate("z", rows, func(int) float64 { return random.NormFloat64() })
		rare := d.generate("rare", rows, func(i int) float64 { return bit(i < 2) })
		d.generate("complete", rows, func(i int) float64 { return bit(x[i] > 0.2) })
		d.generate("joint", rows, func(i int) float64 { return bit(x[i]+z[i] > 0) })
		d.generate("quasi", rows, func(i int) float64 { return max(rare[i], bit(random.NormFloat64() > x[i])) })
		d.generate("count", rows, func(i int) float64 { return (1 - rare[i]) * float64(random.IntN(9)) })
		for _, family := range []Family{Binary{Logistic}, Binary{Normal}} {
			d.fails(t, Likelihood{Spec: d.spec("complete x"), Family: family}, Separation, "x predicts complete")
			d.fails(t, Likelihood{Spec: d.spec("joint x z"), Family: family}, Separation, "a combination of")
			d.fails(t, Likelihood{Spec: d.spec("quasi x rare z"), Family: family}, Separation, ": rare predicts quasi")
		}
		for _, family := range []Family{Poisson{}, NegativeBinomial{}} {
			d.fails(t, Likelihood{Spec: d.spec("count x rare"), Family: family}, Separation, ": rare predicts count")
		}
	}
}

func bit(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func TestStrongPredictorsAndOutliersAreNotSeparation(t *testing.T) {
	random, d := rand.New(rand.NewPCG(2, 2)), &table{}
	x := d.generate("x", 2000, func(int) float64 { return random.NormFloat64() })
	d.generate("steep", len(x), func(i int) float64 { return bit(60*x[i] > random.NormFloat64()) })
	mild := d.generate("mild", len(x), func(i int) float64 { return bit(x[i] > random.NormFloat64()) })
	d.generate("wild", len(x), func(i int) float64 { return x[i] + bit(i == 0)*(2*mild[0]-1)*1e6 })
	near(t, "steep", d.fit(t, Likelihood{Spec: d.spec("steep x"), Family: Binary{Normal}}).Coefficients[1], 60, 0.5)
	for _, family := range []Family{Binary{Logistic}, Binary{Normal}} {
		want := d.fit(t, Likelihood{Spec: d.spec("mild x"), Family: family}).Coefficients[1]
		near(t, "outlier", d.fit(t, Likelihood{Spec: d.spec("mild wild"), Family: family}).Coefficients[1], want, 0.01)
	}
}

func TestPoissonDoesNotDependOnScale(t *testing.T) {
	d := readTable(t, "testdata/firms.csv")
	want := d.fit(t, Likelihood{Spec: d.spec("visits x1 year year#year"), Family: Poisson{}})
	for name, scale := range map[string]float64{"huge": 1e12, "tiny": 1e-9} {
		d.generate(name, len(d.columns[0]), func(i int) float64 { return scale * d.column("visits")[i] })
		near(t, name, d.fit(t, Likelihood{Spec: d.spec(name + " x1 year year#year"), Family: Poisson{}}).Coefficients[1], want.Coefficients[1], 1e-8)
	}
}

func TestUnderdispersedCountsGivePoisson(t *testing.T) {
	d := readTable(t, "testdata/firms.csv")
	f := d.fit(t, Likelihood{Spec: d.spec("kind x1"), Family: NegativeBinomial{}})
	near(t, "alpha", f.Details.(Overdispersion).Alpha, 0, 0)
	near(t, "p", f.Details.(Overdispersion).None.P, 1, 0)
	near(t, "x1", f.Coefficients[1], d.fit(t, Likelihood{Spec: d.spec("kind x1"), Family: Poisson{}}).Coefficients[1], 0)
}

func TestDataThatCannotSupportTheModel(t *testing.T) {
	d := readTable(t, "testdata/firms.csv")
	rows := len(d.columns[0])
	d.generate("one", rows, func(int) float64 { return 1 })
	d.generate("bad", rows, func(i int) float64 { return 1 / float64(i-7) })
	alone, straddling, firm := d.spec("yes x1"), d.spec("y x1"), d.groupings("firm")[0]
	alone.Clusters, straddling.Clusters = d.groupings("one"), d.groupings("kind")
	d.fails(t, Linear{Spec: alone}, OneCluster, "one has only one value")
	d.fails(t, Likelihood{Spec: alone, Family: Binary{Logistic}}, OneCluster, "at least two clusters")
	d.fails(t, Panel{Spec: straddling, Unit: firm}, NotIdentified, "each firm must lie in one cluster")
	d.fails(t, Panel{Spec: d.spec("size x1"), Unit: firm}, BadOutcome, "size does not vary")
	d.fails(t, Linear{Spec: d.spec("y x1 bad x2")}, NotFinite, "bad holds")
	d.fails(t, Panel{Spec: d.spec("y x1 bad x2"), Unit: firm}, NotFinite, "bad holds")
	d.fails(t, Likelihood{Spec: d.spec("bad x1"), Family: Poisson{}}, NotFinite, "bad holds")
	d.fails(t, Likelihood{Spec: d.spec("kind x1"), Family: Binary{Logistic}}, BadOutcome, "must be 0 or 1")
	d.fails(t, Likelihood{Spec: d.spec("one x1"), Family: Binary{Normal}}, BadOutcome, "does not vary")
	d.fails(t, Likelihood{Spec: d.spec("y x1"), Family: Poisson{}}, BadOutcome, "must be a count")
	d.fails(t, TwoStage{Spec: d.spec("y x1"), Endogenous: d.terms("d1 d2"), Instruments: d.terms("z1")}, NotIdentified, "not identified")
	d.fails(t, TwoStage{Spec: d.spec("y x1"), Endogenous: d.terms("d1"), Instruments: d.terms("x1")}, NotIdentified, "not identified")
	for _, rows := range []int{3, 1, 0} {
		for j := range d.columns {
			d.columns[j] = d.columns[j][:rows]
		}
		spec := d.spec("yes x1 x2")
		for _, m := range []Model{
			Linear{Spec: spec}, Likelihood{Spec: spec, Family: Binary{Logistic}}, TwoStage{Spec: spec, Endogenous: d.terms("d1"), Instruments: d.terms("z1")},
			Panel{Spec: spec, Unit: firm}, Panel{Spec: spec, Unit: firm, Random: true},
		} {
			d.fails(t, m, TooFewRows, "")
		}
	}
}

func TestExactFitHasNoTestStatistics(t *testing.T) {
	d := readTable(t, "testdata/firms.csv")
	d.generate("line", len(d.columns[0]), func(i int) float64 { return 0.1 + d.column("x1")[i]/3 })
	f := d.fit(t, Linear{Spec: d.spec("line x1 x2")})
	if e := f.Coefficient(2); !f.Squares.Exact || e.StdErr != 0 || !math.IsNaN(e.P) || !math.IsNaN(f.Overall.P) {
		t.Errorf("got %+v and %+v", e, f.Overall)
	}
}

func TestWaldConstraints(t *testing.T) {
	d := readTable(t, "testdata/firms.csv")
	spec := d.spec("y x1 x2 x1")
	spec.Clusters = d.groupings("treat")
	f := d.fit(t, Linear{Spec: spec})
	twice := Combination{Weights: []float64{0, 2, 0, 0}}
	test, err := f.Wald([]Combination{f.Zero(1), twice, f.Zero(3)})
	if err != nil || test.DF1 != 1 || test.DF2 != 1 {
		t.Fatalf("got %+v, %v", test, err)
	}
	near(t, "p", test.P, f.Coefficient(1).P, 1e-10)
	twice.Constant = 1
	_, err = f.Wald([]Combination{f.Zero(1), twice})
	wantProblem(t, err, NotTestable, "contradict")
	_, err = f.Wald([]Combination{f.Zero(1), f.Zero(2)})
	wantProblem(t, err, NotTestable, "2 clusters are too few")
	_, err = f.Wald([]Combination{f.Zero(3)})
	wantProblem(t, err, NotTestable, "no estimated coefficient")
}

// The values are from scipy.stats.chi2_contingency([[10, 20, 30], [6, 9, 17]]).
func TestPearsonChi2(t *testing.T) {
	statistic, df, p := PearsonChi2([][]float64{{10, 20, 0, 30}, {0, 0, 0, 0}, {6, 9, 0, 17}})
	near(t, "statistic", statistic, 0.27157465150403504, 1e-12)
	near(t, "df", float64(df), 2, 0)
	near(t, "p", p, 0.873028283380073, 1e-12)
	if statistic, df, _ = PearsonChi2([][]float64{{1, 2}}); df != 0 || !math.IsNaN(statistic) {
		t.Errorf("one row gives %v on %d", statistic, df)
	}
}
