package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// world makes one sample and the model to fit to it.
type world func(t *testing.T, random *rand.Rand) (*table, Model)

// sample makes a table from a function that gives a row's values.
func sample(names string, rows int, row func(i int) []float64) *table {
	d := &table{names: strings.Fields(names)}
	d.columns = newColumns(len(d.names), rows)
	for i := range rows {
		for j, value := range row(i) {
			d.columns[j][i] = value
		}
	}
	return d
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// Each of these has no other program to compare with, or only one that shares its formula.
func TestIntervalsCoverTheTruth(t *testing.T) {
	const samples = 400
	for name, c := range map[string]struct {
		world world
		truth map[string]float64
	}{
		"heckman":                    {selectedWorld(false, false), map[string]float64{"x": 1, "rho": 0.5, "lambda": 1}},
		"heckman twostep":            {selectedWorld(true, false), map[string]float64{"x": 1, "lambda": 1}},
		"heckman twostep clustered":  {selectedWorld(true, true), map[string]float64{"x": 1, "lambda": 1, "select:z": 1}},
		"cfregress":                  {controlWorld(false), map[string]float64{"x": 1, "cf:x": 0.7}},
		"cfregress robust":           {controlWorld(true), map[string]float64{"x": 1, "cf:x": 0.7}},
		"qreg":                       {quantileWorld(Spec{}), map[string]float64{"x": 1}},
		"qreg clustered":             {quantileWorld(Spec{Clusters: []Grouping{{"g", 2}}}), map[string]float64{"x": 1}},
		"qreg weighted":              {quantileWorld(Spec{Weight: &Weight{variableTerm("w", 3), Sampling}}), map[string]float64{"x": 1}},
		"xtabond":                    {dynamicWorld(false), map[string]float64{"lag": 0.4, "x": 1}},
		"xtabond twostep clustered":  {dynamicWorld(true), map[string]float64{"lag": 0.4, "x": 1}},
		"drdid with a wrong outcome": {treatedWorld, map[string]float64{"ATT": 1}},
		"dml":                        {confoundedWorld, map[string]float64{"d": 1}},
		"spregress error robust":     {mapWorld(0), map[string]float64{"x": 1, "lambda": 0.4}},
		"spregress sarar robust":     {mapWorld(0.3), map[string]float64{"x": 1, "rho": 0.3, "lambda": 0.4}},
		"bayes linear":               {ridgeWorld, map[string]float64{"x": 1, "intercept": 2}},
		"bayes: regress":             {sampledWorld(false), map[string]float64{"x": 1, "sigma2": 1}},
		"bayes: logit":               {sampledWorld(true), map[string]float64{"x": 1, "intercept": 0}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			covered := map[string]float64{}
			for n := range uint64(samples) {
				d, m := c.world(t, rand.New(rand.NewPCG(n, 1)))
				f := d.fit(t, m)
				for term, truth := range c.truth {
					e := f.Coefficient(slices.IndexFunc(f.Terms, func(other Term) bool { return other.Name == term }))
					covered[term] += indicator(e.Lower <= truth && truth <= e.Upper) / samples
				}
			}
			// This is three standard errors of the share.
			for term, share := range covered {
				if t.Logf("%s: %.1f%%", term, 100*share); math.Abs(share-0.95) > 0.033 {
					t.Errorf("the interval of %s covers the truth in %.1f%% of the samples", term, 100*share)
				}
			}
		})
	}
}

func selectedWorld(twoStep, clustered bool) world {
	return func(_ *testing.T, random *rand.Rand) (*table, Model) {
		var x, z, u, own float64
		d := sample("y x z s g", 600, func(i int) []float64 {
			// A cluster's two rows are the same one.
			if !clustered || i%2 == 0 {
				x, z, u, own = random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
			}
			return []float64{x + u + math.Sqrt(3)*own, x, z, indicator(x/2+z+u > 0), float64(i / 2)}
		})
		m := Heckman{Spec: d.spec("y x"), Selected: d.terms("s")[0], Selection: d.terms("x z"), TwoStep: twoStep}
		if clustered {
			m.Clusters = d.groupings("g")
		}
		return d, m
	}
}

func controlWorld(robust bool) world {
	return func(_ *testing.T, random *rand.Rand) (*table, Model) {
		d := sample("y x z1 z2", 500, func(int) []float64 {
			z1, z2, v := random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
			x := 0.6*z1 + 0.4*z2 + v
			return []float64{x + 0.7*v + random.NormFloat64()*(0.5+indicator(robust)*math.Abs(z1)), x, z1, z2}
		})
		m := TwoStage{Spec: d.spec("y"), Endogenous: d.terms("x"), Instruments: d.terms("z1 z2")}
		m.Robust = robust
		return d, ControlFunction{m}
	}
}

