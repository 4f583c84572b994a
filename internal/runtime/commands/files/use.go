package files

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

var useCommand = runtime.Command{
	Name:    "use",
	Summary: "Load a file or a named table",
	Manual: "Reads Parquet, CSV, TSV, Stata (.dta), Excel (.xlsx), Feather, JSON and JSON Lines, by the file's extension; text formats may be gzipped. " +
		"The file may also be an http or https address, a pattern such as \"sales_*.csv\", or a folder of Parquet files, whose key=value subfolders " +
		"become variables. Several files are stacked by the names of their columns.\n\n" +
		"Types come from the whole file, and no value is rounded and no row dropped to fit a guess. The notes say what was assumed, " +
		"and name the option that settles what was not.\n\n" +
		"The data are a snapshot: later changes to the file are not seen. With lazy, Parquet is scanned where it lies, each time that a command needs it.",
	Examples: []string{
		"use shops.parquet", "use shops.parquet, lazy",
		"export shops.csv, replace\nuse shops.csv, text(id) into(typed)",
	},
	Declare: func(g *lang.Grammar) runtime.Run {
		name := lang.Required(g, lang.TableOrPath.As("FILE|TABLE"), "a file, a pattern, a folder, an address or a named table")
		lazy := g.Flag("lazy", "scan Parquet on demand")
		engine := lang.Option(g, "engine", lang.Choice("duckdb", "polars"), "what runs lazy data; duckdb by default")
		into := lang.Option(g, "into", lang.NewName, "load a named table, and leave the active data alone")
		g.Flag("clear", "accepted for Stata's sake; undo brings back the earlier data")
		options := readOptions(g)
		g.Check(func() error {
			if engine.Given && !*lazy {
				return lang.Errorf(lang.SyntaxError, "engine is only for lazy data").At(engine.Span).Hintf("write lazy engine=%s", engine.Value)
			}
			return nil
		})
		return func(ctx context.Context, c *runtime.Call) error {
			l := loader{c: c, options: options, lazy: *lazy && !into.Given}
			data, err := l.open(ctx, name.Value)
			switch {
			case err != nil:
				return err
			case into.Given:
				_, err = c.NameTable(ctx, into.Value, data)
			default:
				err = activate(ctx, c, data, engine.Value)
			}
			if *lazy && data.Mode == runtime.Eager {
				c.Asidef("The data are eager: only Parquet files that become the active data can be lazy.")
			}
			c.Show(l.notes...)
			return err
		}
	},
}

func activate(ctx context.Context, c *runtime.Call, data runtime.Dataset, engine string) error {
	if data.Mode != runtime.Eager {
		if data.Rows = plan.UnknownRows; engine == "polars" {
			data.Mode = runtime.PolarsLazy
			if err := c.Polars().Start(ctx); err != nil {
				return err
			}
		}
	}
	if err := c.Activate(ctx, data); err != nil {
		return err
	}
	switch data = *c.State.Data; {
	case data.Table != "":
		c.Notef("Loaded the table %s: %s.", data.Table, runtime.Shape(data.Relation))
	case data.Mode == runtime.Eager:
		c.Notef("Loaded %s: %s.", data.Source, runtime.Shape(data.Relation))
	default:
		c.Notef("Opened %s lazily: %s.", data.Source, runtime.Shape(data.Relation))
	}
	if data.Reason == runtime.PolarsFallback {
		c.Asidef("The data are eager: Polars cannot read these files exactly as they are. engine=duckdb keeps them lazy.")
	}
	return nil
}
