package models

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

const countOutcome = "the outcome: a count"

var rateRatios = ratios{"irr", "Rate Ratio"}

var nbregCommand = command.Command{
	Name: "nbreg", By: true, Survey: true, Tables: true,
	Summary:  "Fit a negative binomial model of a count",
	Manual:   "The variance is mean + alpha * mean^2, so alpha = 0 is the Poisson model." + asForRegress,
	Examples: []string{"nbreg age hours urban"},
	Declare: likelihoodModel{
		title: "Negative binomial regression", outcome: countOutcome, family: stats.NegativeBinomial{}, ratios: rateRatios, ofRates: true, describe: describeOverdispersion,
	}.declare,
}

func describeOverdispersion(m *model) {
	details := m.Details.(stats.Overdispersion)
	m.figures.real("", "alpha", details.Alpha)
	if test := details.None; test != nil {
		m.figures.real("LR test of alpha=0", "chi2_c", test.Statistic)
		m.figures.p("Prob, alpha=0", "p_c", test.P)
	}
	if details.Alpha == 0 {
		m.warnings = append(m.warnings, m.outcome().Name+" is not overdispersed, so alpha is 0 and this is the Poisson fit.")
	}
}
