package models

import (
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var methods = syntax.Choice("2sls", "gmm")

var methodForm = syntax.Form[string]{Usage: methods.Usage, Offer: syntax.OfferChoices, Choices: methods.Choices, Parse: func(p *syntax.Parser) string {
	if p.Sees("liml") {
		p.Failf(p.Peek().Span, "ivregress %s is not here yet", p.Peek().Text)
	}
	return methods.Parse(p)
}}

// instrumentBracket is "(TERMS = TERMS)".
type instrumentBracket struct{ endogenous, instruments syntax.Arg[[]interaction] }

// instrumentedSyntax has endogenous terms and their instruments, in a bracket among the terms or in two options.
type instrumentedSyntax struct {
	*modelSyntax
	endogenous, instruments *syntax.Arg[[]interaction]
}

func declareInstrumented(g *syntax.Grammar) instrumentedSyntax {
	var bracket instrumentBracket
	outcome := syntax.Required(g, syntax.Variable.As("Y"), "the outcome")
	terms := syntax.Optional(g, syntax.Form[[]interaction]{Usage: "TERMS (TERMS = TERMS)", Offer: syntax.OfferVariables, Parse: bracket.parseAmongTerms},
		"the exogenous predictors, as for regress, and in brackets the endogenous ones and their instruments")
	endogenous := syntax.Option(g, "endog", termsForm, "the endogenous terms, if they are not in brackets")
	instruments := syntax.Option(g, "iv", termsForm, "their instruments")
	s := declareEstimator(g)
	s.outcome, s.terms, s.readOutcome = outcome, terms, func(e *estimation) stats.Term { return e.measured(outcome.Value) }
	g.Check(func() error {
		switch {
		case bracket.endogenous.Given && (endogenous.Given || instruments.Given):
			return lang.Errorf(lang.SyntaxError, "give the instruments in brackets or with endog() and iv(), not both").At(bracket.endogenous.Span)
		case bracket.endogenous.Given:
			*endogenous, *instruments = bracket.endogenous, bracket.instruments
		case !endogenous.Given || !instruments.Given:
			return lang.Errorf(lang.SyntaxError, "this model needs endogenous terms and their instruments").At(outcome.Span).
				Hintf("write (d = z) among the terms, or give both endog(d) and iv(z)")
		}
		return nil
	})
	return instrumentedSyntax{s.withNoConstant(g), endogenous, instruments}
}

// parseAmongTerms gives the terms that stand outside the bracket.
func (b *instrumentBracket) parseAmongTerms(p *syntax.Parser) (exogenous []interaction) {
	for p.Err() == nil && !p.AtBoundary() {
		if !p.Sees("(") {
			exogenous = append(exogenous, parseInteraction(p))
			continue
		}
		if opening := p.Next(); b.endogenous.Given {
			p.Fail(lang.Errorf(lang.SyntaxError, "all the endogenous terms share one bracket").At(opening.Span).Hintf("write (d1 d2 = z1 z2)"))
		}
		b.endogenous = parseTermsUpTo(p, "=")
		b.instruments = parseTermsUpTo(p, ")")
	}
	return exogenous
}

func parseTermsUpTo(p *syntax.Parser, end string) (terms syntax.Arg[[]interaction]) {
	start := p.Offset()
	for !terms.Given || p.Err() == nil && !p.Sees("=") && !p.Sees(")") && !p.AtBoundary() {
		terms.Value, terms.Given = append(terms.Value, parseInteraction(p)), true
	}
	terms.Span = p.From(start)
	p.Expect(end)
	return terms
}
