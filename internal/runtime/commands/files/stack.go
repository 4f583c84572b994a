package files

import (
	"context"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/formats"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

// stacked is one column of several parts. Where a part lacks it, the Column is the zero one.
type stacked struct {
	name  string
	parts []expr.Column
}

// stack gives the parts' rows in turn, with their columns matched by name.
func (l *loader) stack(ctx context.Context, parts []part) (plan.Relation, error) {
	if len(parts) == 1 {
		return parts[0].Relation, nil
	}
	var all []stacked
	places, unions, rows := map[string]int{}, make([]plan.UnionPart, len(parts)), int64(0)
	for i, p := range parts {
		unions[i].Input, rows = p.Node, rows+p.Rows
		for _, column := range p.Columns {
			if _, known := places[column.Name]; !known {
				places[column.Name], all = len(all), append(all, stacked{column.Name, make([]expr.Column, len(parts))})
			}
			all[places[column.Name]].parts[i] = column
		}
	}
	var columns expr.Schema
	var partial []string
	for _, s := range all {
		if slices.ContainsFunc(s.parts, func(column expr.Column) bool { return column.Name == "" }) {
			partial = append(partial, s.name)
		}
		values, err := l.unify(ctx, s, parts)
		if err != nil {
			return plan.Relation{}, err
		}
		for i, value := range values {
			unions[i].Values = append(unions[i].Values, value)
		}
		columns = append(columns, l.withLabels(values[0].Column(s.name), s))
	}
	if partial != nil {
		l.notef(result.Warning, "Not in every file, and missing in the others: %s.", formats.List(partial))
	}
	relation := plan.Stack(columns, unions...)
	relation.Rows = rows
	return relation, nil
}

// unify gives a column's value in each part, in one type.
func (l *loader) unify(ctx context.Context, s stacked, parts []part) ([]*expr.Expr, error) {
	values := make([]*expr.Expr, len(parts))
	for i, column := range s.parts {
		if values[i] = expr.Constant(expr.Null, nil); column.Name != "" {
			values[i] = column.Ref()
		}
	}
	unified, agree := expr.Unify(values...)
	if !agree {
		// A column without values has whatever type its writer or our reader fell back on, which decides nothing.
		first := -1
		for i, value := range values {
			if value.Type == expr.Null {
				continue
			}
			present, err := l.c.Counts(ctx, parts[i].Relation, expr.Statistic(expr.Count, value))
			switch {
			case err != nil:
				return nil, err
			case present[0] == 0:
				values[i] = expr.Constant(expr.Null, nil)
			case first < 0:
				first = i
			case value.Domain() != values[first].Domain():
				return nil, formats.Errorf("%s is %s in %s, but %s in %s", s.name, values[first].Domain(), parts[first].name.Text, value.Domain(), parts[i].name.Text).
					WithHint("load the files one by one to see why; for CSV, Excel and JSON, na(), dateformat() or text(%s) may settle it", s.name)
			}
		}
		unified, _ = expr.Unify(values...)
	}
	return unified, l.refuseRounding(ctx, s.name, parts, values, unified[0].Type)
}

// refuseRounding fails if whole numbers that would become floating have more digits than those keep. For fractions it warns.
func (l *loader) refuseRounding(ctx context.Context, name string, parts []part, values []*expr.Expr, common expr.Type) error {
	const largestWhole, digitsKept = 1 << 53, 15
	for i, value := range values {
		if precision, scale, _ := value.Type.Decimal(); common.Floating() && scale > 0 && precision > digitsKept {
			l.notef(result.Warning, "%s is %s in %s, and was read as %s, which keeps %d digits.", name, value.Type, parts[i].name.Text, common, digitsKept)
		}
		if !common.Floating() || !value.Type.Integral() {
			continue
		}
		beyond := expr.Any(expr.Relate(expr.Greater, value, expr.Int(largestWhole)), expr.Relate(expr.Less, value, expr.Int(-largestWhole)))
		if count, err := l.c.Count(ctx, parts[i].Where(beyond)); err != nil {
			return err
		} else if count > 0 {
			return formats.Errorf("%s has fractions in one file, and in %s whole numbers too long to keep beside them", name, parts[i].name.Text).
				WithHint("load the files one by one, convert it and append them")
		}
	}
	return nil
}

// withLabels gives a column the first variable label of its parts, and all their value labels unless they disagree.
func (l *loader) withLabels(column expr.Column, s stacked) expr.Column {
	for _, other := range slices.Backward(s.parts) {
		if other.Label != "" {
			column.Label = other.Label
		}
	}
	for _, other := range s.parts {
		if other.Values == nil || column.Type.Domain() != expr.Numeric {
			continue
		}
		if column.Values == nil {
			column.Values = &expr.ValueLabels{Name: other.Values.Name, Texts: map[int64]string{}}
		}
		for code, text := range other.Values.Texts {
			if earlier, known := column.Values.Texts[code]; known && earlier != text {
				l.notef(result.Warning, "The files give the codes of %s different labels, so it has none; the codes may not be comparable.", s.name)
				column.Values = nil
				return column
			}
		}
		maps.Copy(column.Values.Texts, other.Values.Texts)
	}
	return column
}
