package models_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func figureOf(t *testing.T, outcome result.Outcome) (*result.Chart, figure.Figure) {
	t.Helper()
	chart, isChart := outcome.Blocks[0].(*result.Chart)
	if !isChart {
		t.Fatalf("no chart in %v", outcome.Blocks)
	}
	return chart, chart.Marks.(figure.Figure)
}

// estimatesIn spells out where a figure has its estimates, panel by panel. A base is in brackets.
func estimatesIn(f figure.Figure) string {
	var words []string
	add := func(series int, place any, value float64, base bool) {
		word := fmt.Sprintf("%s@%v=%.4g", f.Series[series], place, value)
		if base {
			word = "(" + word + ")"
		}
		words = append(words, word)
	}
	for _, panel := range f.Panels {
		words = append(words, "|"+panel.Title)
		layers, _ := panel.Marks.(figure.Layers)
		for _, layer := range layers {
			for i := 0; i < len(layer.X) && !layer.Mark.Ranges(); i++ {
				add(layer.Series, layer.X[i], layer.Y[i], layer.Hollow)
			}
		}
		intervals, _ := panel.Marks.(figure.Intervals)
		for series, all := range intervals.Series {
			for term, interval := range all {
				if interval != nil {
					add(series, intervals.Terms[term], interval.Point, interval.Base)
				}
			}
		}
	}
	return strings.Join(words, " ")
}

// The outcome is 100 + 10·x + 5·old + x·old, with errors that cancel in each cell.
func startWithCells(t *testing.T) commandtest.Session {
	s := commandtest.New(t)
	s.Must("set obs 24", "generate x = mod(_n, 3)", "generate old = real(mod(_n, 2) == 0)", `label define ages 0 "Young" 1 "Old"`, "label values old ages",
		"generate y = 100 + 10 * x + 5 * old + x * old + cond(_n > 12, 1, -1)", `label variable x "Dose"`)
	return s
}

func TestWhereMarginsplotPutsEachMargin(t *testing.T) {
	s := startWithCells(t)
	s.Must("regress y c.x##i.old")
	for _, c := range [][4]string{
		{"old, at(x=(2 0))", "", "Dose", "| Young@0=100 Young@2=120 Old@0=105 Old@2=127"},
		{"old, at(x=(0 2))", "xdimension(old)", "old", "| 0@Young=100 0@Old=105 2@Young=120 2@Old=127"},
		{"old, at(x=(0 2))", "facet(x)", "old", "|Dose = 0 @Young=100 @Old=105 |Dose = 2 @Young=120 @Old=127"},
		{", dydx(x) over(old)", "", "old", "| @Young=10 @Old=11"},
		{", dydx(old) at(x=(0 1))", "recastci(rarea)", "Dose", "| @0=5 @1=6"},
		{", dydx(*)", "", "", "| @Dose=10.5 @old=Old=6"},
		{", at(x=0) at(old=1)", "", "", "| @Dose = 0=102.5 @Old=116"},
		{"", "", "", "| @overall=113"},
	} {
		chart, f := figureOf(t, s.Must("margins "+c[0], "marginsplot, "+c[1]))
		if got := estimatesIn(f); got != c[3] || chart.XTitle != c[2] {
			t.Errorf("%q: along %q, %s", c, chart.XTitle, got)
		}
	}
}

// The treated gain 10 + 2·(year − 2004) from 2004 on, with errors that cancel in each group and year.
func TestAnEventStudyHasItsBaseAtZero(t *testing.T) {
	s := commandtest.New(t)
	s.Must("set obs 40", "generate id = ceil(_n / 5)", "generate year = 2002 + mod(_n, 5)", "generate treated = real(id > 4)",
		"generate y = id + year + treated * real(year >= 2004) * (2 * year - 3998) + treated * real(year == 2002) + (mod(id, 2) - 0.5) * mod(year, 2)",
		"generate since = cond(treated == 1, year - 2004, -1)", `label variable since "Years since"`,
		"regress y ib2003.year#1.treated, absorb(id year)", "estimates store a", "regress y ib2002.year#c.treated, absorb(id year)", "estimates store b",
		"regress y ib(-1).since, absorb(id year)", "estimates store c", "generate late = since == 2", "generate never = false", "regress y never late", "estimates store d")
	for _, c := range [][4]string{
		{"a, vertical", "year", "| @2002=1 @2004=10 @2005=12 @2006=14 (@2003=0)", "The hollow point is the base, 2003."},
		{"c, vertical recast(connected) recastci(rarea)", "Years since", "| @-2=1 @-1=0 @0=10 @1=12 @2=14 (@-1=0)", "The hollow point is the base, -1."},
		{"a b, vertical", "year", "| a@2002=1 a@2004=10 a@2005=12 a@2006=14 (a@2003=0) b@2003=-1 b@2004=9 b@2005=11 b@2006=13 (b@2002=0)", "The hollow points are the bases: 2003 in a, 2002 in b."},
		{"c, keep(0.since)", "Coefficient, with its 95% interval", "| @Years since: 0=10", "The reference is Years since: -1."},
		{"d, vertical omitted", "", "| (@never=0) @late=15.89", ""},
	} {
		chart, f := figureOf(t, s.Must("coefplot "+c[0]))
		if got := [4]string{c[0], chart.XTitle, estimatesIn(f), strings.Join(chart.Notes, " ")}; got != c {
			t.Errorf("got  %q\nwant %q", got, c)
		}
	}
}

func TestNumbersAtRiskCountThoseWhoseTimeIsStillToCome(t *testing.T) {
	s := commandtest.New(t)
	s.Must("set obs 40", "generate time = _n", "generate died = mod(_n, 3) > 0", "generate arm = real(_n > 10)", "generate site = mod(_n, 2)", "drop if site == 0 & arm == 0", "save trial.parquet")
	for _, mode := range commandtest.Modes() {
		s.Must("use trial.parquet"+mode.Options, "stset time, failure(died)")
		for options, want := range map[string]string{
			"":                                     "[[35 30 21 11 1]]",
			"by(arm) xlabel(0 9 10 40 41)":         "[[5 1 0 0 0] [30 30 30 1 0]]",
			"by(arm) facet(site) xlabel(5 12) ci":  "[[] [15 15]][[3 0] [15 14]]",
			"by(site) facet(site) xrange(20 30.5)": "[[11 10 9 8 7 6] []][[] [10 9 8 7 6 5]]",
		} {
			_, f := figureOf(t, s.Must("sts graph, risktable "+options))
			got := ""
			for _, panel := range f.Panels {
				got += fmt.Sprint(panel.AtRisk)
			}
			if got != want {
				t.Errorf("%s, %s: %s at %v, want %s", mode.Name, options, got, f.X.Ticks, want)
			}
		}
	}
}
