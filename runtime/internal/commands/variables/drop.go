package variables

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var dropCommand = command.Command{
	Name: "drop", By: true,
	Summary: "Drop variables, rows or named tables",
	Manual: "With if or in, drops the rows where the condition is true; a row whose condition is missing stays.\n\n" +
		"drop table NAMES forgets named tables, unless the data have a variable called table and variables of those names.",
	Examples: []string{"drop hours urban", "drop if income == null", "store old\ndrop table old"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice := declareVariablesOrRows(g, "the variables to drop")
		return func(ctx context.Context, c *command.Call) error {
			list := choice.Variables.Value
			if choice.Rows.Given() {
				// A missing condition keeps the row, so this is not a plain negation.
				return filterRows(ctx, c, choice.Rows, func(condition *expr.Expr) *expr.Expr { return condition.IsTrue().Not() })
			}
			if namesTables(c.State.Data, list) {
				return dropTables(c, list[1:])
			}
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			dropped, err := data.Columns.Resolve(list)
			if err != nil {
				return err
			}
			c.Out.Notef("Dropped %s.", wording.Listed(dropped.Names()))
			return c.Data.Set(ctx, data.Select(data.Columns.Without(dropped)))
		}
	},
}

func namesTables(data *state.Dataset, list syntax.VarList) bool {
	if len(list) < 2 || list[0].Name.Quoted || !strings.EqualFold(list[0].Name.Text, "table") {
		return false
	}
	if data == nil {
		return true
	}
	_, err := data.Columns.Resolve(list)
	return err != nil
}

func dropTables(c *command.Call, list syntax.VarList) error {
	for _, item := range list {
		if _, err := c.Data.Table(item.Name); err != nil {
			return err
		}
		state.Tables.Delete(c.State, item.Name.Text)
		c.Out.Notef("Dropped the table %s.", item.Name.Text)
	}
	return nil
}
