package scripting

import (
	"context"
	"iter"
	"math"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const (
	mostLoopValues = 1_000_000
	// largestLoopValue keeps whole numbers exact in a float64.
	largestLoopValue = 999_999_999_999_999
)

var forvaluesCommand = command.Command{
	Name: "forvalues", Aliases: []string{"forval", "forv"}, Script: command.OpensBlock,
	Summary:  "Repeat commands for a range of numbers",
	Manual:   "The range is FIRST/LAST, or FIRST(STEP)LAST, with both ends included. The block is written as for foreach.",
	Examples: []string{"forvalues k = 2/3 {\n  generate age$k = age^$k\n}", "forvalues low = 20(10)40\n  count if age >= $low\nend"},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, macroName, "the macro that holds each number")
		g.Literal("=")
		values := syntax.Required(g, syntax.Form[iter.Seq[string]]{Usage: "FIRST/LAST|FIRST(STEP)LAST", Parse: parseNumberRange}, "the numbers")
		return func(_ context.Context, c *command.Call) error {
			c.Script.Macro, c.Script.Values = name.Value.Text, values.Value
			return nil
		}
	},
}

func parseNumberRange(p *syntax.Parser) iter.Seq[string] {
	start := p.Offset()
	first, step := p.Float(), 1.0
	if p.Accept("(") {
		step = p.Float()
		p.Expect(")")
	} else {
		p.Expect("/")
	}
	// The margin keeps the last value of 0(0.1)0.3, which binary fractions would lose.
	const margin, decimals, digits = 1e-9, 12, 15
	last := p.Float()
	count := math.Floor((last-first)/step+margin) + 1
	if math.Abs(step) < 1e-9 {
		p.Failf(p.From(start), "the step cannot be zero, or nearer to it than 1e-9")
	} else if max(math.Abs(first), math.Abs(last)) > largestLoopValue {
		p.Fail(lang.Errorf(lang.LimitExceeded, "a loop's values may have at most 15 digits").At(p.From(start)).Hintf("list them with foreach"))
	} else if count > mostLoopValues {
		p.Fail(lang.Errorf(lang.LimitExceeded, "a loop may have at most %s", wording.Plural(mostLoopValues, "value")).At(p.From(start)))
	}
	return func(yield func(string) bool) {
		for i := 0.0; i < count; i++ {
			value := first + i*step
			if value != math.Trunc(value) {
				value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'f', decimals, 64), 64)
				value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
			}
			if !yield(result.Text(value + 0)) {
				return
			}
		}
	}
}
