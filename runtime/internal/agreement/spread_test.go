package agreement

import (
	"fmt"
	"math"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// What measures spread must be the same, to seven digits, when all values move far from zero.
func TestSpreadsDoNotDependOnTheDistanceFromZero(t *testing.T) {
	s := commandtest.New(t)
	const steps = "(i % 9) * (i % 4)"
	for _, c := range []struct{ step, far string }{
		{steps, "1e15::double + step"}, {steps, "-1700000000000000000 + step"}, {steps, "100000000000000000000000::decimal(38,2) + step"},
		{steps, "(1e7 + step)::float"}, {steps, "1e6::double + step"}, {"i / 1024", "1.7e12::double + step"},
	} {
		s.Must(fmt.Sprintf("sql select step::double as near, %s as far, i %% 5 + step as y, i %% 2 as g, 1 + i %% 7 as w from (select i, %s as step from range(30000) t(i)) into t", c.far, c.step),
			"save t.parquet, replace")
		for _, typed := range []string{
			"tabstat x, stats(sd variance skewness kurtosis)", "tabstat x, stats(sd skewness) by(g)", "tabstat x [weight=w], stats(sd kurtosis) by(g)",
			"summarize x [weight=w]\ngenerate v = r(Var)\nlist v in 1", "correlate x y", "by g: correlate x y, pairwise",
			"tabulate g, values(x) stat(sd)", "generate z = sd(x)\nlist z in 1", "by g: generate z = sd(x)\nlist z in 1/2", "collapse (sd) x, by(g)\nlist",
		} {
			want := s.Rows("use t.parquet", "rename near x", typed)
			for _, mode := range commandtest.Modes() {
				if got := s.Rows("use t.parquet"+mode.Options, "rename far x", typed); !agreeTo(1e-7, got, want) {
					t.Errorf("%q of %s in %s mode is %v, not %v", typed, c.far, mode.Name, got, want)
				}
			}
		}
	}
}

func agreeTo(tolerance float64, got, want [][]result.Value) bool {
	for i := range want {
		for j, cell := range want[i] {
			if x, isReal := cell.(float64); isReal && !fits(got[i][j], near{x, tolerance * max(1, math.Abs(x))}) || !isReal && got[i][j] != cell {
				return false
			}
		}
	}
	return len(got) == len(want) && len(want) > 0
}

// The values are 0 to 8, a thousand times each, which have a mean of 4 and squares of 60,000 about it.
func TestStatisticsOfValuesFarFromZero(t *testing.T) {
	s := commandtest.New(t)
	s.Must("sql select 1e15::double + i % 9 as x, 1700000000000000000 + i % 9 as id, i < 4500 as first from range(9000) t(i) into t", "save far.parquet")
	sd := math.Sqrt(60_000.0 / 8999)
	for _, mode := range commandtest.Modes() {
		for typed, want := range map[string]float64{
			"summarize x\ngenerate v = r(sd)": sd, "generate v = mean(x) - 1e15": 4, "ttest x == 1000000000000003\ngenerate v = r(t)": math.Sqrt(9000) / sd,
		} {
			if got := s.Rows("use far.parquet"+mode.Options, typed, "list v in 1")[0][0]; !fits(got, near{want, 1e-9 * want}) {
				t.Errorf("%q in %s mode gives %v, not %v", typed, mode.Name, got, want)
			}
		}
		far := s.Rows("use far.parquet"+mode.Options, "table1 id, by(first)")
		if cell := far[1][2].(result.MeanSD); fmt.Sprintf("%.1f", cell.SD) != fmt.Sprintf("%.1f", sd) || !fits(cell.OverallSD, near{sd, 1e-9 * sd}) {
			t.Errorf("table1 in %s mode gives %v", mode.Name, far)
		}
	}
}

func TestWeightedPercentilesDoNotDependOnTheScale(t *testing.T) {
	s := commandtest.New(t)
	for _, rows := range []int{10, 100_000} {
		for _, weight := range []string{"1", "0.1::double", "0.1", "0.1::float", "1 / 3", "1e-9::double", "123456.789::double"} {
			s.Must(fmt.Sprintf("sql select i as x, %s as w from range(1, %d + 1) t(i) into t", weight, rows))
			n := float64(rows)
			if got, want := s.Rows("tabstat x [weight=w], stats(p30 p50 p90)"), [][]result.Value{{"x", 0.3*n + 0.5, 0.5*n + 0.5, 0.9*n + 0.5}}; !agreeTo(1e-12, got, want) {
				t.Errorf("weights of %s give %v, not %v", weight, got, want)
			}
		}
	}
}
