package models

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

const asOrdered = "Fits P(Y <= j) = F(cutj - xb) by maximum likelihood, over Y's values from the lowest up. The cuts take the intercept's place, " +
	"and a positive coefficient makes higher values likelier." + asForRegress

var ologitCommand = command.Command{
	Name: "ologit", By: true, Survey: true, Tables: true,
	Summary:  "Fit an ordered logistic model of a ranked outcome",
	Manual:   asOrdered,
	Examples: []string{"generate band = mod(id, 3)\nologit band age urban, or"},
	Declare:  orderedModel("Ordered logistic regression", stats.Logistic, oddsRatios).declare,
}

var oprobitCommand = command.Command{
	Name: "oprobit", By: true, Survey: true, Tables: true,
	Summary:  "Fit an ordered probit model of a ranked outcome",
	Manual:   asOrdered,
	Examples: []string{"generate band = mod(id, 3)\noprobit band age urban"},
	Declare:  orderedModel("Ordered probit regression", stats.Normal, ratios{}).declare,
}

func orderedModel(title string, link stats.Link, shown ratios) likelihoodModel {
	return likelihoodModel{
		title: title, outcome: "the outcome: numbers whose order alone counts", ratios: shown, ranked: true,
		ofLevels: func(y *variable) (stats.Family, error) { return stats.Ordered{Link: link, Levels: y.names}, nil },
	}
}
