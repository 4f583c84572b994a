package models

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// setSyntax names sets of terms, for rows that say which models have them.
type setSyntax struct{ typed *[][]labelledList }

func declareSets(g *syntax.Grammar) setSyntax {
	return setSyntax{syntax.RepeatedOption(g, "indicate", setsForm, "rows that say which models have these controls or fixed effects, in place of their coefficients")}
}

// setsForm also reads esttab's "Controls = age educ", which has the terms inside the quotes.
var setsForm = syntax.Form[[]labelledList]{Usage: `"TEXT" TERMS …`, Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) []labelledList {
	lists := parseLabelledLists(p, parseChoice)
	for i, list := range lists {
		if list.names != nil {
			continue
		}
		label, terms, _ := strings.Cut(list.label.Text, "=")
		inner := syntax.NewParser(terms)
		lists[i].label.Text = strings.TrimSpace(label)
		for _, name := range choicesForm.Parse(inner) {
			lists[i].names = append(lists[i].names, syntax.Text{Text: name.Text, Span: list.label.Span})
		}
		if inner.ExpectEnd(); inner.Err() != nil {
			p.Fail(lang.Errorf(lang.SyntaxError, "this label needs its terms").At(list.label.Span).Hintf(`write indicate("Controls" age hours)`))
		}
	}
	return lists
}}

// termSet is some products of variables. Each member is written with i. before its factors, so that a trend in year is not taken for its effects.
type termSet struct {
	label   string
	members []string
	// captions names each member for readers.
	captions map[string]string
}

type termSets struct {
	sets   []termSet
	hidden map[termKey]bool
}

func (m *model) memberOf(term stats.Term) string {
	names := make([]string, len(term.Parts))
	for i, part := range term.Parts {
		if names[i] = m.variables[part.Variable].Name; part.Indicator {
			names[i] = "i." + names[i]
		}
	}
	return keyOf(strings.Join(names, "#"))
}

// effects gives each absorbed grouping as a term of its factors.
func (m *model) effects() (terms []stats.Term) {
	var partsOf func(position int) []stats.Part
	partsOf = func(position int) []stats.Part {
		if pair := m.variables[position].pair; pair != nil {
			return append(partsOf(pair[0]), partsOf(pair[1])...)
		}
		return []stats.Part{{Variable: position, Indicator: true}}
	}
	for i := range m.absorbed() {
		terms = append(terms, stats.Term{Parts: partsOf(m.Absorbed.Ways[i].Variable)})
	}
	return terms
}

func (set *termSet) add(n naming, m *model, term stats.Term) {
	names := make([]string, len(term.Parts))
	for i, part := range term.Parts {
		names[i] = n.variable(m, part.Variable)
	}
	member := m.memberOf(term)
	set.members, set.captions[member] = appendNew(set.members, member), strings.Join(names, n.times())
}

// of gives the sets that were typed, and then one for each absorbed grouping that is in none of those.
func (s setSyntax) of(all comparison) (termSets, error) {
	found := termSets{hidden: map[termKey]bool{}}
	for _, list := range slices.Concat(*s.typed...) {
		set := termSet{label: list.label.Text, captions: map[string]string{}}
		for _, name := range list.names {
			if !found.gather(all, &set, name.Text) {
				return found, all.noSuchTerm(name)
			}
		}
		found.sets = append(found.sets, set)
	}
	for _, entry := range all.models {
		for _, effects := range entry.fitted.effects() {
			member := entry.fitted.memberOf(effects)
			if !slices.ContainsFunc(found.sets, func(set termSet) bool { return slices.Contains(set.members, member) }) {
				set := termSet{captions: map[string]string{}}
				set.add(all.naming, entry.fitted, effects)
				set.label = set.captions[member] + " fixed effects"
				found.sets = append(found.sets, set)
			}
		}
	}
	return found, nil
}

// gather adds to a set what a name stands for in any model, and reports whether there is any.
func (s termSets) gather(all comparison, set *termSet, name string) (matched bool) {
	typed := strings.Split(name, "#")
	for _, entry := range all.models {
		x := entry.fitted.index()
		for _, j := range x.chosen(name) {
			term := x.Terms[j]
			isTrend := slices.ContainsFunc(term.Parts, func(part stats.Part) bool {
				return !part.Indicator && slices.Contains(typed, "i."+x.variables[part.Variable].Name)
			})
			if len(term.Parts) > 0 && !isTrend {
				set.add(all.naming, x.model, term)
				s.hidden[keyOfTerm(term)], matched = true, true
			}
		}
		for _, effects := range x.effects() {
			if len(effects.Parts) == len(typed) && x.fit(typed, effects.Parts) {
				set.add(all.naming, x.model, effects)
				matched = true
			}
		}
	}
	return matched
}

// lacking gives the members that a model does not have in full, and whether it has anything of the set.
func (set termSet) lacking(m *model) (captions []string, hasAny bool) {
	has, counts := map[string]bool{}, map[string]int{}
	for _, term := range m.Terms[:m.Equations[0].To] {
		member := m.memberOf(term)
		counts[member]++
		// 2.g alone is only a part of i.g.
		has[member] = len(term.Parts) != 1 || !term.Parts[0].Indicator || counts[member] >= len(m.variables[term.Parts[0].Variable].names)-1
	}
	for _, effects := range m.effects() {
		has[m.memberOf(effects)] = true
	}
	for _, member := range set.members {
		whole, some := has[member]
		if hasAny = hasAny || some; !whole {
			captions = append(captions, set.captions[member])
		}
	}
	return captions, hasAny
}

func (s termSets) rows(all comparison) (rows [][]result.Value) {
	for _, set := range s.sets {
		rows = append(rows, all.footRow(set.label, func(m *model) result.Value {
			if lacking, hasAny := set.lacking(m); lacking == nil {
				return "Yes"
			} else if hasAny {
				return "Partly"
			}
			return "No"
		}))
	}
	return rows
}

// notes says what is lacking wherever a row reads Partly.
func (s termSets) notes(all comparison, columns []string) (notes []string) {
	for _, set := range s.sets {
		for i, entry := range all.models {
			if lacking, hasAny := set.lacking(entry.fitted); hasAny && lacking != nil {
				notes = append(notes, set.label+": "+columns[i]+" lacks "+wording.Listed(lacking)+".")
			}
		}
	}
	return notes
}
