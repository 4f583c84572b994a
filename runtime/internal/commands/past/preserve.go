package past

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// MaxPreserved bounds the data that wait for restore.
const MaxPreserved = 100

var preserveCommand = command.Command{
	Name: "preserve", Purpose: command.Controls,
	Summary:  "Set the data aside until restore",
	Manual:   "It copies nothing, and pairs of preserve and restore may nest. Preserved data outlast the cell, but the end of a program restores what it preserved.",
	Examples: []string{"preserve\ncollapse (mean) income, by(region)\nlist\nrestore"},
	Declare: func(*syntax.Grammar) command.Run {
		return func(_ context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			waiting, _ := state.Preserved.Peek(c.State, "")
			if len(waiting) == MaxPreserved {
				return lang.Errorf(lang.LimitExceeded, "at most %d preserves may wait for their restore", MaxPreserved).Hintf("restore, not forgets one")
			}
			state.Preserved.Set(c.State, "", append(slices.Clone(waiting), data))
			c.Out.Asidef("Preserved %s.", wording.Shape(data.Relation))
			return nil
		}
	},
}

var restoreCommand = command.Command{
	Name:     "restore",
	Summary:  "Go back to the data of the last preserve",
	Manual:   "The data come back as they were, with their mode and what was declared of them, such as a panel.",
	Examples: []string{"preserve\nkeep if urban\nrestore", "preserve\nrestore, not"},
	Declare: func(g *syntax.Grammar) command.Run {
		not := g.Flag("not", "forget the preserved data, and keep the present ones")
		return func(_ context.Context, c *command.Call) error {
			waiting, _ := state.Preserved.Peek(c.State, "")
			if len(waiting) == 0 {
				return lang.Errorf(lang.ExecutionError, "no data are preserved").Hintf("undo takes back changes without preserve")
			}
			data := waiting[len(waiting)-1]
			if state.Preserved.Set(c.State, "", slices.Clone(waiting[:len(waiting)-1])); *not {
				c.Out.Notef("Forgot the preserved data.")
				return nil
			}
			c.State.Restore(data)
			c.Out.Notef("Restored %s.", wording.Shape(data.Relation))
			return nil
		}
	},
}
