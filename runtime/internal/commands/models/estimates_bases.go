package models

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// outcomeSubject stands for the outcome among the names of factors.
const outcomeSubject = "\x00outcome"

// reference is what a factor's coefficients are differences from: the levels that have no coefficient.
// That takes in a base, a level that was omitted as collinear, and the levels that 1.x does not pick.
type reference struct {
	// subject is the factor's name, or that of an interaction whose factors act as one.
	subject string
	// places holds the factor's place in its product, or those of the interaction's.
	places []int
	// cells is empty where each level has its own coefficient.
	cells [][]stats.Part
	// unanchored says that the model has no constant, so that the base is taken to be 0.
	unanchored bool
}

// references gives those of each product of a model, by the product's key.
func (m *model) references() map[string][]reference {
	all := map[string][]reference{}
	if m.heading != "" {
		// Means and totals are differences from nothing.
		return all
	}
	products, present := map[string]stats.Term{}, map[string][][]int{}
	for j, term := range m.Terms[:m.Equations[0].To] {
		if key := m.productKey(term); len(indicators(term)) > 0 && (!m.Omitted[j] || m.IsEmpty(j)) {
			products[key], present[key] = term, append(present[key], cellOf(term))
		}
	}
	anchored := !m.spec.NoConstant
	for key, term := range products {
		all[key] = m.referencesOf(term, present[key])
		anchored = anchored || isAllFactors(term) && !slices.ContainsFunc(all[key], func(r reference) bool { return r.cells != nil })
	}
	if outcome, has := m.baseOutcome(); has {
		all[outcomeSubject] = []reference{outcome}
	}
	for key, term := range products {
		all[key][0].unanchored = !anchored && len(term.Parts) == 1
	}
	return all
}

func isAllFactors(term stats.Term) bool { return len(indicators(term)) == len(term.Parts) }

func (m *model) productKey(term stats.Term) string { return keyOf(m.nameOf(productOf(term))) }

// referencesOf is given one term of a product, and the cells that have terms.
func (m *model) referencesOf(term stats.Term, present [][]int) (all []reference) {
	codes, joint := make([][]int, len(term.Parts)), reference{subject: m.productKey(term)}
	for i, part := range term.Parts {
		if !part.Indicator {
			codes[i] = []int{0}
			continue
		}
		v := m.variables[part.Variable]
		own := reference{subject: v.Name, places: []int{i}}
		for part.Level = range v.names {
			if slices.ContainsFunc(present, func(cell []int) bool { return cell[i] == part.Level }) {
				codes[i] = append(codes[i], part.Level)
			} else {
				own.cells = append(own.cells, []stats.Part{part})
			}
		}
		all, joint.places = append(all, own), append(joint.places, i)
	}
	if len(all) == 1 {
		return all
	}
	cells, _ := combinations(codes)
	for _, cell := range cells {
		if !slices.ContainsFunc(present, func(other []int) bool { return slices.Equal(cell, other) }) {
			parts := indicators(term)
			for k, i := range joint.places {
				parts[k].Level = cell[i]
			}
			joint.cells = append(joint.cells, parts)
		}
	}
	return append(all, joint)
}

// identity is the same for two models' references if they are the same levels.
func (m *model) identity(r reference) string {
	var names []string
	for _, cell := range r.cells {
		names = append(names, keyOf(m.term(cell...).Name))
	}
	if slices.Sort(names); r.unanchored {
		names = append(names, "")
	}
	return strings.Join(names, "\x00")
}

// baseOutcome gives the level that a multinomial model's equations are against.
func (m *model) baseOutcome() (r reference, has bool) {
	if y := m.outcome(); y.factor != nil && m.Equations[0].Name != "" {
		for code, name := range y.names {
			if !slices.ContainsFunc(m.Equations, func(e stats.Equation) bool { return e.Name == name }) {
				return reference{subject: outcomeSubject, cells: [][]stats.Part{{{Variable: m.spec.Outcome.Parts[0].Variable, Indicator: true, Level: code}}}}, true
			}
		}
	}
	return r, false
}

// heldAt gives the references at which a term holds, because the model also has its product with those factors:
// beside x#i.g, x is the slope at g's base. An intercept or a cut holds at the base of every factor.
func (m *model) heldAt(term stats.Term, references map[string][]reference) (held []reference) {
	if term.Ancillary && !strings.HasPrefix(strings.TrimPrefix(term.Name, "/"), "cut") {
		return nil
	}
	own, seen := productOf(term), map[string]bool{}
	for _, other := range m.Terms[:m.Equations[0].To] {
		key := m.productKey(other)
		if seen[key] {
			continue
		}
		seen[key] = true
		rest := slices.Clone(other.Parts)
		for _, position := range own {
			if i := slices.IndexFunc(rest, func(part stats.Part) bool { return part.Variable == position }); i >= 0 {
				rest = slices.Delete(rest, i, i+1)
			}
		}
		if len(rest) == 0 || len(rest)+len(own) != len(other.Parts) || !isAllFactors(stats.Term{Parts: rest}) {
			continue
		}
		for _, r := range references[key] {
			ofRest := !slices.ContainsFunc(r.places, func(i int) bool { return slices.Contains(own, other.Parts[i].Variable) })
			if r.cells != nil && ofRest && !slices.ContainsFunc(held, func(known reference) bool { return known.subject == r.subject }) {
				held = append(held, r)
			}
		}
	}
	return held
}

// productReference is a reference in one product of one model.
type productReference struct {
	model             int
	product, identity string
}

// disputes gives, for each model and product, the references that some other model has otherwise: in the same
// product, or as the base of the same factor.
func (all comparison) disputes() []map[string][]reference {
	bySubject := map[string][]productReference{}
	for i, references := range all.references {
		for key, list := range references {
			for _, r := range list {
				bySubject[r.subject] = append(bySubject[r.subject], productReference{i, key, all.models[i].fitted.identity(r)})
			}
		}
	}
	disputed := make([]map[string][]reference, len(all.models))
	for i, references := range all.references {
		disputed[i] = map[string][]reference{}
		for key, list := range references {
			disputed[i][key] = slices.DeleteFunc(slices.Clone(list), func(r reference) bool {
				identity := all.models[i].fitted.identity(r)
				return !slices.ContainsFunc(bySubject[r.subject], func(other productReference) bool {
					_, bothHave := all.references[other.model][key]
					return other.model != i && other.identity != identity && (other.product == key || !bothHave && identity != "" && other.identity != "")
				})
			})
		}
	}
	return disputed
}
