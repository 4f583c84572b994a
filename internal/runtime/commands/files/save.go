package files

import (
	"context"
	"os"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/duckdb"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/formats/atomicfile"
)

var saveCommand = runtime.Command{
	Name:     "save",
	Summary:  "Write the data to a file",
	Manual:   "Writes the active data.",
	Examples: []string{"save copy.parquet, replace"},
	Declare: func(g *lang.Grammar) runtime.Run {
		name := lang.Required(g, lang.Path, "the file to write")
		replace := g.Flag("replace", "overwrite the file if it exists")
		return func(ctx context.Context, c *runtime.Call) error {
			data, err := c.Data()
			if err != nil {
				return err
			}
			path, err := runtime.ExpandPath(name.Value.Text)
			if err != nil {
				return err
			}
			if _, err := os.Stat(path); err == nil && !*replace {
				return lang.Errorf(lang.FileError, "%s already exists", name.Value.Text).At(name.Span).Hintf("add the option replace")
			}
			if err := c.Release(ctx, path); err != nil {
				return err
			}
			c.Notef("Saved %s.", name.Value.Text)
			return atomicfile.Replace(path, func(temporary string) error {
				return c.InDuckDB(func() error {
					query := duckdb.SelectSQL(data.Node, duckdb.Declared(data.Columns), data.Columns.Names()...)
					return c.DuckDB().Exec(ctx, "COPY ("+query+") TO "+duckdb.Quote(temporary)+" (FORMAT parquet, USE_TMP_FILE false)")
				}, data.Relation)
			})
		}
	},
}
