package charts_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// observation is a row of the tests' data. An empty group is missing, and so is a y of NaN.
type observation struct {
	group        string
	kind, tenths int
	x, y         float64
}

// observations has too many rows to draw one by one, and more kinds than an axis lists.
func observations() []observation {
	random := rand.New(rand.NewPCG(7, 9))
	all := make([]observation, 20_000)
	for i := range all {
		o := observation{group: []string{"b", "a", "c", "a", ""}[random.IntN(5)], kind: random.IntN(1 + random.IntN(300)), tenths: random.IntN(31), x: 100 * random.Float64()}
		if o.y = o.x/20 + math.Exp(random.NormFloat64())*float64(1+o.kind%3); random.IntN(20) == 0 {
			o.y = math.NaN()
		}
		all[i] = o
	}
	return all
}

func complete() []observation {
	return slices.DeleteFunc(observations(), func(o observation) bool { return o.group == "" || math.IsNaN(o.y) })
}

// inEachMode checks a command's chart in all three modes, none of which it may change, but that Polars takes no logarithms.
func inEachMode(t *testing.T, command string, check func(*testing.T, *result.Chart)) {
	t.Helper()
	session := commandtest.New(t)
	var text strings.Builder
	text.WriteString("group,kind,tenths,x,y\n")
	for _, o := range observations() {
		fmt.Fprintf(&text, "%s,%d,%.1f,%v,%s\n", o.group, o.kind, float64(o.tenths)/10, o.x, strings.TrimPrefix(fmt.Sprint(o.y), "NaN"))
	}
	if err := os.WriteFile("data.csv", []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	session.Must("use data.csv", "save data.parquet")
	for _, mode := range commandtest.Modes() {
		t.Run(mode.Name, func(t *testing.T) {
			session.Must("use data.parquet" + mode.Options)
			before := commandtest.ModeOf(session.Session)
			check(t, chartOf(t, session.Must(command)))
			if after := commandtest.ModeOf(session.Session); after != before && !strings.Contains(command, "scale(log)") {
				t.Errorf("the mode went from %v to %v", before, after)
			}
		})
	}
}

func chartOf(t *testing.T, outcome result.Outcome) *result.Chart {
	t.Helper()
	chart, isChart := outcome.Blocks[0].(*result.Chart)
	if !isChart || chart.Alt == "" {
		t.Fatalf("no chart with alt text in %v", outcome.Blocks)
	}
	return chart
}

// marksOf gives those of a chart's first panel.
func marksOf[M any](chart *result.Chart) M { return chart.Marks.(figure.Figure).Panels[0].Marks.(M) }

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func hasNote(t *testing.T, chart *result.Chart, want string) {
	t.Helper()
	if !strings.Contains(strings.ReplaceAll(strings.Join(chart.Notes, "\n"), ",", ""), want) {
		t.Errorf("the notes %q lack %q", chart.Notes, want)
	}
}

func TestBarPercentagesCoverTheCategoriesThatAreCut(t *testing.T) {
	kinds, groups, cells := map[int]int{}, map[string]float64{}, map[string]float64{}
	for _, o := range observations() {
		if o.group != "" {
			kinds[o.kind]++
			groups[o.group]++
			cells[fmt.Sprint(o.kind, o.group)]++
		}
	}
	order := slices.Sorted(maps.Keys(kinds))
	slices.SortStableFunc(order, func(a, b int) int { return kinds[b] - kinds[a] })
	inEachMode(t, "bar kind, by(group) percent", func(t *testing.T, chart *result.Chart) {
		bars, names := marksOf[figure.Bars](chart), chart.Marks.(figure.Figure).Series
		near(t, "the number of categories", float64(len(bars.Categories)), 200)
		for i, kind := range order[:200] {
			for j, group := range []string{"a", "b", "c"} {
				if bars.Categories[i] != fmt.Sprint(kind) || names[j] != group {
					t.Fatalf("bar %d is of %s and %s, want %d and %s", i, bars.Categories[i], names[j], kind, group)
				}
				near(t, "a percentage", bars.Series[j][i], 100*cells[fmt.Sprint(kind, group)]/groups[group])
			}
		}
		hasNote(t, chart, fmt.Sprintf("%d more categories", len(order)-200))
	})
}

func TestHistogramPutsDecimalsOnAnEdgeAboveIt(t *testing.T) {
	want := make([]float64, 30)
	for _, o := range observations() {
		want[min(o.tenths, 29)]++
	}
	inEachMode(t, "histogram tenths, bins=30", func(t *testing.T, chart *result.Chart) {
		if got := marksOf[figure.Histogram](chart); !slices.Equal(got.Series[0], want) || got.Edges[3] != 0.3 {
			t.Errorf("got %v, want the counts %v", got, want)
		}
	})
}

// binOf searches the edges, as the engine does not.
func binOf(edges []float64, v float64) int {
	above, onEdge := slices.BinarySearch(edges, v)
	if onEdge && above < len(edges)-1 {
		return above
	}
	return above - 1
}

func TestHistogramCountsLieBetweenItsEdges(t *testing.T) {
	inEachMode(t, "histogram y, by(group)", func(t *testing.T, chart *result.Chart) {
		got, want := marksOf[figure.Histogram](chart), map[string]float64{}
		for _, o := range complete() {
			want[fmt.Sprint(o.group, binOf(got.Edges, o.y))]++
		}
		total := 0.0
		for i, group := range []string{"a", "b", "c"} {
			for bin, count := range got.Series[i] {
				near(t, "a count", count, want[fmt.Sprint(group, bin)])
				total += count
			}
		}
		near(t, "the total", total, float64(len(complete())))
		hasNote(t, chart, fmt.Sprintf("Left out: %d rows", len(observations())-len(complete())))
	})
}

func TestDensityHoldsEveryPointAndFitsThemAll(t *testing.T) {
	inEachMode(t, "scatter y x, by(group) fit", func(t *testing.T, chart *result.Chart) {
		layers := marksOf[figure.Layers](chart)
		for i, group := range []string{"a", "b", "c"} {
			var xs, ys []float64
			got, fit := layers[i].Grid, layers[3+i]
			want := make([]float64, len(got.Amounts))
			for _, o := range complete() {
				if o.group == group {
					xs, ys = append(xs, o.x), append(ys, o.y)
					want[binOf(got.YEdges, o.y)*(len(got.XEdges)-1)+binOf(got.XEdges, o.x)]++
				}
			}
			if !slices.Equal(got.Amounts, want) {
				t.Errorf("the grid of %s differs", group)
			}
			intercept, slope := stat.LinearRegression(xs, ys, nil, false)
			near(t, "the fit's left end", fit.Y[0], intercept+slope*slices.Min(xs))
			near(t, "the fit's right end", fit.Y[1], intercept+slope*slices.Max(xs))
		}
		hasNote(t, chart, "density")
	})
}

func TestLongLineKeepsRealPointsAndEveryPeak(t *testing.T) {
	ys, peak := map[float64]float64{}, 0.0
	for _, o := range observations() {
		if !math.IsNaN(o.y) {
			ys[o.x], peak = o.y, max(peak, o.y)
		}
	}
	inEachMode(t, "line y x", func(t *testing.T, chart *result.Chart) {
		path := marksOf[figure.Layers](chart)[0]
		if len(path.X) > 2500 || !slices.IsSorted(path.X) {
			t.Errorf("%d points, sorted: %v", len(path.X), slices.IsSorted(path.X))
		}
		for i, x := range path.X {
			near(t, "a point", path.Y[i], ys[x])
		}
		near(t, "the peak", slices.Max(path.Y), peak)
		near(t, "the start", path.X[0], slices.Min(slices.Collect(maps.Keys(ys))))
	})
}

func TestLineOfFewPlacesGoesThroughTheMeans(t *testing.T) {
	values := make([][]float64, 31)
	for _, o := range observations() {
		values[o.tenths] = append(values[o.tenths], o.x)
	}
	inEachMode(t, "line x tenths", func(t *testing.T, chart *result.Chart) {
		for i := range values {
			near(t, "a mean", marksOf[figure.Layers](chart)[0].Y[i], stat.Mean(values[i], nil))
		}
		hasNote(t, chart, "mean")
	})
}

// quartile follows Stata's manual, on sorted values.
func quartile(sorted []float64, quarters int) float64 {
	at := len(sorted) * quarters / 4
	if len(sorted)*quarters%4 == 0 {
		return (sorted[at-1] + sorted[at]) / 2
	}
	return sorted[at]
}

func TestEachBoxHasItsOwnFences(t *testing.T) {
	values := map[string][]float64{}
	for _, o := range observations() {
		if key := fmt.Sprint(o.kind, o.group); !math.IsNaN(o.y) && o.kind < 7 {
			values[key] = append(values[key], o.y)
		}
	}
	inEachMode(t, "box y if kind < 7, over(kind) by(group) missing", func(t *testing.T, chart *result.Chart) {
		near(t, "the number of boxes", float64(len(chart.Numbers.Rows)), float64(len(values)))
		for _, row := range chart.Numbers.Rows {
			all := slices.Sorted(slices.Values(values[row[1].(string)+strings.TrimPrefix(row[2].(string), datum.MissingLabel)]))
			q1, q3 := quartile(all, 1), quartile(all, 3)
			within := slices.DeleteFunc(slices.Clone(all), func(v float64) bool { return v < q1-1.5*(q3-q1) || v > q3+1.5*(q3-q1) })
			for i, want := range []float64{float64(len(all)), within[0], q1, quartile(all, 2), q3, slices.Max(within), float64(len(all) - len(within))} {
				got, _ := result.Float(row[3+i])
				near(t, chart.Numbers.Columns[3+i].Name, got, want)
			}
		}
		near(t, "the furthest outlier", slices.Max(marksOf[figure.Boxes](chart).Series[0][0].Outliers), slices.Max(values["0a"]))
	})
}

func TestHeatmapOfSums(t *testing.T) {
	sums := map[string]float64{}
	for _, o := range complete() {
		sums[fmt.Sprint(o.group, o.kind)] += o.y
	}
	inEachMode(t, "heatmap group kind, values(y) stat(sum)", func(t *testing.T, chart *result.Chart) {
		for i, group := range []string{"a", "b", "c"} {
			for kind := range 60 {
				near(t, "a sum", marksOf[figure.Heatmap](chart).Values[i][kind], sums[fmt.Sprint(group, kind)])
			}
		}
		hasNote(t, chart, "more categories of kind")
	})
}
