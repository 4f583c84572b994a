package models

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// keyOf makes a#b and b#a the same, less those prefixes.
func keyOf(name string, prefixes ...string) string {
	parts := strings.Split(name, "#")
	for i := range parts {
		for _, prefix := range prefixes {
			parts[i] = strings.TrimPrefix(parts[i], prefix)
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, "#")
}

// termKey tells a term from all others, in whichever order its parts come.
type termKey struct{ equation, parts string }

func keyOfTerm(term stats.Term) termKey { return termKey{term.Equation, keyOf(term.Bare())} }

// termIndex finds a model's terms by what users call them.
type termIndex struct {
	*model
	byName map[termKey]int
	// byVariables holds the terms of each factor and each interaction, in all equations.
	byVariables map[string][]int
}

func (m *model) index() termIndex {
	x := termIndex{m, map[termKey]int{}, map[string][]int{}}
	for j, term := range m.Terms {
		x.byName[keyOfTerm(term)] = j
		switch {
		case term.Ancillary:
			x.byName[termKey{parts: "/" + strings.TrimPrefix(term.Name, "/")}] = j
		case term.IsIntercept():
			x.byName[termKey{term.Equation, "_cons"}] = j
		case !term.Named:
			// A mean within a group has a name of another form, and must not be taken for a base.
			if plain := (termKey{term.Equation, keyOf(m.term(term.Parts...).Name)}); !x.has(plain) {
				x.byName[plain] = j
			}
			key := keyOf(m.nameOf(productOf(term)))
			x.byVariables[key] = append(x.byVariables[key], j)
		}
	}
	return x
}

func (x termIndex) has(key termKey) bool {
	_, found := x.byName[key]
	return found
}

func productOf(term stats.Term) product {
	p := make(product, len(term.Parts))
	for i, part := range term.Parts {
		p[i] = part.Variable
	}
	return p
}

// cutEquation takes an equation's name from the start of a term's, the longest if several fit.
func (x termIndex) cutEquation(name string) (equation, rest string) {
	rest = name
	for _, e := range x.Equations {
		if after, found := strings.CutPrefix(name, e.Name+":"); found && len(e.Name) > len(equation) {
			equation, rest = e.Name, after
		}
	}
	// The equation of a category that has a label also goes by its value, and a model's only equation by its outcome.
	if prefix, after, found := strings.Cut(name, ":"); found && equation == "" && len(x.Predictions) > 0 {
		y := x.outcome()
		if x.Equations[0].Name == "" && prefix == y.Name {
			return "", after
		} else if y.factor != nil && x.Equations[0].Name != "" {
			if level, err := y.levelNamed(syntax.Text{Text: prefix}); err == nil {
				return y.names[level], after
			}
		}
	}
	return equation, rest
}

// one finds the term of exactly that name.
func (x termIndex) one(name string) (term int, found bool) { return x.oneIn(x.cutEquation(name)) }

func (x termIndex) oneIn(equation, name string) (term int, found bool) {
	name = x.canonical(name)
	if term, found = x.byName[termKey{equation, keyOf(name)}]; !found {
		term, found = x.byName[termKey{equation, keyOf(name, "c.")}]
	}
	if !found {
		if spelled, understood := x.spelled(name); understood {
			term, found = x.byName[termKey{equation, keyOf(spelled.Name)}]
		}
	}
	return term, found
}

// all finds the term of that name, or else the terms of those variables. A name without an equation is looked for in each.
func (x termIndex) all(name string) (terms []int) {
	if term, found := x.one(name); found {
		return []int{term}
	}
	equation, name := x.cutEquation(name)
	for _, e := range x.Equations {
		for j := e.From; name == "" && e.Name == equation && j < e.To; j++ {
			if !x.Terms[j].IsIntercept() {
				terms = append(terms, j)
			}
		}
		if term, found := x.oneIn(e.Name, name); found && equation == "" {
			terms = append(terms, term)
		}
	}
	if terms != nil {
		return terms
	}
	for _, term := range x.byVariables[keyOf(x.canonical(name), "c.", "i.")] {
		if equation == "" || x.Terms[term].Equation == equation {
			terms = append(terms, term)
		}
	}
	return terms
}

// eachOf says what several terms of one name are of.
func (x termIndex) eachOf(terms []int) string {
	if first := x.Terms[terms[0]]; first.Equation != x.Terms[terms[len(terms)-1]].Equation || len(indicators(first)) == 0 {
		return "each equation"
	}
	return "each level"
}
