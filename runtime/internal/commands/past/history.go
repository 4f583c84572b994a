package past

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var historyCommand = command.Command{
	Name: "history", Purpose: command.Reads, Reach: command.Looks,
	Summary:  "List the commands that made the data",
	Manual:   "The list is a script that makes the data again from their files. It has what they depend on, such as named tables, seeds, scalars, summaries and time zones, with macros, loops and programs written out, and nothing that failed or was taken back. It warns of a file that has since been overwritten.",
	Examples: []string{"summarize income\ngenerate gap = income - r(mean)\nhistory"},
	Declare: func(*syntax.Grammar) command.Run {
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			script := strings.Join(data.History(c.State.Settings.Zone), "\n")
			c.Out.Show(result.Listing{Text: script})
			if secrets.In(script) != nil {
				c.Out.Warnf("%s stands for a password, or for what may be a key or a signature. Put those back before you run this script.", secrets.Mask)
			}
			if changed := data.ChangedInputs(ctx); changed != nil {
				c.Out.Warnf("Overwritten, changed or removed since it was read: %s. So this script may no longer give these data.", wording.Listed(changed))
			}
			return ctx.Err()
		}
	},
}
