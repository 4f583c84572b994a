package files

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

var useCommand = runtime.Command{
	Name:     "use",
	Summary:  "Load a file or a named table",
	Manual:   "Loads a file, or makes a named table the active data.",
	Examples: []string{"use shops.parquet", "use shops.parquet, lazy"},
	Declare: func(g *lang.Grammar) runtime.Run {
		name := lang.Required(g, lang.TableOrPath.As("FILE|TABLE"), "a file, or a named table")
		lazy := g.Flag("lazy", "scan a Parquet file on demand")
		engine := lang.Option(g, "engine", lang.Choice("duckdb", "polars"), "what runs lazy data")
		return func(ctx context.Context, c *runtime.Call) error {
			data, err := load(ctx, c, name.Value, *lazy, engine.Value)
			if err == nil {
				err = c.Activate(ctx, data)
			}
			if err == nil {
				c.Notef("Loaded %s: %s.", name.Value.Text, runtime.Shape(c.State.Data.Relation))
			}
			return err
		}
	},
}

func load(ctx context.Context, c *runtime.Call, name lang.Text, lazy bool, engine string) (runtime.Dataset, error) {
	if !lazy {
		data, err := Open(ctx, c, name)
		if err != nil {
			return runtime.Dataset{}, err
		}
		return *data, nil
	}
	relation, err := openParquet(ctx, c, name, false)
	relation.Rows = plan.UnknownRows
	data := runtime.Dataset{Relation: relation, Source: name.Text, Mode: runtime.DuckDBLazy}
	if err == nil && engine == "polars" {
		data.Mode, err = runtime.PolarsLazy, c.Polars().Start(ctx)
	}
	return data, err
}
