// Package inspect holds the commands that show the data as they are.
package inspect

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Family lists the commands.
var Family = command.Family{
	Title:    "Looking at the data",
	Purpose:  command.Reads,
	Commands: []command.Command{describeCommand, countCommand, headCommand, tailCommand, listCommand, browseCommand, codebookCommand, misstableCommand, statusCommand},
	Foreign: map[string]string{"edit": "write replace … in N; browse shows the data", "dir": "the file browser or the shell lists files",
		"ds": "write describe", "inspect": "write codebook"},
}

func showPreview(ctx context.Context, c *command.Call, relation plan.Relation, labels bool) error {
	table, err := c.Query.Preview(ctx, relation, labels)
	if err == nil {
		c.Out.Show(table)
	}
	return err
}
