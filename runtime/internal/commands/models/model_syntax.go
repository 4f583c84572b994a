package models

import (
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// modelSyntax is what estimators take: "Y [TERMS] [if] [in] [weight] [, robust cluster(VAR) vce(…) level(P)]".
type modelSyntax struct {
	outcome *syntax.Arg[syntax.Text]
	// readOutcome is nil for an estimator that has neither an outcome nor terms.
	readOutcome func(*estimation) stats.Term
	terms       *syntax.Arg[[]interaction]
	rows        *syntax.Rows
	weight      *syntax.Weight
	// variance is nil for an estimator that offers no choice of one.
	variance   *varianceSyntax
	level      *syntax.Arg[float64]
	noConstant *bool
	*offsetSyntax
	isForPanels bool
}

// declareEstimator declares the clauses and the options alone, after the command's own arguments.
func declareEstimator(g *syntax.Grammar) *modelSyntax {
	refuseVarianceUnderSurvey(g)
	return &modelSyntax{rows: g.Rows(), weight: g.Weights(), variance: declareVariance(g), level: declareLevel(g), noConstant: new(bool)}
}

const termsHelp = "the predictors: x, i.x for indicators, a#b for a product, a##b for a b a#b, L.x for a lag"

// declareTerms is for a model whose outcome is not typed.
func declareTerms(g *syntax.Grammar, readOutcome func(*estimation) stats.Term) *modelSyntax {
	terms := syntax.Optional(g, termsForm, termsHelp)
	s := declareEstimator(g)
	s.terms, s.readOutcome = terms, readOutcome
	return s
}

func declareModel(g *syntax.Grammar, outcomeHelp string) *modelSyntax {
	outcome := syntax.Required(g, syntax.Variable.As("Y"), outcomeHelp)
	s := declareTerms(g, func(e *estimation) stats.Term { return e.measured(outcome.Value) })
	s.outcome = outcome
	return s
}

// declareBareModel is declareModel without weights and without options. The command declares those that it has.
func declareBareModel(g *syntax.Grammar, outcomeHelp string) *modelSyntax {
	s := &modelSyntax{outcome: syntax.Required(g, syntax.Variable.As("Y"), outcomeHelp), weight: &syntax.Weight{}, level: &syntax.Arg[float64]{}, noConstant: new(bool)}
	s.terms, s.rows = syntax.Optional(g, termsForm, termsHelp), g.Rows()
	s.readOutcome = func(e *estimation) stats.Term { return e.measured(s.outcome.Value) }
	return s
}

// needsTerms is for a model that is about its slopes.
func (s *modelSyntax) needsTerms(g *syntax.Grammar) *modelSyntax {
	g.Check(func() error {
		if !s.terms.Given {
			return lang.Errorf(lang.SyntaxError, "this model needs at least one term").At(s.outcome.Span)
		}
		return nil
	})
	return s
}

func (s *modelSyntax) withNoConstant(g *syntax.Grammar) *modelSyntax {
	s.noConstant = g.Flag("noconstant|nocons|noconst", "leave out the intercept")
	return s
}

func (s *modelSyntax) forPanels() *modelSyntax {
	s.isForPanels = true
	return s
}

// levelForm has Stata's range, which also catches 0.95 for 95.
var levelForm = syntax.Form[float64]{Usage: "PERCENT", Parse: func(p *syntax.Parser) float64 {
	start := p.Offset()
	level := p.Float()
	if level < 10 || level > 99.99 {
		p.Failf(p.From(start), "a confidence level is a percentage from 10 to 99.99, such as 90")
	}
	return level
}}

// numberIn is the form of a number for which a rule holds, which the words name.
func numberIn(usage, words string, holds func(float64) bool) syntax.Form[float64] {
	return syntax.Form[float64]{Usage: usage, Parse: func(p *syntax.Parser) float64 {
		start := p.Offset()
		value := p.Float()
		if !holds(value) {
			p.Failf(p.From(start), "expected %s", words)
		}
		return value
	}}
}

var positiveForm = numberIn("NUMBER", "a number above 0", func(value float64) bool { return value > 0 })

// declareLevel gives an argument to be read with Or(stats.UsualLevel).
func declareLevel(g *syntax.Grammar) *syntax.Arg[float64] {
	return syntax.Option(g, "level", levelForm, "the confidence level of the intervals; 95 by default")
}
