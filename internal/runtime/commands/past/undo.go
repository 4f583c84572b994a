package past

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var undoCommand = runtime.Command{
	Name:    "undo",
	Summary: "Take back changes to the data",
	Manual: fmt.Sprintf("It reaches %d steps back, or fewer when their stored data take more than %d GiB or the limit of set memory; "+
		"the last change can always be taken back. Named tables, macros, models and files stay as they are.", runtime.MaxUndoSteps, runtime.MaxUndoBytes>>30),
	Examples: []string{"drop if urban\nundo", "drop hours\nsort age\nundo 2"},
	Declare: func(g *lang.Grammar) runtime.Run {
		count := lang.Optional(g, lang.Whole(1, math.MaxInt32), "how many changes; 1 by default")
		return func(_ context.Context, c *runtime.Call) error {
			data, err := c.Data()
			if err != nil {
				return err
			}
			steps, past := int(count.Or(1)), c.State.Past
			if len(past) == 0 {
				return lang.Errorf(lang.ExecutionError, "there is no change to take back")
			}
			if steps > len(past) {
				return lang.Errorf(lang.ExecutionError, "only %s can be taken back", runtime.Plural(len(past), "change")).At(count.Span)
			}
			for _, before := range slices.Backward(past[len(past)-steps:]) {
				c.Notef("Took back: %s", data.ChangeFrom(before))
				data = before
			}
			c.Undo(steps)
			return nil
		}
	},
}
