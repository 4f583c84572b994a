package models

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// MaxTerms bounds a model's coefficients, whose work grows with the square of their number for each row.
const MaxTerms = 1000

// maxInteracted bounds the variables in one interaction.
const maxInteracted = 8

// interaction is what was typed between spaces. In a#b##c, the runs are a#b and c.
type interaction struct {
	runs [][]syntax.VarList
	span lang.Span
}

var termsForm = syntax.Form[[]interaction]{Usage: "TERMS", Offer: syntax.OfferVariables, Parse: syntax.List(parseInteraction)}

func parseInteraction(p *syntax.Parser) (typed interaction) {
	start := p.Offset()
	typed.runs = [][]syntax.VarList{{parsePart(p)}}
	for parts := 1; p.Sees("#") || p.Sees("##"); parts++ {
		if p.Next().Is("##") {
			typed.runs = append(typed.runs, nil)
		}
		last := &typed.runs[len(typed.runs)-1]
		if *last = append(*last, parsePart(p)); parts == maxInteracted {
			p.Fail(lang.Errorf(lang.LimitExceeded, "an interaction may have at most %d variables", maxInteracted).At(p.From(start)))
		}
	}
	typed.span = p.From(start)
	return typed
}

func parsePart(p *syntax.Parser) syntax.VarList {
	if items := parseSpread(p); items != nil {
		return items
	}
	start, prefix := p.Offset(), parseLevelPrefix(p)
	item := p.VarRange()
	if prefix != "" {
		item.Name.Text, item.Name.Span = prefix+item.Name.Text, p.From(start)
	}
	if _, isFunction := expr.FindFunction(item.Name.Text); isFunction && p.Sees("(") && p.Offset() == item.Name.Span.End || p.Sees("^") {
		p.Fail(lang.Errorf(lang.SyntaxError, "a term is a variable, not an expression").At(item.Name.Span).
			Hintf("generate a variable first; a square may also be written x#x"))
	}
	return syntax.VarList{item}
}

// operator matches what may stand before a variable: c., i., ibn. or, with a level, ib2. and the like.
var operator = regexp.MustCompile(`^(c|i|ibn|ib\d+|` + levelPrefixes + `)\.`)

// product is the positions, among a sample's variables, of those that are multiplied.
type product []int

func (p product) sameAs(other product) bool {
	return len(p) == len(other) && slices.Equal(slices.Sorted(slices.Values(p)), slices.Sorted(slices.Values(other)))
}

func tooManyTerms() *lang.Error {
	return lang.Errorf(lang.LimitExceeded, "a model may have at most %s", wording.Plural(MaxTerms, "term")).
		Hintf("regress …, absorb(VAR) takes any number of levels")
}

// products adds the variables of some terms to the sample, and lists each distinct product of them.
func (e *estimation) products(typed []interaction) (all []product) {
	for _, one := range typed {
		choices, picked := make([][][]int, len(one.runs)), picks{}
		for i, run := range one.runs {
			for _, items := range run {
				var positions []int
				for _, item := range items {
					positions = append(positions, e.parts(item, len(one.runs)+len(run) > 2, picked)...)
				}
				choices[i] = append(choices[i], positions)
			}
		}
		for _, runs := range subsets(choices) {
			for _, next := range e.crossed(slices.Concat(runs...), one.span) {
				if e.mentions = append(e.mentions, pickedProduct{next, picked}); !slices.ContainsFunc(all, next.sameAs) {
					all = append(all, next)
				}
			}
			if len(all) > MaxTerms {
				e.fail(tooManyTerms().At(one.span))
			}
			if e.err != nil {
				return nil
			}
		}
	}
	return all
}

// subsets lists the subsets that are not empty, the smaller first.
func subsets[T any](items []T) (all [][]T) {
	for mask := 1; mask < 1<<len(items); mask++ {
		var subset []T
		for i, item := range items {
			if mask>>i&1 == 1 {
				subset = append(subset, item)
			}
		}
		all = append(all, subset)
	}
	slices.SortStableFunc(all, func(a, b []T) int { return len(a) - len(b) })
	return all
}

// crossed takes one variable from each list in every way. An indicator times itself is itself.
func (e *estimation) crossed(lists [][]int, span lang.Span) []product {
	combined, within := combinations(lists)
	if !within {
		e.fail(tooManyTerms().At(span))
	}
	products := make([]product, len(combined))
	for i, variables := range combined {
		for _, v := range variables {
			if e.variables[v].levels == nil || !slices.Contains(products[i], v) {
				products[i] = append(products[i], v)
			}
		}
	}
	return products
}

// combinations takes one item from each list in every way, unless there are far more ways than a model has terms.
func combinations(lists [][]int) (all [][]int, within bool) {
	all = [][]int{nil}
	for _, list := range lists {
		if len(all)*len(list) > 2*MaxTerms {
			return nil, false
		}
		var longer [][]int
		for _, start := range all {
			for _, item := range list {
				longer = append(longer, append(slices.Clip(start), item))
			}
		}
		all = longer
	}
	return all, true
}

// parts adds the variables that one name, pattern or range stands for, and notes the levels that it picks.
func (e *estimation) parts(item syntax.VarItem, interacted bool, picked picks) (positions []int) {
	prefix := ""
	if e.rows.Columns.Index(item.Name.Text) < 0 {
		prefix = operator.FindString(item.Name.Text)
		item.Name.Text, item.Through.Text = item.Name.Text[len(prefix):], strings.TrimPrefix(item.Through.Text, prefix)
	}
	kind, ofTime, name := cutPrefixes(item.Name.Text, func(name string) bool {
		_, err := e.rows.Columns.Resolve(syntax.VarList{{Name: syntax.Text{Text: name}, Pattern: item.Pattern}})
		return err == nil
	})
	if prefix == "" || kind == "" {
		item.Name.Text, prefix = name, prefix+kind
		_, _, item.Through.Text = cutPrefixes(item.Through.Text, e.rows.Columns.Has)
	}
	isFactor := prefix != "" && prefix != "c."
	if isFactor && ofTime.Subtracts() {
		e.fail(lang.Errorf(lang.SyntaxError, "a factor takes L. and F., but no difference").At(item.Name.Span).Hintf("generate the difference first, to take its values as levels"))
	}
	for _, column := range e.columns(syntax.VarList{item}) {
		column = e.operated(ofTime, column, item.Name.Span)
		switch {
		case isFactor, prefix == "" && interacted && column.Type.Domain() == expr.Text:
			level, isBase := levelIn(prefix)
			if level != "" && !isBase {
				picked[e.factor(column, "", item.Name.Span)], level = syntax.Text{Text: level, Span: item.Name.Span}, ""
			}
			positions = append(positions, e.factor(column, level, item.Name.Span))
			continue
		case prefix == "" && interacted && column.Type.Integral() && !slices.Contains(e.assumed, column.Name):
			e.assumed = append(e.assumed, column.Name)
		}
		positions = append(positions, e.quantity(column, item.Name.Span, "write i."+lang.QuoteName(column.Name)+" for an indicator of each of its values"))
	}
	return positions
}
