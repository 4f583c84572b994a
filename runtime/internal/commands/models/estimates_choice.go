package models

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var choicesForm = syntax.Form[[]syntax.Text]{Usage: "TERMS", Offer: syntax.OfferVariables, Parse: syntax.List(parseChoice)}

// looseChoice matches a product whose parts may have patterns and the prefixes of levels.
var looseChoice = regexp.MustCompile(`^(?:(?:(?:` + levelPrefixes + `|-\d+)\.)?[\pL_*?][\pL\pN\pM_.*?]*#?)+`)

// parseChoice reads a name for some terms: as in test, or as in a model's formula, or as a pattern.
func parseChoice(p *syntax.Parser) syntax.Text {
	typed := looseChoice.FindString(p.Remaining())
	if strings.ContainsAny(typed, "*?(") || slices.ContainsFunc(strings.Split(typed, "#"), statasLevel.MatchString) {
		return syntax.Text{Text: typed, Span: p.Skip(len(typed))}
	}
	return parseReference(p)
}

// chosen gives the terms that such a name stands for.
func (x termIndex) chosen(name string) (terms []int) {
	if terms = x.all(name); terms != nil {
		return terms
	}
	equation, name := x.cutEquation(name)
	typed := strings.Split(name, "#")
	for j, term := range x.Terms {
		fits := len(term.Parts) == len(typed) && x.fit(typed, term.Parts)
		// A pattern with no # also takes in the interactions that start so, and the parameters that have no parts.
		if matches, _ := path.Match(name, strings.ReplaceAll(term.Bare(), "/", "")); (fits || matches) && (equation == "" || equation == term.Equation) {
			terms = append(terms, j)
		}
	}
	return terms
}

// fit reports whether each of some typed parts stands for one of a term's, in any order.
func (x termIndex) fit(typed []string, parts []stats.Part) bool {
	for i, part := range parts {
		if x.standsFor(typed[0], part) && x.fit(typed[1:], slices.Delete(slices.Clone(parts), i, i+1)) {
			return true
		}
	}
	return len(parts) == 0
}

func (x termIndex) standsFor(typed string, part stats.Part) bool {
	v, prefix := x.variables[part.Variable], operator.FindString(typed)
	if exact, found := x.part(typed); found && exact == part {
		return true
	}
	if level, isBase := levelIn(prefix); prefix != "c." && level != "" && !isBase {
		return false
	}
	if rest, anyLevel := strings.CutPrefix(typed, "*."); anyLevel && part.Indicator {
		typed = rest
	}
	matches, _ := path.Match(typed[len(prefix):], v.Name)
	return matches
}

// ranks numbers from 1, by their keys, the terms that some names stand for.
func (all comparison) ranks(names []syntax.Text) (map[termKey]int, error) {
	ranks, matched := map[termKey]int{}, make([]bool, len(names))
	for _, entry := range all.models {
		index := entry.fitted.index()
		for i, name := range names {
			for _, term := range index.chosen(name.Text) {
				key := keyOfTerm(index.Terms[term])
				ranks[key], matched[i] = min(cmp.Or(ranks[key], i+1), i+1), true
			}
		}
	}
	if i := slices.Index(matched, false); i >= 0 {
		return nil, all.noSuchTerm(names[i])
	}
	return ranks, nil
}

func (all comparison) noSuchTerm(name syntax.Text) error {
	return lang.Errorf(lang.UnknownVariable, "no model here has a term %s", name.Text).At(name.Span).Suggest(name.Text, namesOf(all.models[0].fitted.Terms))
}
