package charts_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// runsOf gives the lengths of a line's unbroken parts.
func runsOf(layer figure.Layer) []int {
	runs := []int{0}
	for _, y := range layer.Y {
		if math.IsNaN(y) {
			runs = append(runs, 0)
		} else {
			runs[len(runs)-1]++
		}
	}
	return runs
}

func TestWhereALineHasGaps(t *testing.T) {
	session := commandtest.New(t)
	for _, c := range []struct{ x, y, then, want string }{
		{"2000 + _n", "1 if _n != 3", "", "[2 5]"},
		{"_n / 7", "1 if !inlist(_n, 1, 4, 5, 8)", "", "[2 2]"},
		{"2000 + _n + 20 * real(_n > 3)", "1", "", "[3 5]"},
		{"1950 + 10 * (_n + real(_n > 6))", "1", "", "[6 2]"},
		{"_n + real(_n > 2)", "1", "", "[2 6]"},
		{"mdy(_n + real(_n > 4), 1, 2024)", "1", "", "[4 4]"},
		{"dateadd(mdy(_n + 1 + real(_n > 4), 1, 2024), -1)", "1", "", "[4 4]"},
		{"mdy(1, 1, 2000 + _n + real(_n > 1))", "1", "", "[1 7]"},
		{"dateadd(mdy(1, 1, 2024), 35 * _n)", "1", "", "[8]"},
		// Working days, from a Wednesday: all of them, and then without the next Thursday.
		{"mdy(1, 2 + _n + 2 * real(_n > 3), 2024)", "1", "", "[8]"},
		{"mdy(1, 2 + _n + 2 * real(_n > 3) + real(_n > 6) + 2 * real(_n > 7), 2024)", "1", "", "[6 2]"},
		{"dhms(mdy(3, 1, 2024), _n + 3 * real(_n > 5), 0, 0)", "1", "", "[5 3]"},
		// Visits and doses are not periods, unless they are declared to be.
		{"cond(_n < 6, 2 * _n, 12 * (_n - 5))", "1", "", "[8]"},
		{"cond(_n < 6, 2 * _n, 12 * (_n - 5))", "1", "tsset x", "[6 1 1]"},
		{"_n ^ 2 + 3", "1", "", "[8]"},
	} {
		session.Must("clear", "set obs 8", "generate x = "+c.x, "generate y = "+c.y, c.then)
		for command, want := range map[string]string{"line y x": c.want, "twoway rarea y y x": c.want, "line y x, nogaps": ""} {
			runs := runsOf(marksOf[figure.Layers](chartOf(t, session.Must(command)))[0])
			if got := fmt.Sprint(runs); want != "" && got != want || want == "" && len(runs) != 1 {
				t.Errorf("%+v, %s: the parts have %s points", c, command, got)
			}
		}
	}
}

func TestALongLineHasItsGapsToo(t *testing.T) {
	session := commandtest.New(t)
	session.Must("set obs 40000", "generate t = _n", "generate y = mod(t, 7) if !inrange(t, 10000, 11000)", "drop if inrange(t, 30000, 31000)", "save long.parquet")
	for _, mode := range commandtest.Modes() {
		for _, command := range []string{"line y t", "twoway rarea y t t"} {
			line := marksOf[figure.Layers](chartOf(t, session.Must("use long.parquet"+mode.Options, command)))[0]
			var ends []float64
			for i, y := range line.Y {
				if math.IsNaN(y) {
					ends = append(ends, line.X[i-1], line.X[i+1])
				}
			}
			if !slices.Equal(ends, []float64{9999, 11001, 29999, 31001}) || len(line.X) > 2500 {
				t.Errorf("%s, %s: %d points, with gaps between %v", mode.Name, command, len(line.X), ends)
			}
		}
	}
}

func TestAGroupKeepsItsColourInAPanelThatLacksAnother(t *testing.T) {
	inEachMode(t, `twoway (scatter y x) (lfit y x) if kind > 200 & (tenths > 1 | group != "a"), by(group) facet(group)`, func(t *testing.T, chart *result.Chart) {
		f := chart.Marks.(figure.Figure)
		for i, group := range []string{"a", "b", "c"} {
			layers := f.Panels[i].Marks.(figure.Layers)
			if f.Panels[i].Title != group || f.Series[i] != group || len(layers) != 2 || layers[0].Tone != i || layers[1].Tone != i {
				t.Errorf("the panel %s of %v has %d layers, in the tone %d", f.Panels[i].Title, f.Series, len(layers), layers[0].Tone)
			}
		}
	})
}

