// Package reshaping holds the commands that turn columns into rows, and rows into columns.
package reshaping

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// MaxReshapeColumns bounds the variables that a reshape makes, or gathers.
const MaxReshapeColumns = 10_000

// Family lists the commands.
var Family = command.Family{
	Title:    "Reshaping",
	Purpose:  command.Writes,
	Commands: []command.Command{longCommand, wideCommand},
	Foreign:  map[string]string{"melt": "write reshape long", "pivot": "write reshape wide"},
}

func declareIdentifiers(g *syntax.Grammar) *syntax.Arg[syntax.VarList] {
	return syntax.RequiredOption(g, "i", syntax.Variables, "the variables that identify a row of the wide form")
}

func warnOfDropped(c *command.Call, dropped expr.Schema) {
	if len(dropped) > 0 {
		c.Out.Warnf("Dropped %s: %s. To keep a variable, add it to i().", wording.Plural(len(dropped), "other variable"), wording.Listed(dropped.Names()))
	}
}
