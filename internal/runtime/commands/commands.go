// Package commands gathers TabDat's commands. Each family is a package of its own, in which a
// command is one file and one transcript under testdata.
package commands

import (
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/charts"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/files"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/inspect"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/labels"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/models"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/past"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/reshaping"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/rows"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/script"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/summaries"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/tables"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands/variables"
)

// Catalog gives all the commands, in the manual's order.
func Catalog() *runtime.Catalog {
	return runtime.NewCatalog(
		files.Family,

		inspect.Family,

		summaries.Family,

		variables.Family,

		labels.Family,

		rows.Family,

		reshaping.Family,

		tables.Family,

		past.Family,

		charts.Family,

		models.Family,

		script.Family,
	)
}