func TestLayersThatBelongTogetherShareAColour(t *testing.T) {
	session := commandtest.New(t)
	session.Must("set obs 9", "generate x = _n", "generate y = x ^ 2", "generate z = -y")
	for layers, want := range map[string]string{
		"(scatter y x) (lfit y x) (qfit y x)":                                                     "[0 1 2]",
		"(rcap z y x) (scatter y x) (line z x)":                                                   "[0 0 1]",
		"(scatter y x if x < 5) (scatter y x if x > 4) (lfit y x if x > 4) (lfit y x if x < 5)":   "[0 1 1 0]",
		"(rarea z y x if x < 5) (rarea z y x if x > 4) (line y x if x < 5) (line y z x if x > 4)": "[0 1 0 1 2]",
		"(kdensity y if x < 5) (kdensity y if x > 4) (function y = x) (function y = 2 * x)":       "[0 1 2 3]",
	} {
		var tones []int
		for _, layer := range marksOf[figure.Layers](chartOf(t, session.Must("twoway "+layers))) {
			tones = append(tones, layer.Tone)
		}
		if fmt.Sprint(tones) != want {
			t.Errorf("%s: the tones are %v, want %s", layers, tones, want)
		}
	}
}

func TestAnAxisThatIsCutChangesNoFitAndNoShare(t *testing.T) {
	var within, beyond, all float64
	for _, o := range observations() {
		if all++; o.x >= 20 && o.x <= 50 {
			within++
		}
		if o.y > 0 && (o.x < 20 || o.x > 50 || o.y > 5) {
			beyond++
		}
	}
	inEachMode(t, "histogram x, xrange(20 50) percent", func(t *testing.T, chart *result.Chart) {
		total := 0.0
		for _, share := range marksOf[figure.Histogram](chart).Series[0] {
			total += share
		}
		near(t, "the total", total, 100*within/all)
		hasNote(t, chart, fmt.Sprintf("Beyond the ends of an axis: %v values", all-within))
	})
	var whole []string
	inEachMode(t, "scatter y x, fit", func(_ *testing.T, chart *result.Chart) { whole = chart.Notes })
	inEachMode(t, "scatter y x, fit xrange(20 50) yrange(. 5) yscale(log)", func(t *testing.T, chart *result.Chart) {
		hasNote(t, chart, whole[len(whole)-1])
		hasNote(t, chart, fmt.Sprintf("Beyond the ends of an axis: %v values", beyond))
	})
}

func TestADensityIsTheSumOfItsKernels(t *testing.T) {
	const width = 0.07
	inEachMode(t, fmt.Sprintf("kdensity y, by(group) xscale(log) bwidth(%v)", width), func(t *testing.T, chart *result.Chart) {
		rows, curve := slices.DeleteFunc(complete(), func(o observation) bool { return o.group != "b" }), marksOf[figure.Layers](chart)[1]
		for i, at := range curve.X {
			want := 0.0
			for _, o := range rows {
				z := math.Log10(o.y/at) / width
				want += max(1-z*z/5, 0) * 3 / (4 * math.Sqrt(5) * width * float64(len(rows)))
			}
			near(t, "the density", curve.Y[i], want)
		}
		if len(curve.X) < 100 || curve.Y[0] > 1e-12 || curve.Y[len(curve.Y)-1] > 1e-12 {
			t.Errorf("the curve has %d points, or does not reach 0 at its ends", len(curve.X))
		}
	})
}

func TestAltTextGivesRangeExtremesAndDirection(t *testing.T) {
	session := commandtest.New(t)
	session.Must("set obs 20", "generate year = 2000 + _n", "generate y = 100 - (_n - 6) ^ 2", `generate g = cond(_n < 16, "early", "late")`, `label variable y "Sales"`)
	for command, want := range map[string]string{
		`line y year if year != 2010, title("")`: "Line chart: Sales against year. year runs from 2001 to 2020, and Sales from -96 to 100. " +
			"Falls from 75 at 2001 to -96 at 2020, highest 100 at 2006, with 1 gap.",
		"scatter y year, title(Mine) yrange(0 .)": "Scatter plot: Mine. year runs from 2001 to 2016, and Sales from 0 to 100. " +
			"16 points, highest 100 at 2006, lowest 0 at 2016; Sales tends to fall as year rises.",
		"bar g": "Bar chart: Count by g. Highest 15 for early, lowest 5 for late.",
		"bar year in 1/8, values(y) order(value)":   "Bar chart: Mean of Sales by year. Rises from 75 for 2001 to 96 for 2008, highest 100 for 2006.",
		"histogram y, bins(4)":                      "Histogram: Distribution of Sales. 4 bins from -96 to 100; the tallest, from 51 to 100, has 13; the longer tail is to the left.",
		"box y, over(g)":                            "Box plot: Distribution of Sales by g. Values from -96 to 100; median highest 84 (quartiles 64 and 96) for early, lowest -44 (quartiles -69 and -21) for late.",
		"heatmap g year in 15/16, values(y)":        "Heatmap: Mean of Sales by g and year. Highest 19 for early and 2015, lowest 0 for late and 2016.",
		`twoway lfit y year, by(g) legend("A" "B")`: "A: the fit falls from 105 at 2001 to 49.3 at 2015. B: the fit falls from 2 at 2016 to -94 at 2020.",
		"line y year if year > 3000":                "There are no values to draw.",
	} {
		if got := chartOf(t, session.Must(command)).Alt; !strings.HasSuffix(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", command, got, want)
		}
	}
}
