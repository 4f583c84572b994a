package files

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// alignReasons matches the files' variables of reasons by what they explain, and puts each after that variable.
// By name, one file's reasons could land in another file's own VAR_reason.
func (l *loader) alignReasons(all []stacked) (aligned []stacked) {
	reasons, taken := map[string][]expr.Column{}, map[string]bool{}
	for _, s := range all {
		taken[s.name] = true
	}
	for _, s := range all {
		for i, column := range s.parts {
			variable, holdsReasons := formats.ExplainedBy(column)
			if !holdsReasons || !taken[variable] || !strings.HasPrefix(s.name, variable+"_reason") {
				continue
			}
			if reasons[variable] == nil {
				reasons[variable] = make([]expr.Column, len(s.parts))
			}
			if reasons[variable][i].Name == "" {
				reasons[variable][i], s.parts[i] = column, expr.Column{}
			}
		}
	}
	for _, s := range all {
		taken[s.name] = slices.ContainsFunc(s.parts, func(column expr.Column) bool { return column.Name != "" })
	}
	for _, s := range slices.DeleteFunc(all, func(s stacked) bool { return !taken[s.name] }) {
		if aligned = append(aligned, s); reasons[s.name] == nil {
			continue
		}
		name := formats.NameReasons(s.name, taken)
		if aligned = append(aligned, stacked{name: name, parts: reasons[s.name], optional: true}); name != s.name+"_reason" {
			l.notef(result.Warning, "%s_reason is a variable of some file, so the reasons for %[1]s from all files are in %s.", s.name, name)
		}
	}
	return aligned
}
