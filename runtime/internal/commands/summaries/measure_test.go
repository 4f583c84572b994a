package summaries_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const allStatistics = "count sum mean sd variance min max median p1 p10 p25 p99 iqr skewness kurtosis"

// expected gives allStatistics from their definitions, with NaN where one has no value.
func expected(x []float64) []float64 {
	if len(x) == 0 {
		return append([]float64{0}, slices.Repeat([]float64{math.NaN()}, 14)...)
	}
	slices.Sort(x)
	percentile := func(percent int) float64 {
		below := len(x) * percent / 100
		if len(x)*percent%100 == 0 {
			return (x[below-1] + x[below]) / 2
		}
		return x[below]
	}
	m2, skewness, kurtosis := stat.Moment(2, x, nil), math.NaN(), math.NaN()
	if x[0] != x[len(x)-1] {
		skewness, kurtosis = stat.Moment(3, x, nil)/math.Pow(m2, 1.5), stat.Moment(4, x, nil)/(m2*m2)
	}
	return []float64{
		float64(len(x)), floats.Sum(x), stat.Mean(x, nil), stat.StdDev(x, nil), stat.Variance(x, nil), x[0], x[len(x)-1],
		percentile(50), percentile(1), percentile(10), percentile(25), percentile(99), percentile(75) - percentile(25), skewness, kurtosis,
	}
}

func TestStatisticsAreThoseOfTheRepeatedRows(t *testing.T) {
	session := commandtest.New(t)
	rapid.Check(t, func(t *rapid.T) {
		// A large offset would ruin a variance made from sums of squares.
		offset := rapid.SampledFrom([]float64{0, 1e6}).Draw(t, "offset")
		kind := rapid.SampledFrom([]string{"bigint", "double", "decimal(12, 2)"}).Draw(t, "type")
		tuples := []string{"(0, null, 1)", "(1, null, 1)"}
		var plain, repeated [2][]float64
		for range rapid.IntRange(0, 25).Draw(t, "rows") {
			group, x, weight := rapid.IntRange(0, 1).Draw(t, "g"), offset+float64(rapid.IntRange(-9, 9).Draw(t, "x")), rapid.IntRange(0, 4).Draw(t, "w")
			tuples = append(tuples, fmt.Sprintf("(%d, %.0f, %d)", group, x, weight))
			plain[group], repeated[group] = append(plain[group], x), append(repeated[group], slices.Repeat([]float64{x}, weight)...)
		}
		session.Must(fmt.Sprintf("sql select g, x::%s as x, w from (values %s) t(g, x, w) into t", kind, strings.Join(tuples, ", ")))
		for weight, values := range map[string][2][]float64{"": plain, "[weight=w]": repeated} {
			for group, row := range session.Rows("tabstat x " + weight + ", by(g) stats(" + allStatistics + ")") {
				for i, want := range expected(values[group]) {
					got, present := result.Float(row[2+i])
					if present == math.IsNaN(want) || math.Abs(got-want) > 1e-7*max(1, math.Abs(want)) {
						t.Fatalf("%s %s of %v is %v, want %v", strings.Fields(allStatistics)[i], weight, values[group], row[2+i], want)
					}
				}
			}
		}
	})
}

func TestNonFiniteValuesGiveMissingStatistics(t *testing.T) {
	session := commandtest.New(t)
	for _, odd := range []string{"inf", "-inf", "nan", "1e308"} {
		session.Must("sql from (values (1.0::double, 1), ('"+odd+"', 2), ('"+odd+"', 1), (3, 1)) t(x, w) into t", "save odd.parquet, replace")
		for _, mode := range commandtest.Modes() {
			for _, command := range []string{"summarize x", "summarize x, detail", "summarize x [weight=w], detail"} {
				if row := session.Rows("use odd.parquet"+mode.Options, command)[0]; row[3] != nil || odd != "1e308" && row[2] != nil {
					t.Errorf("%s with %s in %s gives %v", command, odd, mode.Name, row)
				}
			}
			if row := session.Rows("correlate x w")[0]; row[2] != nil {
				t.Errorf("correlate with %s in %s gives %v", odd, mode.Name, row)
			}
		}
	}
}

func TestCuttingATabulationChangesNoTotal(t *testing.T) {
	session := commandtest.New(t)
	session.Must("sql select i // 2 as id, i % 4 as side from range(200000) t(i) into t", "set max_rows 3")
	table := session.Must("tabulate id side, col").Blocks[0].(*result.Table)
	if want := []result.Value{int64(0), int64(1), 0.002}; len(table.Rows) != 3 || !slices.Equal(table.Rows[0][:3], want) || table.Totals[0][1] != int64(50000) {
		t.Errorf("rows %v, totals %v", table.Rows, table.Totals)
	}
	if want := "99,997 more categories not shown"; !strings.HasPrefix(table.Notes[0], want) {
		t.Errorf("notes %q lack %q", table.Notes, want)
	}
	for _, command := range []string{"tabulate side id", "reshape wide side, i(copy) j(id)", "table1 side, by(id)"} {
		if failure := session.Fails("use t", "generate copy = id", command); failure.Type != "LimitExceeded" {
			t.Errorf("%s: %v", command, failure)
		}
	}
}

// Tenths add up with errors that grow with the rows and differ between engines.
func TestRoundingDoesNotDecideWhetherAShareIsMet(t *testing.T) {
	session := commandtest.New(t)
	session.Must("sql select i * 7919 % 200000 as x, (1 + x % 2) * 0.1::double as w from range(200000) t(i) into t", "save tenths.parquet")
	want := []result.Value{"x", 19999.5, 99999.5, 197999.5}
	for _, mode := range commandtest.Modes() {
		if row := session.Rows("use tenths.parquet"+mode.Options, "tabstat x [pweight=w], stats(p10 p50 p99)")[0]; !slices.Equal(row, want) {
			t.Errorf("%s gives %v, want %v", mode.Name, row, want)
		}
	}
}
