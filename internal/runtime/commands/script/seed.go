package script

import (
	"context"
	"math"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
)

var seedCommand = runtime.Command{
	Name: "seed", Aliases: []string{"set seed"},
	Summary:  "Set the random numbers' seed",
	Manual:   "The same seed and the same commands give the same numbers, in every mode and on every machine. A session starts with seed 0.",
	Examples: []string{"seed 2024\ngenerate draw = runiform()"},
	Declare: func(g *lang.Grammar) runtime.Run {
		seed := lang.Required(g, lang.Whole(math.MinInt64, math.MaxInt64), "any whole number")
		return func(_ context.Context, c *runtime.Call) error {
			runtime.Random.Set(c, "", runtime.Generator{Seed: seed.Value})
			return nil
		}
	},
}
