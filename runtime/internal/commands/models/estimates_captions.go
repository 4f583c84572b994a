package models

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// termLabel is an item of coeflabels().
type termLabel struct {
	name  syntax.Text
	label string
}

var termLabelsForm = syntax.Form[[]termLabel]{Usage: `TERM "TEXT" …`, Offer: syntax.OfferVariables, Parse: syntax.List(func(p *syntax.Parser) termLabel {
	name := parseChoice(p)
	p.Accept("=")
	return termLabel{name, p.Word("the term's label").Text}
})}

// naming names terms for readers.
type naming struct {
	// labelled says that the data's labels are used, and inWords that a square and the intercept are worded for print.
	labelled, inWords bool
	// variables and terms hold the user's own labels.
	variables map[string]string
	terms     map[termKey]string
}

// named takes a label as that of a variable, wherever it appears, if it names one. Otherwise it is that of some terms.
func (all comparison) named(labelled bool, own []termLabel) (naming, error) {
	n := naming{labelled, labelled, map[string]string{}, map[termKey]string{}}
	for _, one := range own {
		name, found := strings.TrimPrefix(strings.TrimPrefix(one.name.Text, "i."), "c."), false
		for _, entry := range all.models {
			if slices.ContainsFunc(entry.fitted.variables, func(v *variable) bool { return v.Name == name }) ||
				slices.ContainsFunc(entry.fitted.operations, func(o operation) bool { return o.base.Name == name }) {
				n.variables[name], found = one.label, true
				continue
			}
			for _, j := range entry.fitted.index().chosen(one.name.Text) {
				n.terms[keyOfTerm(entry.fitted.Terms[j])], found = one.label, true
			}
		}
		if !found {
			return n, all.noSuchTerm(one.name)
		}
	}
	return n, nil
}

var plainShift = regexp.MustCompile(`^([LF])(\d*)\.$`)

// label gives a variable's, or "". A lag or a difference has that of the variable that it comes from.
func (n naming) label(m *model, v *variable) string {
	if own, has := n.variables[v.Name]; has || !n.labelled {
		return own
	}
	o := m.operationOf(v.Field)
	if o == nil {
		return v.Label
	}
	label, prefix := cmp.Or(n.variables[o.base.Name], o.base.Label), strings.TrimSuffix(v.Name, o.base.Name)
	switch shift := plainShift.FindStringSubmatch(prefix); {
	case label == "":
		return ""
	case shift != nil:
		return label + " (" + strings.NewReplacer("L", "lag ", "F", "lead ").Replace(shift[1]) + cmp.Or(shift[2], "1") + ")"
	case prefix == "D.":
		return label + " (change)"
	}
	return label + " (" + strings.TrimSuffix(prefix, ".") + ")"
}

// variable names one of a model's by its position. A pair of them is their product.
func (n naming) variable(m *model, position int) string {
	v := m.variables[position]
	if v.pair != nil && n.labelled {
		return n.variable(m, v.pair[0]) + " × " + n.variable(m, v.pair[1])
	}
	return cmp.Or(n.label(m, v), v.Name)
}

// isYesOrNo reports whether a factor's levels are 0 and 1 or false and true, and have no labels.
func (v *variable) isYesOrNo() bool {
	return slices.Equal(v.names, []string{"0", "1"}) || slices.Equal(v.names, []string{"false", "true"})
}

func (n naming) part(m *model, part stats.Part) string {
	v, term := m.variables[part.Variable], m.term(part)
	switch own, label := n.terms[keyOfTerm(term)], n.label(m, v); {
	case own != "":
		return own
	case label == "":
		return term.Name
	case !part.Indicator || v.isYesOrNo() && part.Level == 1:
		return label
	default:
		return label + ": " + v.names[part.Level]
	}
}

func (n naming) times() string {
	if n.labelled {
		return " × "
	}
	return "#"
}

// cells names the levels of a reference in full, as in "Region: east".
func (n naming) cells(m *model, r reference) string {
	names := make([]string, len(r.cells))
	for i, cell := range r.cells {
		parts := make([]string, len(cell))
		for k, part := range cell {
			parts[k] = n.part(m, part)
		}
		if names[i] = strings.Join(parts, n.times()); i > 0 && len(cell) == 1 {
			names[i] = m.levelName(cell[0])
		}
	}
	return strings.Join(names, " and ")
}

func (m *model) levelName(part stats.Part) string {
	return m.variables[part.Variable].names[part.Level]
}

func (m *model) levelValue(part stats.Part) result.Value {
	return m.variables[part.Variable].levels.Value(part.Level)
}

// against names a reference after one of its factor's levels.
func (n naming) against(m *model, r reference) string {
	var levels []string
	for _, cell := range r.cells {
		levels = append(levels, m.levelName(cell[0]))
	}
	switch {
	case r.cells == nil && len(r.places) > 1:
		return ""
	case r.cells == nil:
		return " (no base)"
	case r.unanchored:
		return " (no constant, " + strings.Join(levels, " and ") + " at 0)"
	case len(r.places) > 1:
		return " (vs " + n.cells(m, r) + ")"
	}
	return " (vs " + strings.Join(levels, " and ") + ")"
}

// caption names a term, with the references that must be named on its line.
func (n naming) caption(m *model, term stats.Term, c contrast) string {
	caption := n.bare(m, term, c.against)
	if term.Equation != "" && len(c.outcome) > 0 {
		caption = term.Equation + n.against(m, c.outcome[0]) + n.colon() + caption
	} else if term.Equation != "" {
		caption = term.Equation + n.colon() + caption
	}
	var held []string
	for _, r := range c.at {
		held = append(held, n.cells(m, r))
	}
	if held != nil {
		caption += " (at " + strings.Join(held, ", ") + ")"
	}
	return caption
}

func (n naming) ancillary(m *model, name string) string {
	if count, isCut := strings.CutPrefix(name, "cut"); isCut {
		return "Cut " + count
	}
	if mixed, isMixed := m.estimator.(stats.Mixed); isMixed && name == "var("+mixed.Group.Name+")" {
		return "Variance: " + n.variable(m, mixed.Group.Variable)
	} else if isMixed {
		return "Variance: residual"
	}
	return name
}

func (n naming) colon() string {
	if n.labelled {
		return ": "
	}
	return ":"
}

func (n naming) bare(m *model, term stats.Term, against []reference) string {
	captions, suffix := make([]string, len(term.Parts)), ""
	for i, part := range term.Parts {
		captions[i] = n.part(m, part)
	}
	own, hasOwn := n.terms[keyOfTerm(term)]
	for _, r := range against {
		if len(r.places) == 1 && !hasOwn {
			captions[r.places[0]] += n.against(m, r)
		} else {
			suffix += n.against(m, r)
		}
	}
	switch {
	case hasOwn:
		return own + suffix
	case term.IsIntercept() && n.inWords:
		return "Intercept"
	case term.Ancillary && n.labelled:
		return n.ancillary(m, strings.TrimPrefix(term.Name, "/"))
	case len(term.Parts) == 0:
		return term.Bare()
	case n.inWords && len(term.Parts) == 2 && term.Parts[0] == term.Parts[1]:
		return captions[0] + " squared"
	}
	return strings.Join(captions, n.times()) + suffix
}
