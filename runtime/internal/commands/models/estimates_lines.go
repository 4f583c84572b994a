package models

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// line is one contrast, with its term's position in each model that has it.
type line struct {
	key termKey
	// caption is for readers, and name for programs.
	caption, name        string
	intercept, ancillary bool
	terms                map[int]int
	// family is the same for the lines of one product that have the same references.
	family family
	// factor names the variable whose levels tell a family's lines apart, and is empty if there is none.
	factor, factorLabel string
	level               result.Value
	levelLabel          string
	// base marks the models of which this level is a base. Only withBases sets it.
	base map[int]bool
}

type family struct{ equation, product, contrast string }

// contrast holds those of a term's references that the models do not share, and so tells unlike coefficients of one name apart.
type contrast struct {
	// outcome is a base outcome, against holds the bases of the term's own factors, and at those at which it holds.
	outcome, against, at []reference
}

func (m *model) contrastOf(term stats.Term, disputed map[string][]reference) contrast {
	return contrast{disputed[outcomeSubject], disputed[m.productKey(term)], m.heldAt(term, disputed)}
}

func (m *model) familyOf(term stats.Term, c contrast) family {
	var identities []string
	for _, r := range slices.Concat(c.outcome, c.against, c.at) {
		if r.cells != nil || len(r.places) == 1 {
			identities = append(identities, r.subject+"\x01"+m.identity(r))
		}
	}
	slices.Sort(identities)
	return family{term.Equation, cmp.Or(m.productKey(term), term.Name), strings.Join(identities, "\x02")}
}

// allLines gives a line to each contrast that some model has.
func (all comparison) allLines(ancillary bool) (lines []line) {
	type identity struct {
		termKey
		family
	}
	places := map[identity]int{}
	for i, disputed := range all.disputes() {
		m, contrasts := all.models[i].fitted, map[string]contrast{}
		terms := m.shown()
		if ancillary {
			terms = append(terms, m.ancillary()...)
		}
		for _, j := range terms {
			term := m.Terms[j]
			product := cmp.Or(m.productKey(term), term.Name)
			if _, known := contrasts[product]; !known {
				contrasts[product] = m.contrastOf(term, disputed)
			}
			l := all.lineOf(i, term, contrasts[product])
			place, known := places[identity{l.key, l.family}]
			if known {
				// Two levels of one model may have the same label.
				_, taken := lines[place].terms[i]
				known = !taken
			}
			if !known {
				place, lines = len(lines), append(lines, l)
				places[identity{l.key, l.family}] = place
			}
			lines[place].terms[i] = j
		}
	}
	return gathered(lines)
}

func (all comparison) lineOf(i int, term stats.Term, c contrast) line {
	m, plain := all.models[i].fitted, all.naming
	plain.inWords = false
	l := line{
		key: keyOfTerm(term), caption: all.naming.caption(m, term, c), name: plain.caption(m, term, c), intercept: term.IsIntercept(), ancillary: term.Ancillary,
		terms: map[int]int{}, family: m.familyOf(term, c),
	}
	if r, has := all.varying(i, term); has {
		part := term.Parts[r.places[0]]
		l.factor, l.factorLabel = r.subject, all.naming.variable(m, part.Variable)
		l.level, l.levelLabel = m.levelValue(part), m.levelName(part)
	}
	return l
}

// varying gives the reference of that factor of a term which has coefficients for the most levels.
func (all comparison) varying(i int, term stats.Term) (most reference, has bool) {
	m, count := all.models[i].fitted, 0
	for _, r := range all.references[i][m.productKey(term)] {
		if levels := len(m.variables[term.Parts[r.places[0]].Variable].names) - len(r.cells); len(r.places) == 1 && levels > count {
			most, count = r, levels
		}
	}
	return most, count > 0
}

// gathered puts each equation's lines together with its intercept last, and within it each product's, and each family's in the order of its levels.
func gathered(lines []line) []line {
	equations, products, families := map[string]int{}, map[[2]string]int{}, map[family]int{}
	for i, l := range slices.Backward(lines) {
		equations[l.key.equation], products[[2]string{l.key.equation, l.family.product}], families[l.family] = i, i, i
	}
	rank := func(l line) []int {
		product := products[[2]string{l.key.equation, l.family.product}]
		switch {
		case l.ancillary:
			return []int{len(lines), product}
		case l.intercept:
			return []int{equations[l.key.equation], len(lines)}
		}
		return []int{equations[l.key.equation], product, families[l.family]}
	}
	slices.SortStableFunc(lines, func(a, b line) int {
		order := slices.Compare(rank(a), rank(b))
		if order == 0 && a.factor != "" && a.factor == b.factor && a.family.product == a.factor {
			return datum.Compare(a.level, b.level)
		}
		return order
	})
	return lines
}

// withBases gives the lines, and among each family's, in the order of the levels, one for each base.
func (all comparison) withBases() (lines []line) {
	for rest := all.lines; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(l line) bool { return l.family != rest[0].family })
		if end < 0 {
			end = len(rest)
		}
		lines, rest = append(lines, all.familyWithBases(slices.Clone(rest[:end]))...), rest[end:]
	}
	return lines
}

func (all comparison) familyWithBases(lines []line) []line {
	for i, entry := range all.models {
		at := slices.IndexFunc(lines, func(l line) bool { _, has := l.terms[i]; return has })
		if at < 0 {
			continue
		}
		term := entry.fitted.Terms[lines[at].terms[i]]
		r, _ := all.varying(i, term)
		for _, cell := range r.cells {
			parts := slices.Clone(term.Parts)
			parts[r.places[0]] = cell[0]
			base := all.lineOf(i, entry.fitted.term(parts...), contrast{})
			base.key.equation, base.family = term.Equation, lines[0].family
			place := slices.IndexFunc(lines, func(l line) bool { return l.key == base.key })
			if place < 0 {
				place, lines = len(lines), append(lines, base)
			}
			marked := map[int]bool{i: true}
			maps.Copy(marked, lines[place].base)
			lines[place].base = marked
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return datum.Compare(a.level, b.level) })
	return lines
}

// baseNotes names the bases of the lines that do not name their own.
func (all comparison) baseNotes() (notes []string) {
	var outcomes, levels []string
	for i, disputed := range all.disputes() {
		m := all.models[i].fitted
		if r := all.references[i][outcomeSubject]; r != nil && len(disputed[outcomeSubject]) == 0 {
			outcomes = appendNew(outcomes, m.levelName(r[0].cells[0][0]))
		}
		for _, l := range all.lines {
			j, has := l.terms[i]
			if !has {
				continue
			}
			key := m.productKey(m.Terms[j])
			for _, r := range all.references[i][key] {
				onLine := slices.ContainsFunc(disputed[key], func(other reference) bool { return other.subject == r.subject })
				if r.cells != nil && !onLine && (len(r.places) > 1 || r.cells[0][0].Level > 0 || !m.variables[r.cells[0][0].Variable].isYesOrNo()) {
					levels = appendNew(levels, all.naming.cells(m, r))
				}
			}
		}
	}
	if outcomes != nil {
		notes = append(notes, "Base outcome: "+strings.Join(outcomes, "; ")+".")
	}
	if len(levels) == 1 {
		notes = append(notes, "The reference is "+levels[0]+".")
	} else if levels != nil {
		notes = append(notes, "The references are "+strings.Join(levels, "; ")+".")
	}
	return notes
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
