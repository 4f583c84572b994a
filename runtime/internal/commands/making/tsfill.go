package making

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var tsfillCommand = command.Command{
	Name:    "tsfill",
	Summary: "Add a row for each period that a panel skips",
	Manual: "Declare the time first, with xtset, tsset or panel. A new row has its id and its time, and is missing in the other variables. " +
		"The data are then sorted by the id and the time, and are still a panel.\n\n" +
		"A new date has the same place in its period as the id's next one, or else its last, and dates that all end their months stay so. " +
		"A new timestamp is the start of that day. " + limitManual,
	Examples: []string{"drop in 3/4\ntsset id\ntsfill\nreplace income = filldown(income)", "xtset urban id\ntsfill, full"},
	Declare: func(g *syntax.Grammar) command.Run {
		full := g.Flag("full|f", "give every id all the periods from the first of any id to the last")
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			if _, declared := data.PanelTime(); !declared {
				return lang.Errorf(lang.ExecutionError, "tsfill needs a time, and none is declared").Hintf("write xtset ID TIME first, or tsset TIME for one series")
			}
			found, err := findGaps(ctx, c, *full)
			if err != nil {
				return err
			}
			filled := *data
			if found.periods > 0 {
				more, err := found.rows(ctx, c)
				if err != nil {
					return err
				}
				filled = withMoreRows(filled, more)
			}
			filled.Relation = filled.Sort(plan.Ascending(filled.PanelKeys()...)...)
			c.Out.Notef("Added %s, and sorted by %s.", wording.Plural(found.periods, "row"), wording.Listed(filled.PanelKeys().Names()))
			if err = c.Data.Activate(ctx, filled); err == nil {
				c.State.TraceMove(state.Added, "Periods that had no row")
			}
			return err
		}
	},
}

// withMoreRows keeps what is declared, whose variables get new fields as all do.
func withMoreRows(data state.Dataset, more plan.Relation) state.Dataset {
	before := data.Columns
	data.Relation = followedBy(data.Relation, more)
	data.Declarations = data.Moved(before, data.Columns)
	return data
}

// rows makes a row for each absent period. It takes its id from the row beside the gap.
func (g *gaps) rows(ctx context.Context, c *command.Call) (plan.Relation, error) {
	data := c.State.Data
	time, _ := data.PanelTime()
	beside, when := expr.NewColumn("", expr.BigInt), expr.NewColumn("", expr.BigInt)
	absent, err := loadNumbers(ctx, c, expr.Schema{beside, when}, g.times)
	if err != nil {
		return absent, err
	}
	if ids := data.PanelIDs(); ids != nil {
		present, row := numbered(data.Relation)
		absent = absent.Join(plan.InnerJoin, present.Select(append(ids, row)), expr.Relate(expr.Equal, beside.Ref(), row.Ref())).SortDistinct(absent.Order...)
	}
	value := when.Ref().AsKeyOf(time.Held())
	if time.Type.Domain() == expr.Temporal {
		if value = expr.AfterEpoch(when.Ref(), expr.Date); time.Type.Zoned() {
			value = value.Instant(data.Panel.Zone)
		}
		value = value.CastTo(time.Held())
	}
	absent, made := absent.Compute(plan.Named{Name: time.Name, Expr: value})
	return absent.Select(append(data.PanelIDs(), made...)), nil
}
