package files

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// addPartitions makes variables of the folders named key=value. A file's own column of that name is kept.
func addPartitions(parts []part, sources []source) error {
	table, err := partitionTable(sources)
	if table == nil || err != nil {
		return err
	}
	values := make([][]*expr.Expr, len(table.Schema))
	err = table.Rows(func(batch *plan.Batch) error {
		for i, key := range table.Schema {
			for row := range batch.Rows {
				values[i] = append(values[i], batch.Vectors[i].Constant(row, key.Type))
			}
		}
		return nil
	})
	for first, n := 0, 0; n < len(parts) && err == nil; n++ {
		p, files := &parts[n], 1
		if p.scan != nil {
			files, p.scan.Partitions = len(p.scan.Files), map[expr.Field][]*expr.Expr{}
		}
		for i, key := range table.Schema {
			switch {
			case p.Columns.Index(key.Name) >= 0:
			case p.scan == nil:
				p.Relation = p.With(plan.Named{Name: key.Name, Expr: values[i][first]})
			default:
				p.scan.Partitions[key.Field], p.Columns = values[i][first:first+files], append(p.Columns, key)
			}
		}
		first += files
	}
	return err
}

// partitionTable has a row for each file and a column for each key, typed as a CSV file's are. Without keys it is nil.
func partitionTable(sources []source) (*formats.Table, error) {
	var keys []string
	rows := make([]cells.Row, len(sources))
	for i, s := range sources {
		for _, folder := range s.folders {
			key, value, found := strings.Cut(folder, "=")
			if !found || key == "" {
				continue
			}
			if key = unescape(key); !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
			rows[i].Cells = append(rows[i].Cells, make([]cells.Cell, len(keys)-len(rows[i].Cells))...)
			if value != "__HIVE_DEFAULT_PARTITION__" {
				rows[i].Cells[slices.Index(keys, key)] = cells.Cell{Text: unescape(value), Form: cells.Quoted}
			}
		}
	}
	if keys == nil {
		return nil, nil
	}
	table := &formats.Table{}
	return table, cells.Fill(table, cells.Named(keys), rows, cells.Options{Markers: []string{}, Decimal: '.'})
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil && utf8.ValidString(plain) {
		return plain
	}
	return text
}
