package past

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

// MaxPreserved bounds the data that wait for restore.
const MaxPreserved = 100

// stack holds the preserved data, the latest last.
type stack []*runtime.Dataset

// Plans keeps what the preserved data read from being freed.
func (s stack) Plans() (plans []plan.Node) {
	for _, data := range s {
		plans = append(plans, data.Node)
	}
	return plans
}

const preserved runtime.Slot[stack] = "preserved"

var preserveCommand = runtime.Command{
	Name:     "preserve",
	Summary:  "Set the data aside until restore",
	Manual:   "It copies nothing, and pairs of preserve and restore may nest. Preserved data outlast the cell.",
	Examples: []string{"preserve\ncollapse (mean) income, by(region)\nlist\nrestore"},
	Declare: func(*lang.Grammar) runtime.Run {
		return func(_ context.Context, c *runtime.Call) error {
			data, err := c.Data()
			if err != nil {
				return err
			}
			waiting, _ := preserved.Peek(c.State, "")
			if len(waiting) == MaxPreserved {
				return lang.Errorf(lang.LimitExceeded, "at most %d preserves may wait for their restore", MaxPreserved).Hintf("restore, not forgets one")
			}
			preserved.Set(c, "", append(slices.Clone(waiting), data))
			c.Asidef("Preserved %s.", runtime.Shape(data.Relation))
			return nil
		}
	},
}

var restoreCommand = runtime.Command{
	Name:     "restore",
	Summary:  "Go back to the data of the last preserve",
	Manual:   "The data come back as they were, with their mode and their panel.",
	Examples: []string{"preserve\nkeep if urban\nrestore", "preserve\nrestore, not"},
	Declare: func(g *lang.Grammar) runtime.Run {
		not := g.Flag("not", "forget the preserved data, and keep the present ones")
		return func(_ context.Context, c *runtime.Call) error {
			waiting, _ := preserved.Peek(c.State, "")
			if len(waiting) == 0 {
				return lang.Errorf(lang.ExecutionError, "no data are preserved").Hintf("undo takes back changes without preserve")
			}
			data := waiting[len(waiting)-1]
			if preserved.Set(c, "", slices.Clone(waiting[:len(waiting)-1])); *not {
				c.Notef("Forgot the preserved data.")
				return nil
			}
			c.Restore(data)
			c.Notef("Restored %s.", runtime.Shape(data.Relation))
			return nil
		}
	},
}
