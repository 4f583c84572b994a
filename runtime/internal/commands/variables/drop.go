package variables

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var dropCommand = command.Command{
	Name: "drop", By: true,
	Summary: "Drop variables, rows or named tables",
	Manual: "With if or in, drops the rows where the condition is true; a row whose condition is missing stays. drop _all leaves no rows either, as clear does, but keeps the value labels that were defined.\n\n" +
		"drop table NAMES forgets named tables, unless the data have a variable called table and variables of those names.",
	Examples: []string{"drop hours urban", "drop if income == null", "store old\ndrop table old"},
	Declare: func(g *syntax.Grammar) command.Run {
		choice, telling := declareVariablesOrRows(g, "the variables to drop")
		return func(ctx context.Context, c *command.Call) error {
			list := choice.Variables.Value
			if choice.Rows.Given() {
				return filterRows(ctx, c, choice.Rows, telling, true)
			}
			if namesTables(c.State.Data, list) {
				return dropTables(c, list[1:])
			}
			if namesAll(c.State.Data, list) {
				c.Out.Notef("Dropped all variables and rows.")
				return c.Data.Clear(ctx)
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

func namesAll(data *state.Dataset, list syntax.VarList) bool {
	name := list[0].Name
	return len(list) == 1 && name.Text == "_all" && !name.Quoted && list[0].Through.Text == "" && (data == nil || data.Columns.Index(name.Text) < 0)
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
