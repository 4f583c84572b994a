package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

const asInflated = "A logit, whose terms are those of inflate(), gives the chance of an excess zero. Otherwise the outcome is a count, which may be 0 too. " +
	"The overall test is of the count's slopes." + asForRegress

const exampleZeros = exampleRows + "generate far = rnormal()\ngenerate visits = floor(exp(1 + skill / 3 + rnormal() / 2)) * real(far + rnormal() < 1)\n"

var zipCommand = command.Command{
	Name: "zip", By: true, Survey: true, Tables: true,
	Summary:  "Fit a Poisson model of a count that has an excess of zeros",
	Manual:   asInflated,
	Examples: []string{exampleZeros + "zip visits skill, inflate(far) irr\npredict never, pr"},
	Declare:  declareInflated("Zero-inflated Poisson regression", stats.Inflated{}, "poisson"),
}

var zinbCommand = command.Command{
	Name: "zinb", By: true, Survey: true, Tables: true,
	Summary:  "Fit a negative binomial model of a count that has an excess of zeros",
	Manual:   "As zip, with the variance of nbreg. " + asInflated,
	Examples: []string{exampleZeros + "zinb visits skill, inflate(far)"},
	Declare:  declareInflated("Zero-inflated negative binomial regression", stats.Inflated{Dispersed: true}, "nbreg"),
}

// inflationForm takes _cons for no terms.
var inflationForm = syntax.Form[[]interaction]{Usage: "TERMS|_cons", Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) []interaction {
	if p.Accept("_cons") {
		return nil
	}
	return termsForm.Parse(p)
}}

// declareInflated is told the command that fits the count alone.
func declareInflated(title string, family stats.Inflated, plain string) func(*syntax.Grammar) command.Run {
	return func(g *syntax.Grammar) command.Run {
		typed, asRatios := likelihoodModel{outcome: countOutcome, ratios: rateRatios, ofRates: true}.declareSyntax(g)
		inflation := syntax.RequiredOption(g, "inflate|inf", inflationForm, "the terms of the chance of an excess zero; _cons for none")
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			terms := e.explanatory(inflation)
			e.remedies = map[stats.Cause]string{stats.Vanishing: "fit the count alone, with " + plain + "; or take fewer terms in inflate()"}
			return e.fitEach(ctx, func(e *estimation) error {
				m, err := e.estimate(ctx, title, stats.Likelihood{Spec: e.specify(ctx), Family: family, Others: [][]stats.Term{e.terms(terms)}})
				if err != nil {
					return err
				}
				if *asRatios {
					m.ratio, m.notes = rateRatios.heading, append(m.notes, "The ratios of inflate are odds ratios.")
				}
				details := m.Details.(stats.Inflation)
				if m.counts.count("Zeros", "N_zero", details.Zeros); family.Dispersed {
					m.figures.real("", "alpha", details.Alpha)
				}
				if family.Dispersed && details.Alpha == 0 {
					m.warnings = append(m.warnings, m.outcome().Name+" is not overdispersed beyond its zeros, so alpha is 0 and this is the fit of zip.")
				}
				e.publish(m)
				return nil
			})
		}
	}
}
