// Package reshaping holds the commands that turn columns into rows, and rows into columns.
package reshaping

import (
	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

// MaxReshapeColumns bounds the variables that a reshape makes, or gathers.
const MaxReshapeColumns = 10_000

// Family lists the commands.
var Family = runtime.Family{
	Title:    "Reshaping",
	Commands: []runtime.Command{longCommand, wideCommand},
	Foreign:  map[string]string{"melt": "write reshape long", "pivot": "write reshape wide"},
}

func declareIdentifiers(g *lang.Grammar) *lang.Arg[lang.VarList] {
	return lang.RequiredOption(g, "i", lang.Variables, "the variables that identify a row of the wide form")
}

func warnOfDropped(c *runtime.Call, dropped expr.Schema) {
	if len(dropped) > 0 {
		c.Warnf("Dropped %s: %s. To keep a variable, add it to i().", runtime.Plural(len(dropped), "other variable"), runtime.Listed(dropped.Names()))
	}
}
