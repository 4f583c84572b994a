// Package commands gathers TabDat's commands. Each family is a package of its own, in which a
// command is one file and one transcript under testdata.
package commands

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/charts"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/files"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/inspect"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/labels"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/making"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/models"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/past"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/replication"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/reshaping"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/rows"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/scripting"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/summaries"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/tables"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/variables"
)

// Catalog gives all the commands, in the manual's order.
func Catalog() *command.Catalog {
	return command.NewCatalog(
		files.Family,

		inspect.Family,

		summaries.Family,

		variables.Family,

		labels.Family,

		rows.Family,

		making.Family,

		reshaping.Family,

		tables.Family,

		past.Family,

		replication.Family,

		charts.Family,

		models.Family,

		scripting.Family,
	)
}
