package models

import (
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

type marginsSyntax struct {
	factors       *syntax.Arg[[]interaction]
	rows          *syntax.Rows
	at            *[][]atValues
	effects, over *syntax.Arg[syntax.VarList]
	atMeans       *bool
	predict       *syntax.Arg[targetSyntax]
	level         *syntax.Arg[float64]
}

func declareMargins(g *syntax.Grammar) *marginsSyntax {
	s := &marginsSyntax{
		factors: syntax.Optional(g, termsForm.As("FACTORS"), "factors of the model, each of whose levels all rows are given in turn; a#b for their cells"),
		rows:    g.Rows(),
		at:      syntax.RepeatedOption(g, "at", atForm, "values to give all rows, as in at(age=40 educ=(8 12 16) hours=(0(10)40)); may be repeated"),
		effects: syntax.Option(g, "dydx", syntax.Variables, "average the effects of these variables; * for all"),
		over:    syntax.Option(g, "over", syntax.Variables, "average within each group of these variables"),
		atMeans: g.Flag("atmeans|atmean", "predict at the means of the variables and indicators, in place of averaging"),
		predict: syntax.Option(g, "predict|pred|pr", targetForm, "options of predict: xb, pr, n, mu, hr, ystar, ycond and their kin, outcome(VALUE), nooffset"),
		level:   declareLevel(g),
	}
	g.Refuse("post", "margins cannot take the model's place", "add into(NAME) to keep the table; dydx(FACTOR) tests each level against the base")
	g.Refuse("eyex|eydx|dyex", "margins gives no elasticities", "fit the logarithms of the variables, and write dydx()")
	return s
}

// atValues is VAR=VALUES. A number is written in its shortest digits.
type atValues struct {
	variable syntax.Text
	values   []syntax.Text
}

var atForm = syntax.Form[[]atValues]{Usage: "VAR=VALUES …", Offer: syntax.OfferVariables, Parse: syntax.List(func(p *syntax.Parser) (at atValues) {
	if p.Sees("(") {
		p.Fail(lang.Errorf(lang.SyntaxError, "at() takes values, and no statistics").At(p.Peek().Span).Hintf("the option atmeans holds all other variables at their means"))
	}
	at.variable = p.Name("a variable")
	p.Expect("=")
	listed := p.Accept("(")
	for at.readValues(p); listed && p.Err() == nil && !p.Accept(")"); {
		p.Accept(",")
		at.readValues(p)
	}
	return at
})}

func (at *atValues) readValues(p *syntax.Parser) {
	start := p.Offset()
	if next := p.Peek(); next.Kind == lang.String || next.IsName() {
		at.values = append(at.values, syntax.Text{Text: p.Next().Text, Span: next.Span})
		return
	}
	for value := range p.Steps().All {
		digits := value.Num().String()
		if rounded, _ := value.Float64(); !value.IsInt() {
			digits = strconv.FormatFloat(rounded, 'f', -1, 64)
		}
		if at.values = append(at.values, syntax.Text{Text: digits, Span: p.From(start)}); len(at.values) > maxMargins {
			p.Fail(tooManyMargins().At(p.From(start)))
			return
		}
	}
}

// targetForm reads those options of predict whose results can be averaged.
var targetForm = syntax.Form[targetSyntax]{Usage: "OPTIONS", Parse: func(p *syntax.Parser) (asked targetSyntax) {
	for p.Err() == nil && p.Remaining() != "" {
		word := p.Name("an option of predict")
		switch s := statisticNamed(word.Text); {
		case isSpelled(word.Text, noOffsetSpellings):
			asked.noOffset = true
		case isSpelled(word.Text, outcomeSpellings) && !asked.outcome.Given:
			asked.outcome = syntax.Arg[syntax.Text]{Value: parseOutcome(p), Given: true}
			asked.outcome.Span = p.From(word.Span.Start)
		case s != nil && s != stdpStatistic && s != residualsStatistic && s != spatialStatistic && s != posteriorStatistic && asked.statistic == nil:
			asked.statistic = s
		default:
			p.Failf(word.Span, "predict() takes one of xb, pr, n, mu and hr, one outcome(VALUE), and nooffset")
		}
	}
	return asked
}}

// parseOutcome reads a value or a label in brackets. One that has brackets of its own needs quotes.
func parseOutcome(p *syntax.Parser) syntax.Text {
	p.Expect("(")
	defer p.Expect(")")
	if strings.HasPrefix(p.Remaining(), `"`) {
		return p.Word("a value")
	}
	value, _, _ := strings.Cut(p.Remaining(), ")")
	if value = strings.TrimSpace(value); value == "" {
		p.Expected("a value")
	}
	return syntax.Text{Text: value, Span: p.Skip(len(value))}
}
