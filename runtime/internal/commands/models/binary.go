package models

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

const binaryOutcome = "the outcome: 0 or 1, or true or false"

var oddsRatios = ratios{"or", "Odds Ratio"}

var logitCommand = command.Command{
	Name: "logit", By: true, Survey: true, Tables: true,
	Summary:  "Fit a logistic model of a yes-or-no outcome",
	Manual:   "Fits by maximum likelihood." + asForRegress + separation,
	Examples: []string{"logit urban age hours", "logit urban age, or robust"},
	Declare:  likelihoodModel{title: "Logistic regression", outcome: binaryOutcome, family: stats.Binary{Link: stats.Logistic}, ratios: oddsRatios}.declare,
}

var probitCommand = command.Command{
	Name: "probit", By: true, Survey: true, Tables: true,
	Summary:  "Fit a probit model of a yes-or-no outcome",
	Manual:   "Fits by maximum likelihood." + asForRegress + separation,
	Examples: []string{"probit urban age hours"},
	Declare:  likelihoodModel{title: "Probit regression", outcome: binaryOutcome, family: stats.Binary{Link: stats.Normal}}.declare,
}
