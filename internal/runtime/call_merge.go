package runtime

import (
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
)

// Merge describes one column that takes its values from several, as append, reshape and the keys
// of a join make, and gives each source in that column's type. A nil source is all missing.
// The column keeps the labels that its sources agree on.
func (c *Call) Merge(name string, sources ...*expr.Column) (expr.Column, []*expr.Expr, *lang.Error) {
	values := make([]*expr.Expr, len(sources))
	var present expr.Schema
	for i, source := range sources {
		if values[i] = expr.Constant(expr.Null, nil); source != nil {
			values[i], present = source.Ref(), append(present, *source)
		}
	}
	first := present[0]
	values, matching := expr.Unify(values...)
	if !matching {
		other := present[slices.IndexFunc(present, func(column expr.Column) bool { return column.Type.Domain() != first.Type.Domain() })]
		err := lang.Errorf(lang.TypeMismatch, "%s is %s, but %s is %s", lang.QuoteName(first.Name), first.Type.Domain(), lang.QuoteName(other.Name), other.Type.Domain())
		if first.Name == other.Name {
			err = lang.Errorf(lang.TypeMismatch, "%s is %s in one table, but %s in another", lang.QuoteName(name), first.Type.Domain(), other.Type.Domain())
		}
		return first, nil, err.Hintf("convert one of them first, with destring or with transform and string()")
	}
	merged := values[0].Column(name)
	merged.Label, merged.Values = first.Label, first.Values
	for _, other := range present[1:] {
		if other.Name != first.Name && other.Label != first.Label {
			merged.Label = ""
		}
		var agree bool
		if merged.Values, agree = mergeLabels(merged.Values, other.Values); !agree {
			c.Warnf("The value labels for %s give one code different meanings. The first labels are kept; decode before putting the data together.", lang.QuoteName(name))
			break
		}
	}
	return merged, values, nil
}

func mergeLabels(first, second *expr.ValueLabels) (merged *expr.ValueLabels, agree bool) {
	if first == nil || first == second {
		return second, true
	}
	if second == nil {
		return first, true
	}
	texts := maps.Clone(first.Texts)
	for code, text := range second.Texts {
		if earlier, labelled := texts[code]; labelled && earlier != text {
			return first, false
		}
		texts[code] = text
	}
	return &expr.ValueLabels{Name: first.Name, Texts: texts}, true
}
