package models

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Term implements command.Model. It gives the coefficient even if the model showed ratios.
// A base is 0, with no error, since it is what the other levels differ from.
func (m *model) Term(typed syntax.Text) (coefficient, stdErr result.Value, err *lang.Error) {
	x := m.index()
	typed.Text = withoutBackticks(typed.Text)
	switch term, found := x.one(typed.Text); {
	case found && m.Omitted[term]:
		return nil, nil, x.omitted(term).At(typed.Span)
	case found:
		estimate := m.Coefficient(term)
		return number(estimate.Value), number(estimate.StdErr), nil
	case x.isBase(typed.Text):
		return 0.0, 0.0, nil
	}
	if several := x.all(typed.Text); several != nil {
		return nil, nil, lang.Errorf(lang.UnknownVariable, "%s has a coefficient for %s", typed.Text, x.eachOf(several)).At(typed.Span).
			Hintf("name one, as in _b[%s]", quoteTerm(m.Terms[several[0]].Name))
	}
	return nil, nil, x.unknown(typed)
}

// Refusal implements command.Model.
func (m *model) Refusal(string) *lang.Error { return nil }

// withoutBackticks gives the name that a term in square brackets stands for.
func withoutBackticks(typed string) string {
	var name strings.Builder
	for at, length := 0, 0; at < len(typed); at += length {
		length = lexical.UnitLength(typed, at)
		piece := typed[at : at+length]
		if content, whole := lexical.WholeQuoted(piece); whole && piece[0] == '`' {
			piece = content
		}
		name.WriteString(piece)
	}
	return name.String()
}

func (x termIndex) omitted(term int) *lang.Error {
	return lang.Errorf(lang.ExecutionError, "%s was omitted, so it has no coefficient", x.Terms[term].Name)
}

// isBase reports whether a name is that of a cell which the model's factors leave out, or of a term of the base outcome.
func (x termIndex) isBase(name string) bool {
	equation, name := x.cutEquation(name)
	if equation != "" && !slices.ContainsFunc(x.Equations, func(e stats.Equation) bool { return e.Name == equation }) {
		_, found := x.oneIn(x.Equations[0].Name, name)
		if found || name == "" {
			return true
		}
	}
	term, understood := x.spelled(name)
	return understood && len(indicators(term)) > 0 && slices.ContainsFunc(x.byVariables[keyOf(x.nameOf(productOf(term)))], func(j int) bool {
		return productOf(x.Terms[j]).sameAs(productOf(term))
	})
}

// spelled reads a name part by part, where a level may also go by its value: g=2, or Stata's 2.g.
func (x termIndex) spelled(name string) (term stats.Term, understood bool) {
	var parts []stats.Part
	for typed := range strings.SplitSeq(name, "#") {
		part, found := x.part(strings.TrimSpace(typed))
		if !found && strings.Contains(name, "@") {
			// Stata writes a mean within a group as c.x@1.g.
			return x.spelled(strings.ReplaceAll(name, "@", "#"))
		} else if !found {
			return term, false
		}
		parts = append(parts, part)
	}
	return x.term(parts...), true
}

// statasLevel matches 2.g, with the marks that Stata puts on a base or an omitted level.
var statasLevel = regexp.MustCompile(`^i?\(?(-?\d+)\)?(?:b|bn|o)?\.(.+)$`)

func (x termIndex) part(typed string) (stats.Part, bool) {
	numbered := statasLevel.FindStringSubmatch(typed)
	for position, v := range x.variables {
		level := -1
		switch shown, named := strings.CutPrefix(typed, v.Name+"="); {
		case v.levels == nil && (typed == v.Name || typed == "c."+v.Name):
			return stats.Part{Variable: position}, true
		case v.factor == nil:
		case named && slices.Contains(v.names, shown):
			level = slices.Index(v.names, shown)
		case named:
			level = v.levelOf(shown)
		case numbered != nil && numbered[2] == v.Name:
			level = v.levelOf(numbered[1])
		}
		if level >= 0 {
			return stats.Part{Variable: position, Indicator: true, Level: level}, true
		}
	}
	return stats.Part{}, false
}

// levelOf gives the code of the level that has a value, or -1. A boolean's are 0 and 1.
func (v *variable) levelOf(value string) int {
	for code := range v.names {
		if level := v.levels.Value(code); result.Text(level) == value || level == true && value == "1" || level == false && value == "0" {
			return code
		}
	}
	return -1
}
