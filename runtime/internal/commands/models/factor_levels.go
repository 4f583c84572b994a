package models

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// levelPrefixes are those that name a level, and that no name could start with: the base in ib(-1).x, and the only level in 1.x or i(-1).x.
const levelPrefixes = `ib\([^()]+\)|i\([^()]+\)|i?\d+`

var levelPrefix = regexp.MustCompile(`^(?:` + levelPrefixes + `)\.([\pL_` + "`" + `])`)

// parseLevelPrefix gives such a prefix with its dot, if one comes next.
func parseLevelPrefix(p *syntax.Parser) string {
	found := levelPrefix.FindStringSubmatchIndex(p.Remaining())
	if found == nil {
		return ""
	}
	return p.Source(p.Skip(found[2]))
}

// levelIn gives the level that a factor's prefix names, if any, and whether that is the base.
func levelIn(prefix string) (level string, isBase bool) {
	level, isBase = strings.CutPrefix(strings.TrimPrefix(strings.TrimSuffix(prefix, "."), "i"), "b")
	return strings.Trim(level, `() "`), isBase
}

// picks holds, by a factor's position, the one level of it that an interaction asks for.
type picks map[int]syntax.Text

// pickedProduct is one mention of a product among the terms.
type pickedProduct struct {
	product
	picks
}

// wantedCells gives, for each mention of a product, the codes that it picks by their places in the product.
func (e *estimation) wantedCells(p product) (wanted []map[int]int) {
	for _, mention := range e.mentions {
		if !mention.sameAs(p) {
			continue
		}
		codes := map[int]int{}
		for i, position := range p {
			if level, picked := mention.picks[position]; picked && len(e.variables[position].names) > 0 {
				code, err := e.variables[position].levelNamed(level)
				e.fail(err)
				codes[i] = code
			}
		}
		wanted = append(wanted, codes)
	}
	return wanted
}

// isWanted reports whether some mention stands for a cell. A product that was not typed has none, and has all its cells.
func isWanted(cell []int, wanted []map[int]int) bool {
	return wanted == nil || slices.ContainsFunc(wanted, func(codes map[int]int) bool {
		for i, code := range codes {
			if cell[i] != code {
				return false
			}
		}
		return true
	})
}

// picksAt reports whether some mention picks a level at that place in its product. Such a factor leaves out no base.
func picksAt(i int, wanted []map[int]int) bool {
	return slices.ContainsFunc(wanted, func(codes map[int]int) bool {
		_, picked := codes[i]
		return picked
	})
}

// holdsAskedBase reports whether a term has a level that was typed as a base. It is a term at all only because the
// rest of its product is not in the model, but fixed effects may stand for that, as in an event study.
func (s sample) holdsAskedBase(term stats.Term) bool {
	return slices.ContainsFunc(term.Parts, func(part stats.Part) bool {
		v := s.variables[part.Variable]
		return part.Indicator && v.factor != nil && v.asked != "" && part.Level == v.base
	})
}

// askedBasesLast has such terms be the ones that are omitted, if any must be.
func (s sample) askedBasesLast(terms []stats.Term) []stats.Term {
	others := slices.DeleteFunc(slices.Clone(terms), s.holdsAskedBase)
	return append(others, slices.DeleteFunc(terms, func(term stats.Term) bool { return !s.holdsAskedBase(term) })...)
}

// settleBases takes those that were omitted as bases.
func (e *estimation) settleBases(m *model) {
	for j, term := range m.Terms {
		if m.Omitted[j] && m.holdsAskedBase(term) {
			m.hidden = append(m.hidden, term.Name)
			e.noteBase(m.term(term.Parts...))
		}
	}
}

// amongItsLevels adds a term to a list. One that was put last goes back among the others of its product.
func (m *model) amongItsLevels(terms []int, j int) []int {
	at := len(terms)
	if term := m.Terms[j]; m.holdsAskedBase(term) {
		for i, other := range terms {
			if !slices.Equal(productOf(m.Terms[other]), productOf(term)) {
				continue
			}
			if slices.Compare(cellOf(m.Terms[other]), cellOf(term)) > 0 {
				return slices.Insert(terms, i, j)
			}
			at = i + 1
		}
	}
	return slices.Insert(terms, at, j)
}

// cellOf gives the code of each of a term's parts, which is 0 for a quantity.
func cellOf(term stats.Term) []int {
	cell := make([]int, len(term.Parts))
	for i, part := range term.Parts {
		cell[i] = part.Level
	}
	return cell
}
