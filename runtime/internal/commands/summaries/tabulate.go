package summaries

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/models"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var tabulateCommand = command.Command{
	Name: "tabulate", Aliases: []string{"tab", "ta"}, By: true, Survey: true, Tables: true, Reach: command.Reports,
	Summary: "Count the rows in each category, or in each pair of categories",
	Manual: "One variable gives counts and percentages; two give a crosstab. rows() and columns() take any number of variables. " +
		"With values(), each cell holds a statistic of that variable: any of those of tabstat.\n\n" +
		"Categories come in their own order: 2 before 10, and false before true. Missing ones are left out, or with missing come last. " +
		"Under by, percentages are within each group. Totals and percentages cover all categories, also those that are not shown. " +
		"Saves the number of rows as r(N), of row categories as r(r), and of column categories as r(c).\n\n" +
		"Under a pweight a count is the sum of the weights, and r(sum_w) their total. Under an aweight the counts are scaled to add up to the rows of the table, " +
		"or of each by group. chi2 and exact take only an fweight; svy: tabulate has the test for a survey.\n\n" +
		"chi2 saves r(chi2) and r(p). exact gives the chance, given the margins, of a table no likelier than this one, as r(p_exact); " +
		"for a 2 × 2 table it adds the smaller tail, as r(p1_exact). It gives up on a larger table that has more than 10 million rows, " +
		"or whose search passes 500 million steps, which take some seconds.\n\n" +
		"Under svy, a cell holds its share of the population, or with row or col of its row or column; count, percent, se and ci change or add to that. " +
		"Two variables are tested by Rao and Scott's design-based F, which is saved as r(F), with r(df1), r(df2) and r(p).\n\n" +
		"generate() names its variables STUB1, STUB2 and so on, in the order of the categories, and labels them. They are missing in the rows that the table leaves out.",
	Examples: []string{
		"tabulate region", "tabulate region urban, row missing", "tabulate region urban, chi2 exact", "tabulate region [pweight=hours]",
		"tabulate, rows(region) columns(urban) values(income) stat(mean)", "tabulate region, generate(in_region)",
		"svyset _n [pweight=age]\nsvy: tabulate region urban, row se",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareTabulation(g)
		surveyed := models.SurveyTable{Row: typed.rowPercent, Column: typed.columnPercent, Cell: typed.cellPercent, NoLabel: typed.noLabel}
		surveyed.Declare(g)
		return func(ctx context.Context, c *command.Call) error {
			t, err := typed.resolve(c)
			if err != nil {
				return err
			}
			if c.Check.Surveyed() {
				return surveyed.Show(ctx, c, typed.clauses.rows, slices.Concat(t.rows, t.columns), typed.variables.Span)
			}
			typed.clauses.tested = t.testOption() != ""
			var next plan.Relation
			if typed.stub.Given {
				t.sample, next, err = typed.withIndicators(ctx, c, t)
			} else {
				t.sample, err = typed.clauses.of(ctx, c)
			}
			if err != nil {
				return err
			}
			counted, err := t.read(ctx, c)
			if err != nil {
				return err
			}
			table := t.table(counted, c.Out.RowLimit(), c.Out.ColumnLimit())
			c.Out.Show(table)
			c.Out.MarkVariables(table, 0, t.rowKeys())
			saved := map[string]result.Value{"N": wholeIfPossible(counted.observations), "r": counted.rowCount}
			if len(t.columns) > 0 {
				saved["c"] = int64(len(counted.columns))
			}
			if t.sample.kind == syntax.SamplingWeight {
				saved["sum_w"] = counted.frequency
			}
			if typed.clauses.tested {
				tests, err := t.independence(ctx, counted, saved)
				if err != nil {
					return err
				}
				c.Out.Show(tests)
			}
			if state.Saved.Set(c.State, "r", saved); typed.stub.Given {
				return keepIndicators(ctx, c, next)
			}
			return nil
		}
	},
}

// tabulation is what a tabulate command asks for.
type tabulation struct {
	sample                sample
	groups, rows, columns expr.Schema
	// values is the variable whose statistic fills the cells, or nil for frequencies.
	values                                 *expr.Column
	statistic                              statistic
	rowPercent, columnPercent, cellPercent bool
	withMissing, byFrequency, noLabel      bool
	chi2, exact                            bool
}

