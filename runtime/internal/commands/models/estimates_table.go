package models

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var tableCommand = command.Command{
	Name: "estimates table", Aliases: []string{"est table", "est tab"}, Tables: true, Reach: command.Looks,
	Summary: "Show stored models side by side, as in a paper",
	Manual: "Each coefficient has its stars, and its standard error beneath it. A model that showed ratios shows them here too. " +
		"Files and --json get the cells as text, rounded as they are seen; into() keeps every digit, in a row for each model and term.",
	Examples: []string{"regress income age\nestimates store simple\nregress income age i.region, robust\nestimates store regional\n" +
		"estimates table simple regional, drop(i.region) stars(0.1 0.05 0.01) saving(income.tex)"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareComparison(g, "the models; by default all that are stored, or else the last")
		decimals := syntax.Option(g, "decimals", syntax.Whole(0, 12), "decimal places; by default 3, or more where a standard error needs them")
		stars := syntax.Option(g, "stars", starsForm, "the p-values that earn one star, two and so on, or none; 0.05 0.01 0.001 by default")
		return func(_ context.Context, c *command.Call) error {
			all, err := typed.compare(c, stored.Names(c.State))
			if err != nil {
				return err
			}
			if len(all.models) >= c.Out.ColumnLimit() {
				return lang.Errorf(lang.LimitExceeded, "%s are too many for one table", wording.Plural(len(all.models), "model")).
					Hintf("name fewer, or raise the limit with set max_columns")
			}
			paper := paperTable{comparison: all, stars: stars.Or([]float64{0.05, 0.01, 0.001})}
			if decimals.Given {
				paper.decimals = new(int(decimals.Value))
			}
			table := &result.Table{Columns: []result.Column{{Name: "(term)", Header: "Term", Key: true}}, Rows: paper.body(), Totals: paper.foot(), Notes: paper.notes()}
			for _, entry := range all.models {
				table.Columns = append(table.Columns, result.Column{Name: entry.name, Groups: []string{typed.outcomeCaption(entry.fitted)}, Format: result.Statistic})
			}
			c.Out.Show(table)
			c.Out.StoreInstead(all.asData())
			return nil
		}
	},
}

var starsForm = syntax.Form[[]float64]{Usage: "LEVELS|none", Parse: func(p *syntax.Parser) []float64 {
	const most = 4
	if p.Accept("none") {
		return nil
	}
	start := p.Offset()
	levels := syntax.List((*syntax.Parser).Float)(p)
	if len(levels) > most || slices.Min(levels) <= 0 || slices.Max(levels) >= 1 {
		p.Failf(p.From(start), "expected up to %d p-values between 0 and 1, or none", most)
	}
	slices.Sort(levels)
	slices.Reverse(levels)
	return slices.Compact(levels)
}}

type paperTable struct {
	comparison
	// decimals is nil unless they were asked for.
	decimals *int
	// stars holds the p-values that earn them, the largest first.
	stars []float64
}

func (t paperTable) body() (rows [][]result.Value) {
	add := func(caption string, cells func(i int, m *model) (above, below result.Value)) {
		upper, lower := []result.Value{caption}, []result.Value{""}
		for i, entry := range t.models {
			above, below := cells(i, entry.fitted)
			upper, lower = append(upper, above), append(lower, below)
		}
		rows = append(rows, upper, lower)
	}
	for _, l := range t.lines {
		add(l.caption, func(i int, m *model) (result.Value, result.Value) {
			if j, has := l.terms[i]; !has {
				return "", ""
			} else if m.Omitted[j] {
				return "omitted", ""
			} else {
				return t.cells(m.reported(j))
			}
		})
	}
	return rows
}

func (t paperTable) cells(e stats.Estimate) (result.Estimate, result.StdErr) {
	estimate := result.Estimate{Value: e.Value, StdErr: e.StdErr, Decimals: t.decimals}
	for _, level := range t.stars {
		if e.P < level {
			estimate.Stars++
		}
	}
	return estimate, result.StdErr{Of: estimate}
}

func (t paperTable) foot() (rows [][]result.Value) {
	add := func(label string, cell func(*model) result.Value) {
		row := []result.Value{label}
		for _, entry := range t.models {
			row = append(row, cell(entry.fitted))
		}
		if slices.ContainsFunc(row[1:], func(value result.Value) bool { return value != nil }) {
			rows = append(rows, row)
		}
	}
	if slices.ContainsFunc(t.models, func(entry named) bool { return entry.fitted.method() != "regress" }) {
		add("Estimator", func(m *model) result.Value { return m.method() })
	}
	var ways []string
	for _, entry := range t.models {
		for _, way := range entry.fitted.absorbed() {
			if !slices.Contains(ways, way) {
				ways = append(ways, way)
				add(way+" fixed effects", func(m *model) result.Value {
					if slices.Contains(m.absorbed(), way) {
						return "yes"
					}
					return "no"
				})
			}
		}
	}
	add("Observations", func(m *model) result.Value { return result.Tally(m.Rows) })
	for _, statistic := range [][2]string{
		{"R-squared", "r2"}, {"Within R-squared", "r2_w"}, {"Pseudo R-squared", "r2_p"},
	} {
		add(statistic[0], func(m *model) result.Value {
			if value, has := m.statistics().saveIn(map[string]result.Value{})[statistic[1]].(float64); has {
				return result.FitStatistic(value)
			}
			return nil
		})
	}
	for _, name := range t.ancillaryNames() {
		add(name, func(m *model) result.Value {
			if j := slices.IndexFunc(m.Terms, func(term stats.Term) bool { return term.Ancillary && term.Name == name }); j >= 0 {
				return result.FitStatistic(m.Coefficients[j])
			}
			return nil
		})
	}
	return rows
}

func (all comparison) ancillaryNames() (names []string) {
	for _, entry := range all.models {
		for _, j := range entry.fitted.ancillary() {
			if name := entry.fitted.Terms[j].Name; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// method names the estimator in a few letters.
func (m *model) method() string {
	switch {
	case m.Panel == nil:
		return m.command
	case m.Panel.Random:
		return m.command + ", re"
	}
	return m.command + ", fe"
}

// remarks says what sets a model's column apart. In the table's foot it would widen the column.
func (m *model) remarks() (remarks []string) {
	if m.ratio != "" {
		remarks = append(remarks, strings.ToUpper(m.ratio[:1])+strings.ToLower(m.ratio[1:])+"s")
	}
	if m.spec.Weight != nil {
		remarks = append(remarks, m.weightRemark())
	}
	if m.design != nil {
		return append(remarks, "Linearized for the survey design")
	}
	return append(remarks, m.varianceRemarks()...)
}

func (t paperTable) notes() []string {
	var remarks []string
	names := map[string][]string{}
	for _, entry := range t.models {
		for _, remark := range entry.fitted.remarks() {
			if names[remark] == nil {
				remarks = append(remarks, remark)
			}
			names[remark] = append(names[remark], entry.name)
		}
	}
	notes := []string{"Standard errors are in parentheses."}
	for _, remark := range remarks {
		if len(names[remark]) < len(t.models) {
			remark += ": " + strings.Join(names[remark], ", ")
		}
		notes[0] += " " + remark + "."
	}
	notes = append(notes, t.baseNotes()...)
	var legend []string
	for i, level := range t.stars {
		legend = append(legend, fmt.Sprintf("%s p < %g", strings.Repeat("*", i+1), level))
	}
	if legend != nil {
		notes = append(notes, strings.Join(legend, ", "))
	}
	return notes
}
