package files

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/installed"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var useCommand = command.Command{
	Name:    "use",
	Summary: "Load a file or a named table",
	Manual: "Reads Parquet, CSV, TSV, Excel, Stata, SPSS, SAS, Feather, JSON and JSON Lines, by the file's extension, or one of them from a zip archive; " +
		"text formats may be gzipped. " +
		"The file may also be an http, https or s3 address, a pattern such as \"sales_*.csv\", or a folder of Parquet files, whose key=value subfolders " +
		"become variables. Several files are stacked by the names of their columns. " +
		"From a postgres:// address or a SQLite file, table() or query() chooses the rows.\n\n" +
		"Types come from the whole file, and no value is rounded and no row dropped to fit a guess. The notes say what was assumed, " +
		"and name the option that settles what was not. Titles above the table and notes under it are left out, and quoted.\n\n" +
		"The data are a snapshot: later changes to the file are not seen. With lazy, Parquet is scanned where it lies, each time that a command needs it. " +
		"With engine=spark the name is as the cluster sees it, and the rows stay there; the option table takes it for one in the cluster's catalogue.\n\n" +
		"A panel changes what robust and lag give, so what a file was saved with is only noted, unless the option declared asks for it.",
	Examples: []string{
		"use shops.parquet", "use shops.parquet, lazy",
		"export shops.csv, replace\nuse shops.csv, text(id) into(typed)",
		"tsset id\nsave series.parquet, replace\nuse series.parquet, declared",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, syntax.TableOrPath.As("FILE|TABLE"), "a file, a pattern, a folder, an address or a named table")
		lazy := g.Flag("lazy", "scan Parquet on demand")
		engines := installed.Keywords()
		chosen := syntax.Option(g, "engine", syntax.Choice(engines...), "what runs lazy data; "+engines[0]+" by default")
		into := syntax.Option(g, "into", syntax.NewName, "load a named table, and leave the active data alone")
		declared := g.Flag("declared", "put in force the panel, survival times and survey design that the file was saved with")
		g.Flag("clear", "accepted for Stata's sake; undo brings back the earlier data")
		options := readOptions(g)
		selectionOptions(g, options)
		catalogued := g.AlsoAsFlag("table")
		g.Check(func() error {
			if *catalogued && !slices.Contains(installed.Remotes(), chosen.Value) {
				return lang.Errorf(lang.SyntaxError, "the option table needs a value, as in table(NAME)").
					Hintf("for a table in a cluster's catalogue, write use NAME, table lazy engine=%s", installed.Remotes()[0])
			}
			if chosen.Given && !*lazy {
				return lang.Errorf(lang.SyntaxError, "engine is only for lazy data").At(chosen.Span).Hintf("write lazy engine=%s", chosen.Value)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			l := loader{c: c, options: options, lazy: *lazy && !into.Given}
			l.cluster, _ = c.Engines.Named(chosen.Value).(engine.Remote)
			open := l.open
			if *catalogued {
				open = l.catalogued
			}
			data, err := open(ctx, name.Value)
			if err == nil && *declared {
				err = l.declare(ctx, &data, name.Value)
			} else {
				l.noteDeclarations()
			}
			switch {
			case err != nil:
				return err
			case into.Given:
				_, err = c.Data.NameTable(ctx, into.Value, data)
			default:
				err = activate(ctx, c, data, c.Engines.Named(chosen.Value))
			}
			if *lazy && !data.Lazy && !c.Query.IsRemote(data.Relation) {
				c.Out.Asidef("The data are eager: only Parquet files that become the active data can be lazy.")
			}
			c.Out.Show(l.notes...)
			return err
		}
	},
}

func activate(ctx context.Context, c *command.Call, data state.Dataset, in engine.Engine) (err error) {
	lazy := data.Lazy
	if lazy {
		if data.Relation, err = c.Engines.Move(ctx, data.Relation, in); err != nil {
			return err
		}
		data.Rows = plan.UnknownRows
	}
	if err := c.Data.Activate(ctx, data); err != nil {
		return err
	}
	switch data = *c.State.Data; {
	case data.Table != "":
		c.Out.Notef("Loaded the table %s: %s.", data.Table, wording.Shape(data.Relation))
	case !data.Lazy:
		c.Out.Notef("Loaded %s: %s.", data.Source, wording.Shape(data.Relation))
	default:
		c.Out.Notef("Opened %s lazily: %s.", data.Source, wording.Shape(data.Relation))
	}
	if home := c.Engines.Home(); lazy && !data.Lazy && in != home {
		c.Out.Asidef("The data are eager: %s cannot read these files exactly as they are. engine=%s keeps them lazy.", in.Name(), engine.Keyword(home))
	}
	return nil
}
