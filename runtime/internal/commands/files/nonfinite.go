package files

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// mostLazyValues bounds what opening lazy data reads of them.
const mostLazyValues = 4_000_000

// warnOfNonFinite names the columns of Parquet and Feather files, and of databases, that hold NaN or an infinity.
// Other programs often write NaN for missing. The readers of text have their own warning.
func (l *loader) warnOfNonFinite(ctx context.Context, parts []part) error {
	var names []string
	for _, p := range parts {
		suspects := p.suspects()
		if suspects == nil {
			continue
		}
		rows := p.Relation
		if most := mostLazyValues / int64(len(suspects)*len(parts)); l.lazy && rows.Rows > most {
			rows = rows.Slice(0, most)
		}
		counters := make([]*expr.Expr, len(suspects))
		for i, column := range suspects {
			counters[i] = expr.CountWhere(expr.All(column.Ref().Present(), expr.Apply(expr.Finite, column.Type, column.Ref()).Missing()))
		}
		// Damaged rows are no reason to refuse the other columns. A command that needs them will say so.
		counts, _ := l.c.Query.Counts(ctx, rows, counters...)
		for i, column := range suspects {
			if counts[i] > 0 && !slices.Contains(names, column.Name) {
				names = append(names, column.Name)
			}
		}
	}
	if names != nil {
		l.notef(result.Warning, "%s: NaN and Inf are values, not missing, and NaN is above every number; "+
			"replace %[2]s = %[2]s + 0 makes them missing.", formats.List(names), lang.QuoteName(names[0]))
	}
	return ctx.Err()
}

// suspects gives the floating-point columns of which nothing rules out NaN.
func (p part) suspects() (columns expr.Schema) {
	for i, column := range p.Columns {
		vouched := i < len(p.footer.Finite) && p.footer.Finite[i]
		if column.Type.Floating() && !vouched && (p.scan != nil || p.format.Is(datafile.Feather, datafile.SQLite, postgreSQL)) {
			columns = append(columns, column)
		}
	}
	return columns
}
