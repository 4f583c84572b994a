package models

import (
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// SurveyTable is what tabulate does under svy.
type SurveyTable struct {
	// Row, Column, Cell and NoLabel are tabulate's own options.
	Row, Column, Cell, NoLabel       *bool
	count, percent, stdErr, interval *bool
	level                            *syntax.Arg[float64]
}

// Declare adds the options that tabulate takes only under svy.
func (t *SurveyTable) Declare(g *syntax.Grammar) {
	t.count, t.percent = g.Flag("count", "under svy, the population's counts"), g.Flag("percent|per", "under svy, percentages in the place of shares")
	t.stdErr, t.interval = g.Flag("se", "under svy, add standard errors"), g.Flag("ci", "under svy, add confidence intervals")
	t.level = declareLevel(g)
	g.RefuseUnderSurvey("chi2|exact|e", "this test does not hold for a survey", "leave it out; a table of two variables always has the design-based F")
	g.RefuseUnderSurvey("values|stat", "under svy, tabulate gives only shares and counts", "write svy: mean VAR, over(VARS)")
	g.RefuseUnderSurvey("missing|miss|m", "under svy, missing is no category", "give the missing values a code of their own first")
	g.RefuseUnderSurvey("rows|columns|sort|generate|gen|g", "tabulate does not take this option under svy", "write svy: tabulate ROWVAR [COLVAR]")
	g.Check(func() error {
		if !g.Surveyed && (*t.count || *t.percent || *t.stdErr || *t.interval || t.level.Given) {
			return lang.Errorf(lang.SyntaxError, "tabulate takes count, percent, se, ci and level() only under svy").
				Hintf("for standard errors without a design, write proportion VAR, over(GROUP)")
		}
		return nil
	})
}

// Show makes the table of one variable or two, tests the two, and saves r().
func (t *SurveyTable) Show(ctx context.Context, c *command.Call, rows *syntax.Rows, variables expr.Schema, span lang.Span) error {
	e, err := (&modelSyntax{rows: rows, level: t.level, noConstant: new(bool)}).begin(ctx, c)
	if err != nil {
		return err
	}
	for i := 0; *t.NoLabel && i < len(variables); i++ {
		variables[i].Values = nil
	}
	counted, err := e.crosstab(ctx, variables, span)
	if err != nil {
		return err
	}
	down, across := e.variables[e.position(variables[0], true)], []string(nil)
	if len(variables) > 1 {
		across = e.variables[e.position(variables[1], true)].names
	}
	parts := t.parts(counted, across != nil)
	table := &result.Table{Title: "Survey: " + strings.Join(variables.Names(), " by "), Columns: t.columns(variables, across, parts, e.level)}
	for row := range len(down.names) + 1 {
		if err := ctx.Err(); err != nil {
			return err
		}
		if row < len(down.names) {
			table.Rows = append(table.Rows, t.row(down.levels.Values.ValueIn(c.State.Settings.Zone, row, down.levels.Type), row, len(across), parts))
		} else {
			table.Totals = append(table.Totals, t.row("Total", stats.AllLevels, len(across), parts))
		}
	}
	tabular.ApplyLabels(variables[:1], table.Rows)
	if len(parts) == 1 && across != nil {
		table.Notes = []string{parts[0].note}
	}
	table.Notes = slices.Concat(table.Notes, []string{e.design.Note()}, e.leftOutNotes())
	c.Out.Show(table)
	var f figures
	f.count("Observations", "N", counted.Rows)
	f.survey(e.design, counted.Fit)
	if f.count("", "r", len(down.names)); across != nil {
		test, err := counted.Independence(ctx)
		if err != nil {
			return err
		}
		f.count("", "c", len(across))
		f.real("Uncorrected chi2", "chi2", test.Uncorrected)
		f.real("Design-based F", "F", test.F)
		f.real("Numerator df", "df1", test.DF1)
		f.real("Denominator df", "df2", test.DF2)
		f.p("Prob > F", "p", test.P)
	}
	f.show(c, "")
	return nil
}

// tablePart is one thing that each cell shows.
type tablePart struct {
	name, note string
	scale      float64
	of         func(stats.Region) stats.Estimate
}

func (t *SurveyTable) parts(counted *stats.Crosstab, twoWay bool) (parts []tablePart) {
	word, scale := "share", 1.0
	if *t.percent {
		word, scale = "percent", 100
	}
	share := func(name, whole string, of func(stats.Region) stats.Region) {
		parts = append(parts, tablePart{name + " " + word, "Cells hold the " + word + " of " + whole + ".", scale,
			func(cell stats.Region) stats.Estimate { return counted.Share(cell, of(cell)) }})
	}
	if *t.count {
		parts = append(parts, tablePart{"Count", "Cells hold the population's count.", 1, counted.Count})
	}
	if *t.Row && twoWay {
		share("Row", "the row", func(cell stats.Region) stats.Region { return stats.Region{Row: cell.Row, Column: stats.AllLevels} })
	}
	if *t.Column && twoWay {
		share("Column", "the column", func(cell stats.Region) stats.Region { return stats.Region{Row: stats.AllLevels, Column: cell.Column} })
	}
	if *t.Cell || parts == nil || !twoWay && (*t.Row || *t.Column || *t.percent) {
		share("Cell", "the whole", func(stats.Region) stats.Region { return stats.Region{Row: stats.AllLevels, Column: stats.AllLevels} })
		if !twoWay {
			parts[len(parts)-1].name = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return parts
}

func (t *SurveyTable) columns(variables expr.Schema, across []string, parts []tablePart, level float64) []result.Column {
	var headers []string
	for _, part := range parts {
		if headers = append(headers, part.name); *t.stdErr {
			headers = append(headers, "Std Err")
		}
		if *t.interval {
			headers = append(headers, "Lower "+percent(level), "Upper "+percent(level))
		}
	}
	columns, taken := []result.Column{{Name: variables[0].Name, Key: true}}, map[string]bool{variables[0].Name: true}
	for j, category := range append(slices.Clone(across), "Total") {
		for _, header := range headers {
			column := result.Column{Name: header, Header: header, Format: result.Statistic, Total: across != nil && j == len(across)}
			if j < len(across) {
				column.Groups = []string{variables[1].Name}
			}
			if across != nil && len(headers) == 1 {
				column.Name, column.Header = category, category
			} else if across != nil {
				column.Name, column.Groups = category+" "+header, append(column.Groups, category)
			}
			for taken[column.Name] {
				column.Name += "_"
			}
			columns, taken[column.Name] = append(columns, column), true
		}
	}
	return columns
}

func (t *SurveyTable) row(key result.Value, row, columns int, parts []tablePart) []result.Value {
	cells := []result.Value{key}
	for _, column := range append(everyRow(nil, columns), stats.AllLevels) {
		for _, part := range parts {
			e := part.of(stats.Region{Row: row, Column: column})
			if cells = append(cells, number(part.scale*e.Value)); *t.stdErr {
				cells = append(cells, number(part.scale*e.StdErr))
			}
			if *t.interval {
				cells = append(cells, number(part.scale*e.Lower), number(part.scale*e.Upper))
			}
		}
	}
	return cells
}
