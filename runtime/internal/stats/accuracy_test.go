package stats

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TABDAT_NIST names a folder of NIST's linear regression sets: NAME.csv and NAME.certified.json.
func TestNISTSetsKeepSixDigits(t *testing.T) {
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
			text, err := os.ReadFile(strings.TrimSuffix(path, "csv") + "certified.json")
			if err != nil {
				t.Fatal(err)
			}
			var certified struct {
				Parameters []struct {
					Name     string
					Estimate float64 `json:",string"`
					StdErr   float64 `json:"std_err,string"`
				}
				RootMSE float64 `json:"residual_sd,string"`
				R2      float64 `json:"r_squared,string"`
			}
			if err := json.Unmarshal(text, &certified); err != nil {
				t.Fatal(err)
			}
			d := readTable(t, path)
			if len(d.names) == 2 {
				addPowers(d, len(certified.Parameters)-1)
			}
			spec := d.spec(strings.Join(d.names, " "))
			spec.NoConstant = certified.Parameters[0].Name != "B0"
			reduced, err := FitReduced(t.Context(), Linear{Spec: spec}, &plainReducer{columns: d.columns})
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range []*Fit{d.fit(t, Linear{Spec: spec}), reduced} {
				worst := 0.0
				for j, p := range certified.Parameters {
					e := f.Coefficient(j)
					near(t, p.Name, e.Value, p.Estimate, 1e-6)
					near(t, p.Name+" standard error", e.StdErr, p.StdErr, 1e-6)
					worst = max(worst, math.Abs(e.Value/p.Estimate-1), math.Abs(e.StdErr-p.StdErr)/max(p.StdErr, 1e-300))
				}
				near(t, "root MSE", f.Squares.RootMSE, certified.RootMSE, 1e-6)
				near(t, "R2", f.Squares.R2, certified.R2, 1e-6)
				t.Logf("%.1f digits", -math.Log10(worst))
			}
		})
	}
}

func addPowers(d *table, degree int) {
	x := d.column("x")
	for power := 2; power <= degree; power++ {
		d.generate(fmt.Sprint("x", power), len(x), func(i int) float64 { return math.Pow(x[i], float64(power)) })
	}
}

func TestIllConditionedFitAgreesWithExactArithmetic(t *testing.T) {
	random, d := rand.New(rand.NewPCG(1, 2)), &table{}
	d.generate("y", 90, func(int) float64 { return random.NormFloat64() })
	d.generate("x", 90, func(int) float64 { return -3 - 6*random.Float64() })
	addPowers(d, 10)
	spec := d.spec(strings.Join(d.names, " "))
	spec.Robust = true
	f := d.fit(t, Linear{Spec: spec})
	ones := slices.Repeat([]float64{1}, 90)
	for j, want := range exactLeastSquares(slices.Concat([][]float64{ones}, d.columns[1:], d.columns[:1])) {
		near(t, f.Terms[j].Name, f.Coefficients[j], want, 1e-9)
	}
	// The same polynomials on a centred variable are well conditioned, and must test the same.
	centred := &table{names: d.names[:1:1], columns: d.columns[:1:1]}
	centred.generate("x", 90, func(i int) float64 { return d.column("x")[i]/3 + 2 })
	addPowers(centred, 10)
	near(t, "robust F", f.Overall.Statistic, centred.fit(t, Linear{Spec: spec}).Overall.Statistic, 1e-5)
}

// exactLeastSquares regresses the last column on the others, in rational numbers.
func exactLeastSquares(columns [][]float64) []float64 {
	k := len(columns) - 1
	m := make([][]big.Rat, k)
	var a, b big.Rat
	for i := range m {
		m[i] = make([]big.Rat, k+1)
		for j := range m[i] {
			for row := range columns[i] {
				m[i][j].Add(&m[i][j], a.Mul(a.SetFloat64(columns[i][row]), b.SetFloat64(columns[j][row])))
			}
		}
	}
	for pivot := range k {
		for i := range k {
			a.Quo(&m[i][pivot], &m[pivot][pivot])
			for j := pivot; j <= k && i != pivot; j++ {
				m[i][j].Sub(&m[i][j], b.Mul(&a, &m[pivot][j]))
			}
		}
	}
	coefficients := make([]float64, k)
	for i := range k {
		coefficients[i], _ = a.Quo(&m[i][k], &m[i][i]).Float64()
	}
	return coefficients
}

