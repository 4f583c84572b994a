package making

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var inputCommand = command.Command{
	Name: "input", Aliases: []string{"inp"},
	Summary: "Type in rows, up to a line with end",
	Manual: "Each line below is a row, whose values are parted by spaces or commas. A bare . is missing, as are Stata's .a to .z among numbers, and text needs quotes only if it has a space or a comma.\n\n" +
		"A variable is text after str, str20 or strL, and numeric after byte, int, long, float or double; a type covers the next name, or several in brackets. " +
		"Without a type it is text only if none of its values is a bare number. No type cuts or rounds a value, so long ids keep every digit.\n\n" +
		"If there are data, new names add variables to their first rows, and input without names adds rows at their end, with a value for each variable. clear first to start afresh.",
	Examples: []string{
		"clear\ninput id str10 town income\n1 Leeds 41000\n2 \"St Ives\" .\nend",
		"keep id name\ninput\n13 \"Mill Music\"\nend",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.InputTable, "the new variables; their rows follow, and then end")
		var table typedTable
		g.Check(func() (err error) {
			if typed.Value.Variables != nil {
				table, err = readNewVariables(typed.Value)
			}
			return err
		})
		return func(ctx context.Context, c *command.Call) (err error) {
			switch data := c.Data.ActiveOrNone(); {
			case typed.Value.Variables == nil:
				err = inputRows(ctx, c, data, typed.Value.Rows)
			case data == nil:
				var rows plan.Relation
				if rows, err = table.load(ctx, c); err == nil {
					err = c.Data.Start(ctx, rows, c.Name)
				}
			default:
				err = inputVariables(ctx, c, typed.Value, table)
			}
			if err == nil {
				c.Out.Notef("Entered %s; the data have %s.", wording.Plural(len(typed.Value.Rows), "row"), wording.Shape(c.State.Data.Relation))
			}
			return err
		}
	},
}

func inputVariables(ctx context.Context, c *command.Call, typed syntax.Input, table typedTable) error {
	for _, variable := range typed.Variables {
		if c.State.Data.Columns.Index(variable.Name.Text) >= 0 {
			return lang.Errorf(lang.TargetExists, "a variable named %s already exists", lang.QuoteName(variable.Name.Text)).At(variable.Name.Span).
				Hintf("clear first to start afresh; input without names adds rows to the data")
		}
	}
	present, err := c.Query.Count(ctx, c.State.Data.Relation)
	switch {
	case err != nil:
	case present == 0:
		err = addMissingRows(ctx, c, true, int64(table.rows))
	case present < int64(table.rows):
		err = lang.Errorf(lang.ExecutionError, "the data have only %s, and these variables would be added to them", wording.Plural(present, "row")).
			At(spanOf(typed.Rows[present])).Hintf("clear first to start afresh, or make room with set obs %d", table.rows)
	}
	if err != nil {
		return err
	}
	added, err := table.load(ctx, c)
	if err != nil {
		return err
	}
	left, leftRow := numbered(c.State.Data.Relation)
	right, rightRow := numbered(added)
	joined := left.Join(plan.LeftJoin, right.Select(append(slices.Clone(added.Columns), rightRow)), expr.Relate(expr.Equal, leftRow.Ref(), rightRow.Ref()))
	return c.Data.Set(ctx, joined.SortDistinct(plan.Ascending(leftRow)...).Select(slices.Concat(left.Columns, added.Columns)))
}

func inputRows(ctx context.Context, c *command.Call, data *state.Dataset, rows [][]syntax.Text) error {
	if data == nil || len(data.Columns) == 0 {
		return lang.Errorf(lang.ExecutionError, "there are no variables to add rows to").Hintf("name new ones, as in input id x")
	}
	table, err := readMoreRows(data.Columns, rows)
	if err != nil {
		return err
	}
	added, err := table.load(ctx, c)
	if err != nil {
		return err
	}
	columns, parts := slices.Clone(data.Columns), []plan.Part{{Relation: data.Relation}, {Relation: added}}
	for i, column := range data.Columns {
		merged, values, err := c.Check.Stack(ctx, syntax.Text{Text: column.Name},
			command.Source{Column: &column, Place: "the data", Rows: &data.Relation},
			command.Source{Column: &added.Columns[i], Place: "the new rows", Rows: &added, Empty: table.isEmpty(i)})
		if err != nil {
			return err
		}
		columns[i], parts[0].Values, parts[1].Values = merged.Replacing(column), append(parts[0].Values, values[0]), append(parts[1].Values, values[1])
	}
	return c.Data.AddRows(ctx, plan.Stack(columns, parts...), state.Added, "Rows typed in")
}
