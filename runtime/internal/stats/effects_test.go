package stats

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// market describes a panel of workers, who move between firms that stand in rows.
type market struct {
	workers, firms, years int
	// A worker moves in a year with this chance, by at most reach firms, and never off an island of so many firms.
	moving        float64
	reach, island int
}

// panel has a tenth of its rows missing, and the rest in no order. Its age is year less
// cohort, its zone is a group of firms, and its weights w span six orders of magnitude.
func (m market) panel() *table {
	random := rand.New(rand.NewPCG(11, 12))
	var rows [][3]int
	for worker := range m.workers {
		firm := worker % m.firms
		for year := range m.years {
			if shore := firm / m.island * m.island; random.Float64() < m.moving {
				firm = min(max(firm+random.IntN(2*m.reach+1)-m.reach, shore), shore+m.island-1)
			}
			if random.IntN(10) > 0 {
				rows = append(rows, [3]int{worker, firm, year})
			}
		}
	}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	d, n := &table{}, len(rows)
	worker := d.generate("worker", n, func(i int) float64 { return float64(rows[i][0]) })
	firm := d.generate("firm", n, func(i int) float64 { return float64(rows[i][1]) })
	year := d.generate("year", n, func(i int) float64 { return float64(rows[i][2]) })
	d.generate("age", n, func(i int) float64 { return float64(rows[i][2] + rows[i][0]%4) })
	d.generate("zone", n, func(i int) float64 { return float64(rows[i][1] / 7) })
	d.generate("task", n, func(int) float64 { return float64(random.IntN(40)) })
	d.generate("w", n, func(int) float64 { return math.Pow(10, 6*random.Float64()) })
	x := d.generate("x", n, func(i int) float64 { return firm[i]/10 + math.Sin(worker[i]) + random.NormFloat64() })
	d.generate("explained", n, func(i int) float64 { return math.Sqrt(firm[i]) + math.Cos(worker[i]) })
	d.generate("y", n, func(i int) float64 { return x[i] + firm[i] + year[i] + math.Cos(worker[i]) + random.NormFloat64() })
	return d
}

func (d *table) indicators(ways string) (names string) {
	for way := range strings.FieldsSeq(ways) {
		for level := range int(floats.Max(d.column(way))) + 1 {
			names += fmt.Sprintf(" %s=%d", way, level)
		}
	}
	return names
}

// residuals takes from y all that an absorbed fit on x gives for each row.
func (d *table) residuals(f *Fit) []float64 {
	residuals := slices.Clone(d.column("y"))
	for i, x := range d.column("x") {
		residuals[i] -= f.Coefficients[0] + f.Coefficients[1]*x
		for _, way := range f.Absorbed.Ways {
			residuals[i] -= way.Effects[int(d.columns[way.Variable][i])]
		}
	}
	return residuals
}

func TestAbsorbedEffectsMatchIndicators(t *testing.T) {
	const two, three, four, redundant = "firm worker", "year worker firm", "task firm year worker", "age zone worker year firm"
	for name, c := range map[string]struct {
		market
		plain, weighted string
	}{
		"chain":    {market{workers: 270, firms: 270, years: 5, moving: 0.5, reach: 1, island: 270}, four, two},
		"islands":  {market{workers: 290, firms: 270, years: 4, moving: 0.1, reach: 3, island: 9}, three, redundant},
		"restless": {market{workers: 270, firms: 260, years: 9, moving: 1, reach: 6, island: 130}, two, four},
		"few":      {market{workers: 100, firms: 20, years: 5, moving: 0.2, reach: 1, island: 10}, redundant, three},
		"still":    {market{workers: 60, firms: 20, years: 4, island: 20}, two, redundant},
	} {
		d := c.panel()
		for _, ways := range []string{c.plain, c.weighted} {
			t.Run(name+"/"+ways, func(t *testing.T) {
				absorbed := Linear{Spec: d.spec("y x explained"), Absorb: d.groupings(ways)}
				dummies := Linear{Spec: d.spec("y x" + d.indicators(ways))}
				if ways == c.weighted {
					absorbed.Weight, dummies.Weight = d.weight("w", Analytic), d.weight("w", Analytic)
				} else {
					absorbed.Robust, dummies.Robust = true, true
				}
				got, want := d.fit(t, absorbed), d.fit(t, dummies)
				if omitted := omittedNames(got); omitted != "explained" {
					t.Errorf("omitted %q", omitted)
				}
				near(t, "degrees of freedom", got.DF, want.DF, 0)
				near(t, "x", got.Coefficients[1], want.Coefficients[1], 1e-9)
				near(t, "standard error", got.Coefficient(1).StdErr, want.Coefficient(1).StdErr, 1e-9)
				column := make([]float64, len(d.column("y")))
				gaps := floats.SubTo(make([]float64, len(column)), d.residuals(got), d.column("y"))
				for j, term := range want.Terms {
					term.evaluate(column, d.columns)
					floats.AddScaled(gaps, want.Coefficients[j], column)
				}
				if worst := floats.Norm(gaps, math.Inf(1)); !(worst < 1e-6) {
					t.Errorf("a fitted value is off by %g", worst)
				}
			})
		}
	}
}

