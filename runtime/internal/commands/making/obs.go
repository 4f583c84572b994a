package making

import (
	"context"
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var setObsCommand = command.Command{
	Name:     "set obs",
	Summary:  "Make rows, or add missing ones",
	Manual:   "Without data, or after clear, it makes rows that have no variables until generate or input adds some. Otherwise it adds rows at the end, in which every variable is missing. It never removes one. " + limitManual,
	Examples: []string{"clear\nset obs 100\ngenerate x = rnormal()", "set obs 13\nreplace name = \"Mill Music\" in 13"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.Whole(0, math.MaxInt64), "the number of rows that the data are to have")
		return func(ctx context.Context, c *command.Call) (err error) {
			wanted, present, data := typed.Value, int64(0), c.Data.ActiveOrNone()
			if data != nil {
				if present, err = c.Query.Count(ctx, data.Relation); err != nil {
					return err
				}
			}
			switch {
			case wanted < present:
				return lang.Errorf(lang.ExecutionError, "the data already have %s, and set obs only adds rows", wording.Plural(present, "row")).
					At(typed.Span).Hintf("clear first to start afresh; keep in chooses rows")
			case wanted-present > MaxAddedRows:
				return errTooManyRows(c, typed.Span)
			}
			c.Out.Notef("Added %s; the data have %s.", wording.Plural(wanted-present, "row"), wording.Grouped(wanted))
			return addMissingRows(ctx, c, data != nil, wanted-present)
		}
	},
}

func addMissingRows(ctx context.Context, c *command.Call, hasData bool, count int64) error {
	if hasData && count == 0 {
		return c.Data.Set(ctx, c.State.Data.Relation)
	}
	rows, err := c.Data.BareRows(ctx, count)
	switch {
	case err != nil:
		return err
	case hasData:
		return c.Data.AddRows(ctx, followedBy(c.State.Data.Relation, rows), state.Added, "Empty rows")
	}
	return c.Data.Start(ctx, rows, c.Name)
}
