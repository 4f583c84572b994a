package tables

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var appendCommand = command.Command{
	Name:    "append",
	Summary: "Add other tables' rows after the data's",
	Manual: "Variables are matched by name, and must be of one domain, but text without any value, as an empty column of a CSV file is, takes the type of the others. " +
		"Numbers widen to a common type, and it is an error if that would change one. " +
		"Without fill, all the tables must have the same variables. After clear, the tables are all the data.",
	Examples: []string{"append \"shops.parquet\"", "store all\nkeep id name\nappend all, fill"},
	Declare: func(g *syntax.Grammar) command.Run {
		names := syntax.Required(g, syntax.Form[[]syntax.Text]{Usage: inputForm.Usage + " …", Offer: inputForm.Offer, Parse: syntax.List(inputForm.Parse)}, "named tables, or files")
		fill := g.Flag("fill", "make a variable missing in the rows of a table that lacks it")
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			inputs, all := []side{activeSide(data)}, data.Columns
			for _, name := range names.Value {
				input, err := open(ctx, c, name)
				// Cleared data take the variables of the first table.
				if err == nil && !*fill && (len(all) > 0 || data.Rows > 0) {
					err = requireSameVariables(all, input.Columns, name)
				}
				if err != nil {
					return err
				}
				inputs, all = append(inputs, input), showing(data.Select(all), input.Columns.Without(all)...).Columns
			}
			if len(data.Columns) == 0 && data.Rows == 0 {
				inputs = inputs[1:]
			}
			stacked, err := stack(ctx, c, inputs, all)
			if err == nil {
				err = c.Data.ReplaceRows(ctx, stacked)
			}
			if err != nil {
				return err
			}
			passage, err := appending(ctx, c, inputs)
			c.State.Trace(passage)
			c.Out.Notef("Appended; the data have %s.", wording.Shape(c.State.Data.Relation))
			return err
		}
	},
}

func requireSameVariables(data, table expr.Schema, name syntax.Text) error {
	lacking, extra := data.Without(table), table.Without(data)
	var err *lang.Error
	switch {
	case len(extra) > 0:
		err = lang.Errorf(lang.UnknownVariable, "the data lack %s, which %s has", wording.Listed(extra.Names()), name.Text)
	case len(lacking) > 0:
		err = lang.Errorf(lang.UnknownVariable, "%s lacks %s, which the data have", name.Text, wording.Listed(lacking.Names()))
	default:
		return nil
	}
	return err.At(name.Span).Hintf("the option fill makes it missing there")
}

func stack(ctx context.Context, c *command.Call, inputs []side, all expr.Schema) (plan.Relation, error) {
	parts, columns := make([]plan.Part, len(inputs)), make(expr.Schema, len(all))
	var filled []string
	for at, column := range all {
		sources := make([]command.Source, len(inputs))
		for i, input := range inputs {
			sources[i] = input.source(column.Name)
		}
		if countPresent(sources) < len(sources) {
			filled = append(filled, column.Name)
		}
		merged, values, err := c.Check.Stack(ctx, syntax.Text{Text: column.Name}, sources...)
		if err != nil {
			return plan.Relation{}, err
		}
		columns[at], columns[at].Table = merged, column.Table
		for i, input := range inputs {
			parts[i] = plan.Part{Relation: input.Relation, Values: append(parts[i].Values, values[i])}
		}
	}
	if filled != nil {
		c.Out.Asidef("Filled with missing values: %s.", wording.Listed(filled))
	}
	return plan.Stack(columns, parts...), nil
}