// longChain would take thousands of steps if they were scaled by the diagonal alone.
var longChain = market{workers: 20_000, firms: 4000, years: 6, moving: 0.3, reach: 2, island: 4000}

func (d *table) equations(t *testing.T, ways string) *effectEquations {
	t.Helper()
	terms := append([]Term{{}}, d.terms("x y")...)
	e, err := sumEffectEquations(t.Context(), frame{source: d.scan, terms: terms}, Linear{Absorb: d.groupings(ways)})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestLongChainsTakeFewStepsOrSaySo(t *testing.T) {
	restless := market{workers: 5000, firms: 4000, years: 12, moving: 1, reach: 5, island: 4000}
	for _, m := range []market{longChain, restless} {
		e := m.panel().equations(t, "year firm worker")
		if _, err := e.solveEffects(t.Context(), 100); err != nil {
			t.Error(err)
		}
		_, err := e.solveEffects(t.Context(), 3)
		wantProblem(t, err, NoConvergence, "the absorbed effects did not converge in 3 steps")
	}
}

// Least squares leaves residuals that add up to zero in every level, which needs no indicators to check.
func TestResidualsOfALongChainBalanceInEveryLevel(t *testing.T) {
	d := longChain.panel()
	for _, ways := range []string{"worker firm year", "zone age year firm worker"} {
		f := d.fit(t, Linear{Spec: d.spec("y x"), Absorb: d.groupings(ways)})
		residuals := d.residuals(f)
		for _, way := range f.Absorbed.Ways {
			totals := make([]float64, len(way.Effects))
			for i, level := range d.columns[way.Variable] {
				totals[int(level)] += residuals[i]
			}
			if worst := floats.Norm(totals, math.Inf(1)); !(worst < 1e-6) {
				t.Errorf("absorbing %s, the residuals of a %s add up to %g", ways, way.Name, worst)
			}
		}
	}
}

func TestWaysShareAConnectedSetEvenly(t *testing.T) {
	d := market{workers: 200, firms: 40, years: 5, moving: 0.5, reach: 3, island: 10}.panel()
	f := d.fit(t, Linear{Spec: d.spec("y x"), Absorb: d.groupings("worker firm")})
	var totals [4][2]float64
	for i, firm := range d.column("firm") {
		for side, way := range f.Absorbed.Ways {
			totals[int(firm)/10][side] += way.Effects[int(d.columns[way.Variable][i])]
		}
	}
	for island, total := range totals {
		near(t, fmt.Sprint("workers of island ", island), total[0], total[1], 1e-9)
	}
}

func TestThreadsAndChunksChangeNoDigitOfEffects(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	d := longChain.panel()
	m := Linear{Spec: d.spec("y x"), Absorb: d.groupings("worker firm year")}
	m.Clusters = d.groupings("zone")
	want := d.fit(t, m)
	runtime.GOMAXPROCS(5)
	d.chunk = 777
	got := d.fit(t, m)
	if got.Coefficient(1) != want.Coefficient(1) || !slices.Equal(d.residuals(got), d.residuals(want)) {
		t.Errorf("got %v, want %v and the same residuals", got.Coefficient(1), want.Coefficient(1))
	}
}

// Repeated rows are too many to hold or to sort at once, and leave the coefficients as they were.
func TestShortPanelsAreReadOnceAndLongOnesAreStreamed(t *testing.T) {
	short := market{workers: 400, firms: 300, years: 6, moving: 0.3, reach: 5, island: 100}.panel()
	// Until late in the rows there are more firms than workers, so the tables must be turned.
	order := interval(0, len(short.columns[0]))
	slices.SortFunc(order, func(a, b int) int { return int(short.column("worker")[a] - short.column("worker")[b]) })
	long := &table{names: short.names}
	for _, column := range short.columns {
		long.columns = append(long.columns, nil)
		for _, row := range order {
			last := &long.columns[len(long.columns)-1]
			*last = append(*last, slices.Repeat(column[row:row+1], 100)...)
		}
	}
	for _, weight := range []*Weight{nil, short.weight("w", Analytic)} {
		m := Linear{Spec: short.spec("y x"), Absorb: short.groupings("firm year worker")}
		m.Weight = weight
		short.passes, long.passes = 0, 0
		want, got := short.fit(t, m), long.fit(t, m)
		near(t, "x", got.Coefficients[1], want.Coefficients[1], 1e-10)
		near(t, "parameters", float64(got.Parameters), float64(want.Parameters), 0)
		if short.passes != 1 || long.passes < 2 {
			t.Errorf("took %d and %d passes", short.passes, long.passes)
		}
	}
}

func TestCancellingStopsTheSolver(t *testing.T) {
	e := longChain.panel().equations(t, "worker firm year")
	solver, err := newEffectSolver(t.Context(), e.reduce([]int{0, 1, 2}), maxEffectSteps)
	if err != nil {
		t.Fatal(err)
	}
	g, err := solver.graph(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, factorizing := g.factorize(ctx)
	_, forming := newComplement(ctx, solver.reduction)
	for step, err := range map[string]error{"forming": forming, "factorizing": factorizing, "solving": solver.solve(ctx, e.targets(1), 0, e.squares[1])} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", step, err)
		}
	}
}