func omittedNames(f *Fit) string {
	var names []string
	for j, term := range f.Terms {
		if f.Omitted[j] {
			names = append(names, term.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestCollinearTermsAreOmittedAtAnySize(t *testing.T) {
	for _, rows := range []int{30, 1_000_000} {
		random, d := rand.New(rand.NewPCG(3, 4)), &table{}
		d.generate("y", rows, func(int) float64 { return random.NormFloat64() })
		a := d.generate("a", rows, func(int) float64 { return 1e7 + random.NormFloat64() })
		b := d.generate("b", rows, func(int) float64 { return 1e7 + random.NormFloat64() })
		d.generate("gap", rows, func(i int) float64 { return (a[i] - b[i]) / 3 })
		d.generate("tenth", rows, func(int) float64 { return 0.1 })
		d.generate("zero", rows, func(int) float64 { return 0 })
		d.generate("tiny", rows, func(int) float64 { return 1e-30 * random.NormFloat64() })
		d.generate("g", rows, func(i int) float64 { return float64(i % 3) })
		d.generate("h", rows, func(i int) float64 { return float64(i % 5) })
		d.generate("byG", rows, func(i int) float64 { return 0.1 * float64(i%3-1) })
		d.generate("byBoth", rows, func(i int) float64 { return 0.1*float64(i%3) + 0.7*float64(i%5) })
		f := d.fit(t, Linear{Spec: d.spec("y a b gap tenth zero g=0 g=1 g=2 tiny")})
		if got := omittedNames(f); got != "gap tenth zero g=2" {
			t.Errorf("%d rows: omitted %q", rows, got)
		}
		near(t, "tiny", f.Coefficient(9).StdErr, d.fit(t, Linear{Spec: d.spec("y a b g=0 g=1 tiny")}).Coefficient(5).StdErr, 1e-7)
		for ways, want := range map[string]string{"g": "byG tenth", "g h": "byG byBoth tenth"} {
			f = d.fit(t, Linear{Spec: d.spec("y byG byBoth tenth a tiny"), Absorb: d.groupings(ways)})
			if got := omittedNames(f); got != want {
				t.Errorf("%d rows, absorbing %s: omitted %q", rows, ways, got)
			}
		}
	}
}

func TestSinglePrecisionSharesAreCollinear(t *testing.T) {
	random, d := rand.New(rand.NewPCG(5, 6)), &table{}
	y := d.generate("y", 200, func(int) float64 { return random.Float64() })
	share := d.generate("exact", len(y), func(int) float64 { return random.Float64() })
	d.generate("a", len(y), func(i int) float64 { return float64(float32(share[i])) })
	d.generate("b", len(y), func(i int) float64 { return float64(float32(1 - share[i])) })
	spec := d.spec("y a b")
	spec.Terms[0].Single, spec.Terms[1].Single = true, true
	if got := omittedNames(d.fit(t, Linear{Spec: spec})); got != "b" {
		t.Errorf("omitted %q", got)
	}
}

// A chain of firms, each sharing one worker with the next, is the hardest case for iteration.
func TestBarelyConnectedEffectsMatchIndicators(t *testing.T) {
	const firms, rows = 60, 600
	random, d := rand.New(rand.NewPCG(7, 8)), &table{}
	worker := d.generate("worker", rows, func(i int) float64 { return float64(i / 10) })
	d.generate("firm", rows, func(i int) float64 {
		if i%10 == 9 && i/10 != 30 {
			return float64(i/10 + 1)
		}
		return float64(i / 10)
	})
	x := d.generate("x", rows, func(i int) float64 { return worker[i] + random.NormFloat64() })
	d.generate("y", rows, func(i int) float64 { return x[i] + worker[i]*worker[i] + random.NormFloat64() })
	names := "y x"
	for level := range firms + 1 {
		names += fmt.Sprintf(" worker=%d firm=%d", level, level)
	}
	want, got := d.fit(t, Linear{Spec: d.spec(names)}), d.fit(t, Linear{Spec: d.spec("y x"), Absorb: d.groupings("worker firm")})
	near(t, "degrees of freedom", got.DF, want.DF, 0)
	near(t, "x", got.Coefficients[1], want.Coefficients[1], 1e-10)
	near(t, "standard error", got.Coefficient(1).StdErr, want.Coefficient(1).StdErr, 1e-10)
	squares := 0.0
	for i, y := range d.column("y") {
		effects := got.Absorbed.Ways[0].Effects[int(worker[i])] + got.Absorbed.Ways[1].Effects[int(d.column("firm")[i])]
		squares += squared(y - got.Coefficients[0] - got.Coefficients[1]*x[i] - effects)
	}
	near(t, "residuals from the effects", math.Sqrt(squares/got.DF), want.Squares.RootMSE, 1e-9)
}
