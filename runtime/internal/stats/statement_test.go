package stats

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// unequalSpread is a normal outcome whose mean and log standard deviation have terms of their own.
type unequalSpread struct{}

func (unequalSpread) state(y *outcome) (statement, error) {
	return statement{
		equations:   []equation{{start: y.mean()}, {name: "spread", design: 1}},
		predictions: predicts(Mean, Identity), null: math.NaN(), typicalWeight: 1, bends: true,
		kernel: fixedKernel(func(d *derivatives) float64 {
			values, byMean, mixed, bySpread := d.column(), d.curvature(0, 0), d.curvature(0, 1), d.curvature(1, 1)
			for i, y := range d.y {
				precision := math.Exp(-d.xb[1][i])
				z := (y - d.xb[0][i]) * precision
				values[i], d.scores[0][i], d.scores[1][i] = -d.xb[1][i]-z*z/2, z*precision, z*z-1
				byMean[i], mixed[i], bySpread[i] = precision*precision, 2*z*precision, 2*z*z
			}
			return d.sum(values)
		}),
	}, nil
}

// With one indicator in both equations, each group has its own mean and variance, which have closed forms.
func TestEquationsMayHaveTermsOfTheirOwn(t *testing.T) {
	d := readTable(t, "testdata/firms.csv")
	var groups [2][]float64
	for i, treated := range d.column("treat") {
		groups[int(treated)] = append(groups[int(treated)], d.column("y")[i])
	}
	untreated := d.generate("untreated", len(d.column("y")), func(i int) float64 { return 1 - d.column("treat")[i] })
	mean0, variance0 := stat.PopMeanVariance(groups[0], nil)
	mean1, variance1 := stat.PopMeanVariance(groups[1], nil)
	n0, n1, n := float64(len(groups[0])), float64(len(groups[1])), float64(len(untreated))

	f := d.fit(t, Likelihood{Spec: d.spec("y treat"), Family: unequalSpread{}, Others: [][]Term{d.terms("untreated treat")}})
	var names []string
	for _, term := range f.Terms {
		names = append(names, term.Name)
	}
	if want := []string{"intercept", "treat", "spread:intercept", "spread:untreated", "spread:treat"}; !slices.Equal(names, want) || !f.Omitted[4] {
		t.Fatalf("the terms are %v, omitted %v", names, f.Omitted)
	}
	near(t, "treat", f.Coefficients[1], mean1-mean0, 1e-9)
	near(t, "its error", f.Coefficient(1).StdErr, math.Sqrt(variance0/n0+variance1/n1), 1e-6)
	near(t, "spread:untreated", f.Coefficients[3], math.Log(variance0/variance1)/2, 1e-9)
	near(t, "its error", f.Coefficient(3).StdErr, math.Sqrt(0.5/n0+0.5/n1), 1e-6)
	near(t, "LR", f.Overall.Statistic, n*math.Log(stat.PopVariance(d.column("y"), nil))-n0*math.Log(variance0)-n1*math.Log(variance1), 1e-8)
}

// Repeated rows are too many to hold, so their search starts on a sample, which may miss the rare level.
func TestFrequencyWeightsStandForRepeatedRows(t *testing.T) {
	const rows, copies = 6000, 80
	small, xs := simulate(rows, 2)
	small.generate("level", rows, func(i int) float64 {
		return min(small.column("count")[i], 2) + bit(i%1500 == 0)*(3-min(small.column("count")[i], 2))
	})
	small.generate("copies", rows, func(int) float64 { return copies })
	large := &table{names: small.names}
	for _, column := range small.columns {
		large.columns = append(large.columns, slices.Repeat(column, copies))
	}
	levels := []string{"a", "b", "c", "rare"}
	for _, family := range []Family{Ordered{Logistic, levels}, Multinomial{levels, MostFrequent}, Generalized{Distribution: PoissonCount, Link: Log}} {
		m := Likelihood{Spec: small.spec("level " + xs), Family: family}
		large.passes = 0
		got := large.fit(t, m)
		m.Weight = small.weight("copies", Frequency)
		want := small.fit(t, m)
		for j, term := range want.Terms {
			near(t, term.Name, got.Coefficients[j], want.Coefficients[j], 1e-7)
			near(t, term.Name, got.Coefficient(j).StdErr, want.Coefficient(j).StdErr, 2e-5)
		}
		near(t, "ln L", got.LogLikelihood, want.LogLikelihood, 1e-10)
		if got.Rows != want.Rows || large.passes < 2 {
			t.Errorf("N is %d and %d, after %d passes", got.Rows, want.Rows, large.passes)
		}
	}
}

func TestOrderedCutsKeepTheirDigitsBesideALargeMean(t *testing.T) {
	d := readTable(t, "testdata/firms.csv")
	d.generate("far", len(d.column("x1")), func(i int) float64 { return 1e7 + d.column("x1")[i] })
	d.generate("level", len(d.column("x1")), func(i int) float64 { return min(d.column("visits")[i], 2) })
	family := Ordered{Normal, []string{"0", "1", "2"}}
	want, got := d.fit(t, Likelihood{Spec: d.spec("level x1"), Family: family}), d.fit(t, Likelihood{Spec: d.spec("level far"), Family: family})
	near(t, "slope", got.Coefficient(0).StdErr, want.Coefficient(0).StdErr, 1e-7)
	gap := Combination{Weights: []float64{0, -1, 1}}
	near(t, "gap", got.Combine(gap).Value, want.Combine(gap).Value, 1e-7)
	near(t, "its error", got.Combine(gap).StdErr, want.Combine(gap).StdErr, 1e-6)
}
