package models_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// numbersOf gives the rows of all of an outcome's tables by their first cells. What is not a number is NaN.
func numbersOf(outcome result.Outcome) map[string][]float64 {
	rows := map[string][]float64{}
	for _, block := range outcome.Blocks {
		table, isTable := block.(*result.Table)
		for i := 0; isTable && i < len(table.Rows); i++ {
			var numbers []float64
			for _, cell := range table.Rows[i][1:] {
				if formatted, isFormatted := cell.(result.Formatted); isFormatted {
					cell = formatted.Value
				}
				number, isNumber := result.Float(cell)
				if !isNumber {
					number = math.NaN()
				}
				numbers = append(numbers, number)
			}
			rows[result.Text(table.Rows[i][0])] = numbers
		}
	}
	return rows
}

func termsOf(outcome result.Outcome) (terms []string) {
	for _, block := range outcome.Blocks {
		if table, isTable := block.(*result.Table); isTable && table.Columns[0].Name == "Term" {
			for _, row := range table.Rows {
				terms = append(terms, result.Text(row[0]))
			}
		}
	}
	return terms
}

// startsNear checks a row's first numbers to a relative tolerance, or an absolute one beside a zero.
func startsNear(t *testing.T, label string, got []float64, tolerance float64, want ...float64) {
	t.Helper()
	if len(got) < len(want) || len(want) == 0 {
		t.Fatalf("%s is %v, want %v", label, got, want)
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*math.Abs(want[i]) || math.Abs(want[i]) < 1e-13 && math.Abs(got[i]) < 1e-9) {
			t.Errorf("cell %d of %s is %.12g, want %.12g", i+1, label, got[i], want[i])
		}
	}
}

// The values are those of statsmodels, linearmodels and SciPy; reference.py writes them.
func TestCommandsAgreeWithOtherPrograms(t *testing.T) {
	folder, _ := filepath.Abs("../../stats/testdata")
	var cases []struct {
		Commands []string
		Rows     map[string][]float64
	}
	readJSON(t, filepath.Join(folder, "reference.json"), &cases)
	session := commandtest.New(t)
	session.Must(fmt.Sprintf(`use "%s/firms.csv"`, folder), "save firms.parquet")
	for _, mode := range commandtest.Modes() {
		for _, c := range cases {
			outcome := session.Must(append([]string{"use firms.parquet" + mode.Options}, c.Commands...)...)
			got, terms := numbersOf(outcome), termsOf(outcome)
			// A case may be about a model's statistics alone, but not about some of its terms.
			unchecked := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return c.Rows[term] != nil })
			if len(c.Rows) == 0 || 0 < len(unchecked) && len(unchecked) < len(terms) {
				t.Errorf("%q lacks reference values for %v", c.Commands, unchecked)
			}
			for label, want := range c.Rows {
				startsNear(t, fmt.Sprintf("%s after %q, %s,", label, c.Commands, mode.Name), got[label], 1e-6, want...)
			}
		}
	}
}

// TABDAT_NIST names a folder of NIST's linear regression sets: NAME.csv and NAME.certified.json.
func TestRegressKeepsSixDigitsOnNISTSets(t *testing.T) {
	folder := os.Getenv("TABDAT_NIST")
	if folder == "" {
		t.Skip("TABDAT_NIST is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.csv"))
	if len(paths) != 11 {
		t.Fatalf("found %d sets, want 11", len(paths))
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var certified struct {
				Parameters []struct {
					Name     string
					Estimate float64 `json:",string"`
					StdErr   float64 `json:"std_err,string"`
				}
			}
			readJSON(t, strings.TrimSuffix(path, "csv")+"certified.json", &certified)
			script, options := []string{fmt.Sprintf(`use "%s"`, path)}, ", noconstant"
			for _, p := range certified.Parameters {
				if power := p.Name[1:]; power == "0" {
					options = ""
				} else if !strings.Contains(path, "Longley") {
					script = append(script, fmt.Sprintf("generate x%s = x^%[1]s", power))
				}
			}
			last := certified.Parameters[len(certified.Parameters)-1].Name[1:]
			got := numbersOf(commandtest.New(t).Must(append(script, "regress y x1-x"+last+options)...))
			got["x0"] = got["intercept"]
			for _, p := range certified.Parameters {
				startsNear(t, p.Name, got["x"+p.Name[1:]], 1e-6, p.Estimate, p.StdErr)
			}
		})
	}
}
