package models_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// withReferenceData starts a session beside a copy of the files that R made.
func withReferenceData(t *testing.T) commandtest.Session {
	folder, _ := filepath.Abs("../testdata/r")
	s := commandtest.New(t)
	if err := os.CopyFS(".", os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	s.Must("use firms.csv", "xtset firm year", "generate t = exp(y / 3)", "generate n = floor(t) * hired")
	return s
}

// estimators have @ where their clauses go.
var estimators = []string{
	"qreg y x i.kind@,", "tobit y x i.kind@, ll(0)", "heckman y x i.kind@, select(hired = x z)", "heckman y x@, select(hired = x z) twostep", "zip n x@, inflate(i.kind)",
	"streg t x@, failure(hired) dist(weibull)", "nl y = a + b * x@, params(a b) start(0 0)", "ivregress gmm y (x = z size)@,", "cfregress y (x = z size)@,",
	"xtlogit hired x@, fe", "drdid y x@, treat(aided) post(late)", "cvlasso linear y x z i.kind@, seed(1)", "postlasso linear y x z@, alpha(0.1)",
	"dml linear y x z@, treat(hired)", "bayes linear y x z@,",
}

func TestEachEstimatorUnderByIsItselfUnderIf(t *testing.T) {
	s := withReferenceData(t)
	s.Must("generate half = firm > 60")
	for _, command := range estimators {
		var second [][]result.Value
		for _, row := range s.Rows("by half: " + strings.Replace(command, "@", "", 1)) {
			if row[0] == true {
				second = append(second, row[1:])
			}
		}
		same(t, command, second, s.Rows(strings.Replace(command, "@", " if half", 1)))
	}
}

func TestEachEstimatorServesWhatFollowsAModel(t *testing.T) {
	s := withReferenceData(t)
	others := []string{"xtabond y x,", "bayes, seed(1): regress y x,", "bayes, seed(1): logit hired x,", "spregress y x, coord(z size)"}
	for n, command := range slices.Concat(estimators, others) {
		command = strings.Replace(command, "@", "", 1)
		first := s.Rows(command)[0]
		s.Must(fmt.Sprint("estimates store m", n), "coefplot, nodraw", "predict a, xb", "predict b, residuals", "predict c")
		same(t, command+": rows without a prediction", s.Rows("count if e(sample) & hired == 1 & a + b + c == null")[0][0], int64(0))
		s.Must("count if e(sample)", "assert r(N) == e(N)", fmt.Sprintf("lincom 2 * `%s`", first[0]), fmt.Sprintf("assert abs(r(estimate) - 2 * _b[%s]) < 1e-12", first[0]))
		// These two estimate one effect, and have no margins.
		if !strings.HasPrefix(command, "dml") && !strings.HasPrefix(command, "drdid") {
			s.Must("margins, dydx(x) at(x=(0 1)) predict(xb)", "marginsplot, nodraw")
		}
		s.Must("drop a b c")
	}
	s.Must("estimates table, stats(N ymean ll) saving(all.docx)", "bundle all.zip")
}

func TestABundleTakesAShapefileWithItsTable(t *testing.T) {
	s := withReferenceData(t)
	s.Must("use places.csv", "spregress y x, weights(places.shp) id(fips)", "predict mean", "bundle map.zip")
	packed, _ := os.ReadFile("map.zip")
	for _, name := range []string{"places.shp", "places.dbf"} {
		if !strings.Contains(string(packed), name) {
			t.Errorf("the package lacks %s", name)
		}
	}
}

func TestPlacesMustMatchTheirFile(t *testing.T) {
	s := withReferenceData(t)
	for _, c := range [][3]string{
		{"replace fips = 7 in 1", "weights(places.gal) id(fips)", "places.gal has no place whose id is 7"},
		{"replace fips = fips[2] in 1", "weights(places.gal) id(fips)", "each row must be a place of its own"},
		{"generate code = string(fips)", "weights(places.gal) id(code)", "places.gal has no place whose id is 1"},
		{"rename fips code", "weights(places.shp) id(code)", "it has no field code"},
	} {
		if failure := s.Fails("use places.csv", c[0], "spregress y z, "+c[1]); !strings.Contains(failure.Message, c[2]) {
			t.Errorf("%s: %s", c[0], failure.Message)
		}
	}
	same(t, "ids as text", s.Rows("use places.csv", `generate code = concat("0", string(fips))`, "spregress y z, weights(places.gal) id(code)"), s.Rows("spregress y z, weights(places.gal) id(fips)"))
}

func TestEstimatorsThatHoldTheirRowsRefuseTooMany(t *testing.T) {
	s := commandtest.New(t)
	s.Must("set obs 30000000", "generate x = _n", "generate y = mod(_n, 2)")
	for _, command := range []string{"qreg y x", "bayes: logit y x", "lowess y x, gen(s)", "spregress y x, coord(x y)", "lowess y x in 1/200000, gen(s)"} {
		same(t, command, s.Fails(command).Type, "LimitExceeded")
	}
}
