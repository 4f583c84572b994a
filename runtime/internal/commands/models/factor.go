package models

import (
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// factor is what a variable needs to be made into indicators.
type factor struct {
	span lang.Span
	// asked is the base that was typed: a value, a label, "first", "last", "n" for none, or "" for the first level.
	asked string
	// base is a code, or noBase.
	base int
	// names holds each level's value label, or else its value.
	names []string
}

const noBase = -1

// factor adds a variable that is to be made into indicators.
func (s *selection) factor(column expr.Column, base string, span lang.Span) int {
	position := s.grouping(column, span).Variable
	v := s.variables[position]
	switch {
	case v.factor == nil || v.asked == "":
		v.factor = &factor{span: span, asked: base}
	case base != "" && base != v.asked:
		s.fail(lang.Errorf(lang.SyntaxError, "%s is given two different bases", lang.QuoteName(column.Name)).At(span))
	}
	return position
}

// findLevels reads the levels that each factor has in the sample, so all variables must have been added.
func (s *selection) findLevels(ctx context.Context) {
	for _, v := range s.variables {
		if v.factor != nil && s.err == nil {
			s.fail(s.readLevels(ctx, v))
		}
	}
}

func (s *selection) readLevels(ctx context.Context, v *variable) error {
	counted := s.complete()
	if v.needed != nil {
		counted = expr.All(counted, v.value.Present())
	}
	distinct := s.rows.Where(counted).Group(expr.Schema{v.Column}).Slice(0, MaxTerms+1)
	err := s.call.Query.Stream(ctx, distinct.Select(distinct.Columns.AsHeld()), func(batch *plan.Batch) error {
		v.levels.Meet(nil, &batch.Vectors[0], everyRow(nil, batch.Rows))
		return nil
	})
	if err != nil {
		return err
	}
	cells := make([][]result.Value, v.levels.Count())
	for code := range cells {
		cells[code] = []result.Value{v.levels.Values.ValueIn(s.call.State.Settings.Zone, code, v.levels.Type)}
	}
	if v.asked != "" {
		v.base = slices.IndexFunc(cells, func(cell []result.Value) bool { return v.asked != "n" && result.Text(cell[0]) == v.asked })
	}
	tabular.ApplyLabels(expr.Schema{v.Column}, cells)
	for _, cell := range cells {
		v.names = append(v.names, datum.Label(cell[0]))
	}
	if v.base == noBase && v.asked != "n" {
		v.base = v.baseByName()
	}
	if v.base == noBase && v.asked != "n" && len(cells) > 0 && len(cells) <= MaxTerms {
		return lang.Errorf(lang.ExecutionError, "%s is never %s in these rows, so that cannot be its base", lang.QuoteName(v.Name), v.asked).At(v.span)
	}
	return nil
}

// baseByName finds a base that was not typed as its value reads.
func (v *variable) baseByName() int {
	switch code, err := v.levelNamed(syntax.Text{Text: v.asked}); {
	case err == nil:
		return code
	case v.asked == "first":
		return 0
	case v.asked == "last":
		return len(v.names) - 1
	}
	return noBase
}

// terms makes products into columns of the design. Beside them in the model stand the others.
//
// A factor leaves out its base where the rest of its product is in the model, which then stands
// for the base: so i.g#x has a slope for every level, and x i.g#x for all but the first. The
// constant always counts as present, so noconstant keeps the base out, as in Stata.
func (e *estimation) terms(products []product, others ...product) (terms []stats.Term) {
	model := slices.Concat(products, others, []product{nil})
	for _, p := range products {
		if e.err != nil {
			return nil
		}
		terms = append(terms, e.cells(p, func(rest product) bool { return slices.ContainsFunc(model, rest.sameAs) })...)
		if e.termCount+len(terms) > MaxTerms {
			e.fail(tooManyTerms())
		}
	}
	e.termCount += len(terms)
	return e.askedBasesLast(terms)
}

func (e *estimation) cells(p product, inModel func(product) bool) (terms []stats.Term) {
	codes, wanted := make([][]int, len(p)), e.wantedCells(p)
	var quantities product
	var baseCell []int
	for i, position := range p {
		v := e.variables[position]
		if v.factor == nil {
			codes[i], quantities, baseCell = []int{0}, append(quantities, position), append(baseCell, 0)
			continue
		}
		if len(v.names) > MaxTerms {
			e.fail(lang.Errorf(lang.LimitExceeded, "%s has more than %s levels, and a model may have no more terms than that", lang.QuoteName(v.Name), wording.Grouped(MaxTerms)).
				At(v.span).Hintf("regress …, absorb(%s) takes any number of levels", lang.QuoteName(v.Name)))
		}
		codes[i], baseCell = everyRow(nil, len(v.names)), append(baseCell, v.base)
		if picksAt(i, wanted) {
			baseCell[i] = noBase
		} else if v.base != noBase && len(v.names) > 0 && inModel(slices.Delete(slices.Clone(p), i, i+1)) {
			codes[i] = slices.Delete(codes[i], v.base, v.base+1)
			e.noteBase(e.term(stats.Part{Variable: position, Indicator: true, Level: v.base}))
		}
	}
	cells, within := combinations(codes)
	if !within {
		e.fail(tooManyTerms())
	}
	for _, cell := range cells {
		parts := make([]stats.Part, len(p))
		for i, position := range p {
			parts[i] = stats.Part{Variable: position, Indicator: e.variables[position].factor != nil, Level: cell[i]}
		}
		// Without their main effects, several factors act as one, whose base is the cell of their bases.
		if len(quantities) < len(p) && slices.Equal(cell, baseCell) && inModel(quantities) {
			e.noteBase(e.term(parts...))
		} else if isWanted(cell, wanted) {
			terms = append(terms, e.term(parts...))
		}
	}
	return terms
}

func (e *estimation) noteBase(base stats.Term) {
	if !slices.Contains(e.bases, base.Name) {
		e.bases = append(e.bases, base.Name)
	}
}

// term names a product of parts, as in species=Gentoo#mass.
func (s sample) term(parts ...stats.Part) stats.Term {
	term, names := stats.Term{Parts: parts}, make([]string, len(parts))
	for i, part := range parts {
		v := s.variables[part.Variable]
		if names[i] = v.Name; part.Indicator {
			names[i] += "=" + v.names[part.Level]
		} else if v.Name == stats.Intercept || strings.ContainsAny(v.Name, "=#") {
			// Such a variable could be taken for another term.
			names[i] = "c." + v.Name
		}
		term.Single = term.Single || !part.Indicator && v.Type == expr.Float
	}
	term.Name = strings.Join(names, "#")
	return term
}
