package models

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// choice is a value for each of some variables, named as in city=1#age=40.
type choice struct {
	name  string
	fixed []stats.Fixed
}

// joined puts a mark between the names that are not empty.
func joined(mark string, names ...string) string {
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), mark)
}

// predictor gives the positions of a variable in the terms or the offset. It has two if it is both a quantity and a factor.
func (q *marginsQuery) predictor(name syntax.Text) []int {
	all := q.model.varied()
	if offset := q.model.Offset; offset != nil && !slices.Contains(all, offset.Parts[0].Variable) {
		all = append(all, offset.Parts[0].Variable)
	}
	var names []string
	for _, position := range all {
		names = append(names, q.variables[position].Name)
	}
	_, operator, bare := cutPrefixes(name.Text, func(name string) bool { return slices.Contains(names, name) })
	found := slices.DeleteFunc(all, func(position int) bool { return q.variables[position].Name != operator.Before(bare) })
	if len(found) == 0 {
		err := lang.Errorf(lang.UnknownVariable, "%s is not among the model's predictors", name.Text).At(name.Span)
		if names != nil {
			err = err.Hintf("they are %s", wording.Listed(names)).Suggest(name.Text, names)
		}
		q.fail(err)
	}
	return found
}

// named gives the positions of some predictors.
func (q *marginsQuery) named(list syntax.VarList) (positions []int) {
	for _, item := range list {
		var found []int
		switch {
		case item.Through.Text != "":
			for _, column := range q.columns(syntax.VarList{item}) {
				found = append(found, q.predictor(syntax.Text{Text: column.Name, Span: item.Name.Span})...)
			}
		case item.Name.Text == "*" || item.Name.Text == "_all":
			found = q.model.varied()
		case item.Pattern:
			found = slices.DeleteFunc(q.model.varied(), func(position int) bool {
				matches, _ := path.Match(item.Name.Text, q.variables[position].Name)
				return !matches
			})
		}
		if len(found) == 0 && item.Name.Text != "*" {
			found = q.predictor(item.Name)
		}
		for _, position := range found {
			if !slices.Contains(positions, position) {
				positions = append(positions, position)
			}
		}
	}
	return positions
}

// choose gives a variable a value in each of its roles.
func (q *marginsQuery) choose(positions []int, value syntax.Text) (c choice) {
	for _, position := range positions {
		v := q.variables[position]
		number, err := strconv.ParseFloat(value.Text, 64)
		shown := value.Text
		switch truth := slices.Index([]string{"false", "true"}, value.Text); {
		case v.factor != nil:
			code, err := v.levelNamed(value)
			q.fail(err)
			number, shown = float64(code), v.names[code]
		case v.Type == expr.Boolean && truth >= 0:
			number = float64(truth)
		case err != nil || math.IsNaN(number) || math.IsInf(number, 0):
			q.fail(lang.Errorf(lang.TypeMismatch, "%s is a quantity in the model, so it needs a number", lang.QuoteName(v.Name)).At(value.Span))
		}
		c.name, c.fixed = v.Name+"="+shown, append(c.fixed, stats.Fixed{Variable: position, Value: number})
	}
	return c
}

// levelsOf gives a choice for each level of a factor or a boolean.
func (q *marginsQuery) levelsOf(name syntax.Text) (all []choice) {
	positions := q.predictor(name)
	for _, position := range positions {
		if v := q.variables[position]; v.factor != nil {
			for code, shown := range v.names {
				c := choice{v.Name + "=" + shown, []stats.Fixed{{Variable: position, Value: float64(code)}}}
				for _, other := range positions {
					if other != position {
						c.fixed = append(c.fixed, q.choose([]int{other}, syntax.Text{Text: result.Text(v.levels.Value(code)), Span: name.Span}).fixed...)
					}
				}
				all = append(all, c)
			}
			return all
		}
	}
	if len(positions) > 0 && q.variables[positions[0]].Type == expr.Boolean {
		return []choice{q.choose(positions, syntax.Text{Text: "false"}), q.choose(positions, syntax.Text{Text: "true"})}
	}
	q.fail(lang.Errorf(lang.TypeMismatch, "%s is a quantity in the model, so it has no levels", name.Text).At(name.Span).
		Hintf("write margins, at(%s=(0 1)) with the values that you want, or margins, dydx(%[1]s)", lang.QuoteName(name.Text)))
	return nil
}

