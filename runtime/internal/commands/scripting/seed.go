package scripting

import (
	"context"
	"math"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var seedCommand = command.Command{
	Name: "seed", Aliases: []string{"set seed"},
	Summary:  "Set the random numbers' seed",
	Manual:   "The same seed and the same commands give the same numbers, in every mode and on every machine. A session starts with seed 0.",
	Examples: []string{"seed 2024\ngenerate draw = runiform()"},
	Declare: func(g *syntax.Grammar) command.Run {
		seed := syntax.Required(g, syntax.Whole(math.MinInt64, math.MaxInt64), "any whole number")
		return func(_ context.Context, c *command.Call) error {
			state.Random.Set(c.State, "", state.Generator{Seed: seed.Value})
			return nil
		}
	},
}
