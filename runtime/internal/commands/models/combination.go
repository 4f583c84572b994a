package models

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// combination is a linear combination of coefficients as it was typed, such as a + 2*b - 1.
type combination struct {
	addends  []addend
	constant float64
}

type addend struct {
	weight float64
	term   syntax.Text
}

// plus may reuse the room of c, so that a long sum is read in linear time.
func (c combination) plus(other combination) combination {
	return combination{append(c.addends, other.addends...), c.constant + other.constant}
}

func (c combination) times(factor float64) combination {
	scaled := combination{slices.Clone(c.addends), c.constant * factor}
	for i := range scaled.addends {
		scaled.addends[i].weight *= factor
	}
	return scaled
}

// parseReference reads the name of a term, or of all the terms of a factor, an interaction or an equation.
func parseReference(p *syntax.Parser) syntax.Text {
	start, equation := p.Offset(), parseEquation(p)
	if equation != "" && (p.AtBoundary() || p.Sees(")")) {
		return syntax.Text{Text: equation, Span: p.From(start)}
	}
	if equation == "" && p.Accept("/") {
		equation = "/"
	}
	first := p.Name("a term")
	if bracketed := p.Coefficient(first); bracketed != nil {
		if bracketed.Of != syntax.Estimates {
			p.Failf(bracketed.Where(), "a standard error is not a term")
		}
		return syntax.Text{Text: equation + withoutBackticks(bracketed.Term.Text), Span: p.From(start)}
	}
	names := []string{first.Text}
	for p.Accept("#") {
		names = append(names, p.Name("a term").Text)
	}
	return syntax.Text{Text: equation + strings.Join(names, "#"), Span: p.From(start)}
}

// equationPrefix matches "manage:" and Stata's "[manage]". A category's equation may be named by a number.
var equationPrefix = regexp.MustCompile(`^(?:([\pL\pN_.]+|` + "`[^`]*`" + `)\s*:|\[\s*([^\]=]*[^\]=\s])\s*\])`)

// parseEquation gives an equation's name and a colon, if one comes next.
func parseEquation(p *syntax.Parser) string {
	found := equationPrefix.FindStringSubmatch(p.Remaining())
	if found == nil {
		return ""
	}
	p.Skip(len(found[0]))
	return withoutBackticks(found[1]+found[2]) + ":"
}

func parseSum(p *syntax.Parser, depth int) combination {
	sum := parseProduct(p, depth)
	for {
		if p.Accept("+") || p.Sees("-") {
			sum = sum.plus(parseProduct(p, depth))
		} else {
			return sum
		}
	}
}

func parseProduct(p *syntax.Parser, depth int) combination {
	start := p.Offset()
	scaled, factor := parseOperand(p, depth), 1.0
	for p.Sees("*") || p.Sees("/") {
		divides, next := p.Next().Is("/"), parseOperand(p, depth)
		switch {
		case next.addends == nil && divides:
			factor /= next.constant
		case next.addends == nil:
			factor *= next.constant
		case scaled.addends == nil && !divides:
			scaled, factor = next, factor*scaled.constant
		default:
			p.Failf(p.From(start), "this is not linear: a coefficient can only be multiplied or divided by a number")
		}
	}
	return scaled.times(factor)
}

func parseOperand(p *syntax.Parser, depth int) combination {
	if depth > syntax.MaxExpressionNesting {
		p.Fail(lang.Errorf(lang.LimitExceeded, "an expression may nest at most %d deep", syntax.MaxExpressionNesting).At(p.Peek().Span))
	}
	switch {
	case p.Accept("-"):
		return parseOperand(p, depth+1).times(-1)
	case p.Accept("("):
		defer p.Expect(")")
		return parseSum(p, depth+1)
	case p.Peek().Kind == lang.Number && !equationPrefix.MatchString(p.Remaining()):
		return combination{constant: p.Float()}
	}
	return combination{addends: []addend{{1, parseReference(p)}}}
}

func (x termIndex) unknown(name syntax.Text) *lang.Error {
	if several := x.all(name.Text); several != nil {
		return lang.Errorf(lang.UnknownVariable, "%s has a coefficient for %s, so it cannot be part of an equation", name.Text, x.eachOf(several)).At(name.Span).
			Hintf("name one in backticks, as in %s", quoteTerm(x.Terms[several[0]].Name))
	}
	if x.isBase(name.Text) {
		return lang.Errorf(lang.UnknownVariable, "%s is a base, so its coefficient is 0", strings.TrimSuffix(name.Text, ":")).At(name.Span).Hintf("write 0 in its place")
	}
	names := namesOf(x.Terms)
	return lang.Errorf(lang.UnknownVariable, "the model has no term %s", name.Text).At(name.Span).
		Hintf("its terms are %s", wording.Listed(names)).Suggest(name.Text, names)
}

// resolve places a typed combination's weights on the model's terms.
func (x termIndex) resolve(typed combination, span lang.Span) (stats.Combination, error) {
	c := stats.Combination{Weights: make([]float64, len(x.Terms)), Constant: typed.constant}
	size := math.Abs(c.Constant)
	for _, addend := range typed.addends {
		term, found := x.one(addend.term.Text)
		if !found {
			return c, x.unknown(addend.term)
		}
		if x.Omitted[term] {
			return c, x.omitted(term).At(addend.term.Span)
		}
		c.Weights[term] += addend.weight
		size += math.Abs(addend.weight)
	}
	switch {
	case number(size) == nil:
		return c, lang.Errorf(lang.ExecutionError, "this divides by zero, or its numbers are too large").At(span)
	case !slices.ContainsFunc(c.Weights, func(weight float64) bool { return weight != 0 }):
		return c, lang.Errorf(lang.ExecutionError, "this involves no coefficient").At(span)
	}
	return c, nil
}

// quoteTerm writes a term's name as it must be typed.
func quoteTerm(name string) string {
	if parts := strings.Split(name, "#"); !slices.ContainsFunc(parts, func(part string) bool { return lang.QuoteName(part) != part }) {
		return name
	}
	return lang.QuoteName(name)
}

// spell writes a combination as it was understood.
func (m *model) spell(c stats.Combination) string {
	var text strings.Builder
	add := func(weight float64, name string) {
		if weight == 0 {
			return
		}
		if text.Len() > 0 {
			sign := " + "
			if weight < 0 {
				sign = " - "
			}
			text.WriteString(sign)
			weight = math.Abs(weight)
		}
		switch digits := strconv.FormatFloat(weight, 'g', 10, 64); {
		case name == "":
			text.WriteString(digits)
		case math.Abs(weight) == 1:
			text.WriteString(strings.TrimSuffix(digits, "1") + name)
		default:
			text.WriteString(digits + "*" + name)
		}
	}
	for _, j := range slices.Concat(m.shown(), m.ancillary()) {
		add(c.Weights[j], quoteTerm(m.Terms[j].Name))
	}
	add(c.Constant, "")
	return text.String()
}