// cross pairs each of some choices with each of some others.
func (q *marginsQuery) cross(slower, faster []choice, span lang.Span) (all []choice) {
	if !q.requireRoom(len(slower), len(faster)) {
		return nil
	}
	for _, a := range slower {
		for _, b := range faster {
			for _, fixed := range b.fixed {
				if slices.ContainsFunc(a.fixed, func(f stats.Fixed) bool { return f.Variable == fixed.Variable }) {
					q.fail(lang.Errorf(lang.SyntaxError, "%s is given values twice", lang.QuoteName(q.variables[fixed.Variable].Name)).At(span))
				}
			}
			all = append(all, choice{joined("#", a.name, b.name), slices.Concat(a.fixed, b.fixed)})
		}
	}
	return all
}

// cellsOf gives the levels of what was typed as one term. In a##b those are a's, b's and their cells.
func (q *marginsQuery) cellsOf(typed interaction) (all []choice) {
	for _, runs := range subsets(typed.runs) {
		cells := []choice{{}}
		for _, items := range slices.Concat(runs...) {
			var levels []choice
			for _, item := range items {
				if item.IsRange() {
					q.fail(lang.Errorf(lang.SyntaxError, "margins needs each factor by its name").At(item.Name.Span))
				}
				levels = append(levels, q.levelsOf(item.Name)...)
			}
			cells = q.cross(cells, levels, typed.span)
		}
		all = append(all, cells...)
	}
	return all
}

// addSettings crosses the factors' levels with the values of each at().
func (q *marginsQuery) addSettings(factors []interaction, ats [][]atValues) {
	var levels, all []choice
	for _, typed := range factors {
		levels = append(levels, q.cellsOf(typed)...)
		q.requireRoom(len(levels))
	}
	if factors == nil {
		levels = []choice{{}}
	}
	if ats == nil {
		ats = [][]atValues{nil}
	}
	for _, at := range ats {
		crossed := levels
		for _, one := range at {
			var values []choice
			positions := q.predictor(one.variable)
			for _, value := range one.values {
				values = append(values, q.choose(positions, value))
			}
			crossed = q.cross(crossed, values, one.variable.Span)
		}
		all = append(all, crossed...)
		q.requireRoom(len(all))
	}
	q.settings, q.asked.Settings = nil, nil
	for _, c := range all {
		q.settings, q.asked.Settings = append(q.settings, c.name), append(q.asked.Settings, c.fixed)
	}
}

// addEffects asks for each quantity's derivative, and for the change to each level from the base.
func (q *marginsQuery) addEffects(positions []int) {
	add := func(name string, change stats.Change) {
		q.changes, q.asked.Changes = append(q.changes, name), append(q.asked.Changes, change)
	}
	for _, position := range positions {
		switch v := q.variables[position]; {
		case v.factor == nil && v.Type == expr.Boolean:
			add(v.Name, stats.Change{Kind: stats.Discrete, Variable: position, To: 1})
		case v.factor == nil:
			add(v.Name, stats.Change{Kind: stats.Derivative, Variable: position})
		case slices.ContainsFunc(positions, func(other int) bool { return other != position && q.variables[other].Field == v.Field }):
			q.fail(lang.Errorf(lang.ExecutionError, "%s is in the model both as a quantity and as a factor, so it has no one effect", lang.QuoteName(v.Name)))
		default:
			for level := range v.names {
				if name, base := q.term(stats.Part{Variable: position, Indicator: true, Level: level}).Name, max(v.base, 0); level == base {
					q.bases = append(q.bases, name)
				} else {
					add(name, stats.Change{Kind: stats.Discrete, Variable: position, From: base, To: level})
				}
			}
		}
	}
	if q.changes == nil {
		q.fail(lang.Errorf(lang.ExecutionError, "the model has no predictors"))
	}
}
