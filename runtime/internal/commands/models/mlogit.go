package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var riskRatios = ratios{"rrr", "Relative Risk Ratio"}

var mlogitCommand = command.Command{
	Name: "mlogit", By: true, Survey: true, Tables: true,
	Summary: "Fit a multinomial logistic model of an outcome without an order",
	Manual: "Each value of Y but the base has an equation for its log odds against the base, and its terms are named as in north:age. " +
		"A term without an equation stands for all of its coefficients, in test, keep() and drop()." + asForRegress,
	Examples: []string{"mlogit region hours, baseoutcome(north) rrr\ntest hours"},
	Declare: func(g *syntax.Grammar) command.Run {
		var base *syntax.Arg[syntax.Text]
		l := likelihoodModel{
			title: "Multinomial logistic regression", outcome: "the outcome: numbers or text", ratios: riskRatios, describe: describeBaseOutcome,
			ofLevels: func(y *variable) (stats.Family, error) { return multinomial(y, base) },
		}
		typed, asRatios := l.declareSyntax(g)
		base = syntax.Option(g, "baseoutcome|base|b", levelValueForm, "the value or the label that the others are compared with; by default the most frequent")
		return func(ctx context.Context, c *command.Call) error { return l.run(ctx, c, typed, *asRatios) }
	},
}

// levelValueForm reads one value of a categorical variable, or its label, which may be in quotes.
var levelValueForm = syntax.Phrase.As("VALUE")

// levelNamed gives the code of the level that has a value or else a label.
func (v *variable) levelNamed(name syntax.Text) (int, error) {
	code := v.levelOf(name.Text)
	if code < 0 {
		code = slices.Index(v.names, name.Text)
	}
	if code < 0 {
		return 0, lang.Errorf(lang.ExecutionError, "%s is never %s in these rows", lang.QuoteName(v.Name), name.Text).At(name.Span).
			Hintf("its values are %s", wording.Listed(v.names))
	}
	return code, nil
}

func multinomial(y *variable, base *syntax.Arg[syntax.Text]) (_ stats.Family, err error) {
	for code, name := range y.names {
		if slices.Contains(y.names[:code], name) {
			return nil, lang.Errorf(lang.ExecutionError, "two values of %s have the label %q, so their equations could not be told apart", lang.QuoteName(y.Name), name).At(y.span)
		}
	}
	family := stats.Multinomial{Levels: y.names, Base: stats.MostFrequent}
	if base.Given {
		family.Base, err = y.levelNamed(base.Value)
	}
	return family, err
}

func describeBaseOutcome(m *model) {
	for _, name := range m.outcome().names {
		if !slices.ContainsFunc(m.Equations, func(e stats.Equation) bool { return e.Name == name }) {
			m.notes = append(m.notes, "Base outcome: "+name+".")
		}
	}
}