func quantileWorld(spec Spec) world {
	return func(_ *testing.T, random *rand.Rand) (*table, Model) {
		var sharedX, sharedError float64
		d := sample("y x g w", 1000, func(i int) []float64 {
			if i%5 == 0 || spec.Clusters == nil {
				sharedX, sharedError = random.NormFloat64(), random.NormFloat64()
			}
			x := sharedX + random.NormFloat64()/2
			return []float64{x + sharedError + random.ExpFloat64(), x, float64(i / 5), 1 + 4*random.Float64()}
		})
		m := QuantileRegression{Spec: spec, Share: 0.7}
		m.Outcome, m.Terms = d.terms("y")[0], d.terms("x")
		return d, m
	}
}

func dynamicWorld(twoStep bool) world {
	return func(_ *testing.T, random *rand.Rand) (*table, Model) {
		var y, own float64
		d := sample("y lag x id period used g", 2000, func(i int) []float64 {
			if i%5 == 0 {
				own, y = random.NormFloat64()/2, 2*random.NormFloat64()
			}
			lag, x := y, own+random.NormFloat64()
			y = 0.4*lag + x + own + random.NormFloat64()
			return []float64{y, lag, x, float64(i / 5), float64(i % 5), indicator(i%5 >= 2), float64(i / 10)}
		})
		m := Dynamic{Spec: d.spec("y lag x"), Lags: 1, Unit: d.groupings("id")[0], Period: d.terms("period")[0], Used: d.terms("used")[0], FirstLag: 2, TwoStep: twoStep}
		if twoStep {
			m.Clusters, m.By = d.groupings("g"), d.groupings("g")
		}
		return d, m
	}
}

func treatedWorld(_ *testing.T, random *rand.Rand) (*table, Model) {
	var x, treated float64
	d := sample("y x d after id", 1600, func(i int) []float64 {
		after := float64(i % 2)
		if after == 0 {
			x = 2*random.Float64() - 1
			treated = indicator(random.Float64() < Logistic.at(1.5*x).mean)
		}
		return []float64{after*(treated+3*x*x+x) + random.NormFloat64(), x, treated, after, float64(i / 2)}
	})
	after := d.terms("after")[0]
	return d, DoublyRobust{Spec: d.spec("y x"), Unit: d.groupings("id")[0], Period: after, Treated: d.terms("d")[0], After: after, Regress: true, Reweight: true}
}

func confoundedWorld(_ *testing.T, random *rand.Rand) (*table, Model) {
	d := sample("y d a b c e f g", 400, func(int) []float64 {
		row := make([]float64, 8)
		for j := range row {
			row[j] = random.Float64() - 0.5
		}
		row[1] = indicator(row[1] < 0.6*row[2]+0.3*row[3])
		row[0] = row[1] + 3*row[2] - row[4] + random.NormFloat64()
		return row
	})
	return d, PartiallingOut{Spec: d.spec("y a b c e f g"), Treatment: d.terms("d")[0], Folds: Folds{Count: 3}}
}

func mapWorld(rho float64) world {
	return func(t *testing.T, random *rand.Rand) (*table, Model) {
		d := sample("y x east north", 500, func(int) []float64 {
			x := 2 * random.NormFloat64()
			return []float64{random.NormFloat64() * (0.5 + math.Abs(x)/4), x, random.Float64(), random.Float64()}
		})
		w, err := Nearest(t.Context(), d.column("east"), d.column("north"), 4)
		for step, spill := range []float64{0.4, rho} {
			if err == nil {
				d.columns[0], err = w.Spread(t.Context(), spill, lessMultiple(d.columns[0], -float64(step), d.column("x")))
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		m := Spatial{Spec: d.spec("y x"), W: w, Lag: rho != 0, Error: true}
		m.Robust = true
		return d, m
	}
}

func ridgeWorld(_ *testing.T, random *rand.Rand) (*table, Model) {
	d := sample("y x z", 200, func(int) []float64 {
		x, z := 1+random.NormFloat64(), random.NormFloat64()
		return []float64{2 + x - z + random.NormFloat64(), x, z}
	})
	return d, BayesianRidge{Spec: d.spec("y x z"), Rounds: 300, Tolerance: 1e-3}
}

func sampledWorld(logit bool) world {
	return func(_ *testing.T, random *rand.Rand) (*table, Model) {
		d := sample("y x", 100, func(int) []float64 {
			x := random.NormFloat64()
			if logit {
				return []float64{indicator(random.Float64() < Logistic.at(x).mean), x}
			}
			return []float64{x + random.NormFloat64(), x}
		})
		m := chainsOf(d.spec("y x"), random.Uint64())
		m.Logit = logit
		return d, m
	}
}

func chainsOf(spec Spec, seed uint64) Sampled {
	return Sampled{
		Spec: spec, Priors: slices.Repeat([]Prior{UsualPrior}, len(spec.regressors())), Variance: UsualVariancePrior, Chains: 2, Draws: 300, BurnIn: 50, Thin: 1,
		Stream: func(chain int) func(int64) float64 {
			return func(draw int64) float64 {
				return (float64(splitMix64(seed+uint64(chain)<<40+uint64(draw))>>12) + 0.5) / (1 << 52)
			}
		},
	}
}
