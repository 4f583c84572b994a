package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// exampleShopYears makes four shops in three years out of the manual's twelve.
const (
	exampleShopYears = "generate shop = mod(id, 4)\ngenerate year = 2020 + ceil(id / 4)\n"
	examplePanel     = exampleShopYears + "panel shop year\n"
)

var xtregCommand = command.Command{
	Name: "xtreg", By: true, Tables: true,
	Summary: "Fit a linear model to a panel, with fixed or random effects",
	Manual: "Declare the panel first. Under fe, a term that does not vary within the ids is omitted. " +
		"Each id must lie within one cluster; with two variables to cluster by, within those of either. " +
		"Only fe takes weights, and they must be constant within each id. estat hausman compares the two estimators.",
	Examples: []string{examplePanel + "xtreg income age, fe robust", examplePanel + "xtreg income age, re"},
	Declare: func(g *syntax.Grammar) command.Run {
		fixed, random := g.Flag("fe", "fixed effects: the within estimator"), g.Flag("re", "random effects: generalized least squares")
		typed := declareModel(g, "the outcome").forPanels()
		g.Check(func() error {
			if *fixed == *random {
				return lang.Errorf(lang.SyntaxError, "xtreg needs one of the options fe and re").At(typed.outcome.Span)
			}
			if *random && typed.weight.Given {
				return lang.Errorf(lang.SyntaxError, "xtreg, re takes no weights").At(typed.weight.Span).Hintf("fe takes weights that are constant within each id")
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			unit, title := e.unit(), "Fixed-effects regression"
			if *random {
				title = "Random-effects regression"
			}
			return e.fitEach(ctx, func(e *estimation) error {
				return e.fit(ctx, title, stats.Panel{Spec: e.specify(ctx), Unit: unit, Random: *random})
			})
		}
	},
}

func needsPanel(user string) error {
	return lang.Errorf(lang.ExecutionError, "%s needs a panel, and none is declared", user).Hintf("write xtset ID TIME first")
}

// unit adds the panel's id.
func (s *selection) unit() stats.Grouping {
	ids := s.call.State.Data.PanelIDs()
	if ids == nil {
		s.fail(needsPanel(s.call.Name))
		return stats.Grouping{}
	}
	return s.grouping(ids[0], lang.Span{})
}

// period adds the number of each row's period in the panel.
func (s *selection) period() stats.Term {
	time, declared := s.call.State.Data.PanelTime()
	if !declared {
		s.fail(lang.Errorf(lang.ExecutionError, "%s needs a panel with a time, and none is declared", s.call.Name).Hintf("write xtset ID TIME first"))
		return stats.Term{}
	}
	return s.made(time.Name, s.call.State.Data.Panel.PeriodOf(time).Number().Stored())
}
