package stats

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The commands' tests check every row of reference.json. This checks the coefficients and
// standard errors, so that a fault in the numerics shows here.
func TestEstimatorsAgreeWithOtherPrograms(t *testing.T) {
	text, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Commands []string
		Rows     map[string][]float64
	}
	if err := json.Unmarshal(text, &cases); err != nil {
		t.Fatal(err)
	}
	reference := map[string]map[string][]float64{}
	for _, c := range cases {
		key := strings.ReplaceAll(c.Commands[len(c.Commands)-1], ",", "")
		if reference[key] == nil {
			reference[key] = c.Rows
		}
	}
	d := readTable(t, "testdata/firms.csv")
	floats.AddConst(-2000, d.column("year")) // Codes count from 0.
	for _, option := range []string{"", " robust", " cluster(state)"} {
		for command, model := range referenceModels(d, option) {
			t.Run(command+option, func(t *testing.T) {
				f, rows := d.fit(t, model), reference[command+option]
				if len(f.Terms) < 3 {
					t.Fatalf("the terms are %v", f.Terms)
				}
				for j, term := range f.Terms {
					got, want := f.Coefficient(j), rows[term.Name]
					if len(want) < 2 {
						t.Fatalf("%s has no reference values", term.Name)
					}
					near(t, term.Name, got.Value, want[0], 1e-6)
					near(t, "the standard error of "+term.Name, got.StdErr, want[1], 1e-6)
				}
			})
		}
	}
}

func referenceModels(d *table, option string) map[string]Model {
	spec := func(outcome string) Spec {
		s := d.spec(outcome + " x1 x2")
		s.Robust = option == " robust"
		if option == " cluster(state)" {
			s.Clusters = d.groupings("state")
		}
		return s
	}
	weighted, firm := spec("y"), d.groupings("firm")[0]
	weighted.Weight = d.weight("w", Analytic)
	models := map[string]Model{
		"regress y x1 x2":        Linear{Spec: spec("y")},
		"regress y x1 x2 wls(w)": Linear{Spec: weighted},
		"logit yes x1 x2":        Likelihood{Spec: spec("yes"), Family: Binary{Logistic}},
		"probit yes x1 x2":       Likelihood{Spec: spec("yes"), Family: Binary{Normal}},
		"poisson visits x1 x2":   Likelihood{Spec: spec("visits"), Family: Poisson{}},
		"nbreg visits x1 x2":     Likelihood{Spec: spec("visits"), Family: NegativeBinomial{}},
		"nbreg sales x1 x2":      Likelihood{Spec: spec("sales"), Family: NegativeBinomial{}},
		"xtreg y x1 x2 fe":       Panel{Spec: spec("y"), Unit: firm},
		"xtreg y x1 x2 re":       Panel{Spec: spec("y"), Unit: firm, Random: true},

		"ivregress 2sls y x1 x2 endog(d1 d2) iv(z1 z2 z3)": TwoStage{Spec: spec("y"), Endogenous: d.terms("d1 d2"), Instruments: d.terms("z1 z2 z3")},
	}
	for _, ways := range []string{"firm", "firm year", "firm year kind", "firm year age"} {
		command := "regress y x1 x2 absorb(" + ways + ")"
		models[command] = Linear{Spec: spec("y"), Absorb: d.groupings(ways)}
		models[command+" wls(w)"] = Linear{Spec: weighted, Absorb: d.groupings(ways)}
	}
	return models
}

// The likelihood of these rows has a lower maximum at α = 0, where x1 is 1.90. The values are statsmodels'.
func TestNegativeBinomialFindsTheHigherMaximum(t *testing.T) {
	d := readTable(t, "testdata/two_maxima.csv")
	f := d.fit(t, Likelihood{Spec: d.spec("y x1 x2"), Family: NegativeBinomial{}})
	near(t, "x1", f.Coefficient(1).Value, 1.126329, 1e-5)
	near(t, "alpha", f.Details.(Overdispersion).Alpha, 1.426073, 1e-5)
}