type typedTabulation struct {
	variables, rows, columns               *syntax.Arg[syntax.VarList]
	clauses                                sampleClauses
	values, stub                           *syntax.Arg[syntax.Text]
	statistic                              *syntax.Arg[statistic]
	rowPercent, columnPercent, cellPercent *bool
	withMissing, byFrequency, noLabel      *bool
	chi2, exact                            *bool
}

func declareTabulation(g *syntax.Grammar) typedTabulation {
	typed := typedTabulation{
		variables:     syntax.Optional(g, syntax.Variables.As("ROWVAR [COLVAR]"), "the variables whose values are the categories"),
		clauses:       declareSample(g),
		rowPercent:    g.Flag("row", "add each cell's percentage of its row"),
		columnPercent: g.Flag("col|column", "add each cell's percentage of its column"),
		cellPercent:   g.Flag("cell", "add each cell's percentage of the whole"),
		withMissing:   g.Flag("missing|miss|m", "count missing as a category"),
		byFrequency:   g.Flag("sort", "put the most frequent rows first"),
		chi2:          g.Flag("chi2", "test the rows and columns for independence, by Pearson's chi-squared"),
		exact:         g.Flag("exact|e", "test the same by Fisher's exact test"),
		rows:          syntax.Option(g, "rows", syntax.Variables, "the variables of the rows"),
		columns:       syntax.Option(g, "columns", syntax.Variables, "the variables of the columns"),
		values:        syntax.Option(g, "values", syntax.Variable, "the variable whose statistic fills the cells"),
		statistic:     syntax.Option(g, "stat", statisticForm, "that statistic; the mean by default"),
		stub:          syntax.Option(g, "generate|gen|g", syntax.NewName.As("STUB"), "add a variable of 0 and 1 for each category"),
		noLabel:       command.NoLabel(g),
	}
	g.Check(func() error {
		switch {
		case typed.variables.Given == typed.rows.Given || typed.variables.Given && typed.columns.Given:
			return lang.Errorf(lang.SyntaxError, "give either one or two variables, or rows() with or without columns()")
		case typed.statistic.Given && !typed.values.Given:
			return lang.Errorf(lang.SyntaxError, "stat() needs values(), the variable to take it of").At(typed.statistic.Span)
		case typed.values.Given && (*typed.rowPercent || *typed.columnPercent || *typed.cellPercent || *typed.chi2 || *typed.exact):
			return lang.Errorf(lang.SyntaxError, "row, col, cell, chi2 and exact work on counts of rows, so they do not go with values()").At(typed.values.Span)
		}
		return nil
	})
	return typed
}

func (typed typedTabulation) resolve(c *command.Call) (t tabulation, err error) {
	t = tabulation{
		statistic: typed.statistic.Or(mean), rowPercent: *typed.rowPercent, columnPercent: *typed.columnPercent, cellPercent: *typed.cellPercent,
		withMissing: *typed.withMissing, byFrequency: *typed.byFrequency, chi2: *typed.chi2, exact: *typed.exact, noLabel: *typed.noLabel,
	}
	if t.groups, err = c.Check.By(); err != nil {
		return t, err
	}
	resolve := func(list syntax.VarList) expr.Schema {
		columns, unknown := c.State.Data.Columns.Resolve(list)
		err = cmp.Or(err, unknown)
		return columns
	}
	t.rows, t.columns = resolve(typed.rows.Value), resolve(typed.columns.Value)
	var named expr.Schema
	for item := range slices.Chunk(typed.variables.Value, 1) {
		named = append(named, resolve(item)...)
	}
	if len(named) > 0 {
		t.rows, t.columns = named[:1], named[1:]
	}
	switch {
	case err != nil:
	case len(named) > 2:
		err = lang.Errorf(lang.SyntaxError, "tabulate takes one or two variables, and these are %d", len(named)).At(typed.variables.Span).
			Hintf("for more, write tabulate, rows(a b) columns(c)")
	case typed.values.Given:
		if values := resolve(syntax.VarList{{Name: typed.values.Value}}); err == nil {
			t.values, err = &values[0], t.statistic.admit(values, typed.values.Span)
		}
	default:
		err = t.admitTests(typed.clauses.weight)
	}
	return t, err
}

// rowKeys gives the variables that label a row of the table.
func (t tabulation) rowKeys() expr.Schema { return slices.Concat(t.groups, t.rows) }
