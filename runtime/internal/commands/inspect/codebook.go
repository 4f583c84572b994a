package inspect

import (
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var codebookCommand = command.Command{
	Name: "codebook", Tables: true, Reach: command.Looks,
	Summary:  "Count each variable's missing and distinct values",
	Manual:   "The examples are the first distinct values among the first thousand rows or, failing those, the smallest value.",
	Examples: []string{"codebook", "codebook income region"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice, noLabel := command.ChooseOptional(g, "the variables; all by default"), command.NoLabel(g)
		return func(ctx context.Context, c *command.Call) error {
			relation, err := choice.Of(ctx, c)
			if err != nil {
				return err
			}
			shown := relation.Columns[:min(int64(len(relation.Columns)), c.Out.RowLimit())]
			table, err := codebook(ctx, c, relation.Select(shown), !*noLabel)
			if err != nil {
				return err
			}
			addLabels(table, shown)
			tabular.NoteCutRows(table, int64(len(relation.Columns)-len(shown)), "variable")
			c.Out.Show(table)
			return nil
		}
	},
}

func codebook(ctx context.Context, c *command.Call, relation plan.Relation, labels bool) (*result.Table, error) {
	const sampledRows = 1000
	// A count of distinct values takes several MiB however few they are.
	const variablesInScan = 50
	var totals []result.Value
	for columns := range slices.Chunk(relation.Columns, variablesInScan) {
		var statistics []*expr.Expr
		if totals == nil {
			statistics = append(statistics, expr.RowCount())
		}
		for _, value := range columns.Refs() {
			statistics = append(statistics, expr.Statistic(expr.Count, value), expr.Statistic(expr.CountDistinct, value), expr.Statistic(expr.Min, value))
		}
		more, err := c.Query.Totals(ctx, relation, statistics...)
		if err != nil {
			return nil, err
		}
		totals = append(totals, more...)
	}
	sample, err := c.Query.Fetch(ctx, relation.Slice(0, sampledRows))
	if err != nil {
		return nil, err
	}
	table := &result.Table{Columns: []result.Column{
		{Name: "Variable", Key: true}, {Name: "Type"}, {Name: "Nonmissing", Format: result.Count},
		{Name: "Missing", Format: result.Count}, {Name: "Distinct", Format: result.Count}, {Name: "Examples"},
	}}
	rows, _ := totals[0].(int64)
	for i, column := range relation.Columns {
		present, _ := totals[1+3*i].(int64)
		if !labels {
			column.Values = nil
		}
		table.Rows = append(table.Rows, []result.Value{
			column.Name, column.Type.String(), present, rows - present, totals[2+3*i], examples(column, sample, i, totals[3+3*i]),
		})
	}
	return table, nil
}

func examples(column expr.Column, sample [][]result.Value, at int, smallest result.Value) string {
	const wanted = 3
	var texts []string
	for _, row := range sample {
		if row[at] != nil && len(texts) < wanted {
			if text := result.Text(tabular.Labelled(column, row[at])); !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	if texts == nil {
		return result.Text(tabular.Labelled(column, smallest))
	}
	return strings.Join(texts, ", ")
}
