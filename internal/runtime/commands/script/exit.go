package script

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var exitCommand = runtime.Command{
	Name: "exit", Aliases: []string{"quit"},
	Summary:  "Stop here",
	Manual:   "Ends a script successfully. In a notebook it ends only the cell, and the kernel keeps running.",
	Examples: []string{"exit"},
	Declare: func(*lang.Grammar) runtime.Run {
		return func(_ context.Context, c *runtime.Call) error {
			if c.Host().Notebook {
				c.Asidef("Stopped this cell; the kernel is still running.")
			}
			c.Exit()
			return nil
		}
	},
}
