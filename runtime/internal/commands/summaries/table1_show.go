package summaries

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func (d *description) show(caption command.Caption) {
	lines := d.lines()
	table := &result.Table{Columns: append(lineKeys(), d.labelledHeadings()...), Notes: slices.Concat(d.weightNotes(), d.comparisonNotes())}
	if d.smd {
		table.Columns = append(table.Columns, result.Column{Name: "SMD", Format: result.Statistic})
	}
	if d.tested {
		table.Columns = append(table.Columns, result.Column{Name: "p", Format: result.PValue})
	}
	for _, line := range lines {
		table.Rows = append(table.Rows, d.shownRow(line))
	}
	d.call.Out.StoreInstead(d.asNumbers(lines))
	d.call.Out.Show(caption.On(distinctlyNamed(table)))
	var sparse []string
	for _, v := range d.variables {
		if v.sparse {
			sparse = append(sparse, lang.QuoteName(v.Name))
		}
	}
	if sparse != nil {
		d.call.Out.Asidef("The chi-squared test is rough where a cell expects fewer than 5 rows; exact(%s) gives Fisher's test.", strings.Join(sparse, " "))
	}
}

func lineKeys() []result.Column {
	return []result.Column{{Name: "Variable", Key: true}, {Name: "Statistic", Header: " ", Key: true}}
}

func (d *description) headings() (headings []result.Column) {
	for _, column := range d.columns[:d.overall()] {
		heading := headingOf(d.groups, []result.Value{d.labelled(d.groups[0], column.key)})
		heading.Format = result.Count
		headings = append(headings, heading)
	}
	if d.noTotal {
		return headings
	}
	return append(headings, result.Column{Name: "Overall", Format: result.Count})
}

// labelledHeadings is headings for readers. The names of the columns stay those that into() and files have.
func (d *description) labelledHeadings() []result.Column {
	headings := d.headings()
	for i, column := range d.columns[:d.overall()] {
		by := d.groups[0]
		if !d.labels || by.Label == "" {
			break
		}
		headings[i].Groups = []string{by.Label}
		word := map[string]string{"false": "No", "true": "Yes"}[headings[i].Header]
		if column.key == nil {
			word = "Missing"
		} else if by.Type != expr.Boolean {
			continue
		}
		if word != "" && !slices.ContainsFunc(headings, func(other result.Column) bool { return other.Header == word }) {
			headings[i].Header = word
		}
	}
	return headings
}

func (d *description) shownRow(line describedLine) []result.Value {
	row := []result.Value{line.name, datum.Reword(line.statistic, cmp.Or(line.brief, line.statistic))}
	if line.continues {
		row[0] = ""
	}
	for _, cell := range line.cells {
		row = append(row, cell.shown)
	}
	// A blank cell has nothing to say, and a missing one has a number that does not exist.
	var smd, p result.Value = "", ""
	if line.comparison != nil {
		if smd, p = finiteOrNil(line.comparison.smd), finiteOrNil(line.comparison.p); smd != nil {
			smd = result.FitStatistic(line.comparison.smd)
		}
	}
	if d.smd {
		row = append(row, smd)
	}
	if d.tested {
		row = append(row, p)
	}
	return row
}

func finiteOrNil(number float64) result.Value {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil
	}
	return number
}

func (d *description) weightNotes() []string {
	switch {
	case d.kind == syntax.FrequencyWeight:
		return d.notes
	case d.obs:
		return d.explained("N and n count rows.")
	case d.kind == syntax.AnalyticWeight:
		return d.explained("Each n is scaled to the rows that have a value.")
	}
	return d.explained("N counts rows, and n is a sum of weights.")
}

func (d *description) comparisonNotes() (notes []string) {
	if !d.smd && !d.tested {
		return nil
	}
	if d.smd {
		notes = append(notes, "SMD: absolute standardised difference"+d.byGroupCount(".", ", averaged over the pairs of groups."))
	}
	if d.tested {
		notes = append(notes, "p: "+d.testNames()+".")
	}
	if d.compared() < d.overall() {
		notes = append(notes, fmt.Sprintf("Rows with no value of %s are not compared.", d.nameOf(d.groups[0])))
	}
	if slices.ContainsFunc(d.variables, func(v *described) bool {
		return d.smd && finiteOrNil(v.smd) == nil || d.tested && finiteOrNil(v.p) == nil
	}) {
		notes = append(notes, "A comparison is missing where the groups have too few rows, or too little variation within them.")
	}
	return notes
}

// testNames says which lines each test was used for.
func (d *description) testNames() string {
	subjects := map[describedForm]string{byMean: "means", byMedian: "medians", byTruth: "categories", byCategories: "categories"}
	var uses, exact []string
	var exactTest string
	for _, v := range d.variables {
		if use := v.test + " for " + subjects[v.form]; v.exact {
			exact, exactTest = append(exact, d.nameOf(v.Column)), v.test
		} else if !slices.Contains(uses, use) {
			uses = append(uses, use)
		}
	}
	if exact != nil {
		uses = append(uses, exactTest+" for "+strings.Join(exact, ", "))
	}
	return strings.Join(uses, "; ")
}
