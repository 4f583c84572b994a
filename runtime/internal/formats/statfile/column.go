package statfile

import (
	"cmp"
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// column is a variable, with what its values have shown.
type column struct {
	variable
	program *program
	// clock is the one that fits all values so far.
	clock                                clock
	hasNumbers, hasFractions, hasReasons bool
	// reasons are the labels of its missing values, by their codes.
	reasons map[string]string
}

// isReason reports whether a value is missing for a stated reason.
func (v *variable) isReason(x value) bool {
	for _, span := range v.Missing {
		if x.Text == span[0].Text && span[0].Number <= x.Number && x.Number <= span[1].Number {
			return true
		}
	}
	return x.Number.tag() != 0
}

// isBlank takes text of only spaces for missing, as SAS does, since neither program has any other empty text.
func (v *variable) isBlank(x value) bool {
	return math.IsNaN(float64(x.Number)) || v.IsText && x.Text == ""
}

func (c *column) reason(x value) string {
	if !c.isReason(x) {
		return ""
	}
	code := c.spell(x)
	return cmp.Or(c.reasons[code], code)
}

func (c *column) survey(from *cells) {
	for row := range from.len() {
		switch x := from.at(row); {
		case c.isReason(x):
			c.hasReasons = true
		case !c.IsText && !c.isBlank(x):
			c.hasNumbers, c.hasFractions = true, c.hasFractions || !isWhole(x.Number)
			for c.clock != noClock && !c.program.fits(c.clock, float64(x.Number)) {
				c.clock = c.program.after(c.clock)
			}
		}
	}
}

// isWhole leaves out the numbers from which on a double skips some.
func isWhole(x double) bool { return math.Abs(float64(x)) <= 1<<53 && x == double(int64(x)) }

func (c *column) columnType() expr.Type {
	switch {
	case c.IsText:
		return expr.Varchar
	case c.clock == dateClock:
		return expr.Date
	case c.clock == timestampClock:
		return expr.Timestamp
	case c.clock == timeClock:
		return expr.Time
	case c.hasNumbers && !c.hasFractions:
		return expr.BigInt
	}
	return expr.Double
}

func describe(columns []column, table *formats.Table) {
	var elapsed []string
	for _, c := range columns {
		described := expr.NewColumn(c.Name, c.columnType())
		described.Label = c.Label
		table.Schema = append(table.Schema, described)
		if c.clock == elapsedClock {
			elapsed = append(elapsed, c.Name)
		} else if c.clock == noClock && c.program.clockOf(c.variable) != noClock {
			table.Warn("%s stayed a number: not every value is a whole date in its format %s.", c.Name, c.Format)
		}
	}
	if elapsed != nil {
		table.Note("Elapsed times were read as numbers of seconds: %s.", formats.List(elapsed))
	}
}

func (c *column) fill(to *plan.Vector, from *cells) {
	rows := from.len()
	for row := range rows {
		switch x := from.at(row); {
		case c.isBlank(x) || c.isReason(x):
			formats.SetMissing(to, row, rows)
		case c.IsText:
			to.Texts[row] = x.Text
		case to.Floats != nil:
			to.Floats[row] = float64(x.Number)
		default:
			to.Ints[row] = c.program.ticks(c.clock, float64(x.Number))
		}
	}
}
