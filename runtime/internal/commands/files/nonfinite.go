package files

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// These bound what opening lazy data reads of them.
const (
	mostLazyValues   = 4_000_000
	mostRemoteValues = 50_000
)

// warnOfNonFinite names the columns of Parquet and Feather files, and of databases, that hold NaN or an infinity.
// Other programs often write NaN for missing. The readers of text have their own warning.
func (l *loader) warnOfNonFinite(ctx context.Context, parts []part) error {
	var names []string
	for _, p := range parts {
		suspects := p.suspects()
		if suspects == nil {
			continue
		}
		rows, shares := p.Relation, int64(len(suspects)*len(parts))
		if most := mostLazyValues / shares; p.listed == nil && l.lazy && rows.Rows > most {
			rows = rows.Slice(0, most)
		} else if p.listed != nil {
			var err error
			if rows, err = l.firstValues(ctx, p, suspects, 1+mostRemoteValues/shares); err != nil {
				continue
			}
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

// firstValues brings some rows of a cluster's first row group here. To count in them there, it would read the whole file.
func (l *loader) firstValues(ctx context.Context, p part, columns expr.Schema, rows int64) (plan.Relation, error) {
	return l.c.Query.Copy(ctx, p.Slice(0, min(rows, p.footer.FirstGroupRows)).Select(columns))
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
