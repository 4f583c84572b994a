package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var didCommand = command.Command{
	Name: "did", By: true, Tables: true,
	Summary: "Estimate a difference in differences",
	Manual: "Regresses Y on treat, post, their product and the terms. The product's coefficient is the effect of treatment. " +
		"On a panel, each id and each period also has a fixed effect.",
	Examples: []string{"generate late = id > 6\ndid income age, treat(urban) post(late) robust"},
	Declare: func(g *syntax.Grammar) command.Run {
		treat := syntax.RequiredOption(g, "treat", syntax.Variable, "1 or true in the treated group")
		post := syntax.RequiredOption(g, "post", syntax.Variable, "1 or true from the time of treatment on")
		typed := declareModel(g, "the outcome").forPanels()
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			both := product{e.dummy(treat.Value), e.dummy(post.Value)}
			design := []product{both[:1], both[1:], both}
			e.predictors = append(design, slices.DeleteFunc(e.predictors, func(p product) bool { return slices.ContainsFunc(design, p.sameAs) })...)
			var linear stats.Linear
			if id, time, declared := c.State.Data.PanelColumns(); declared {
				linear.Absorb = []stats.Grouping{e.grouping(id, lang.Span{}), e.periods(time)}
			}
			return e.fitEach(ctx, func(e *estimation) error {
				linear.Spec = e.specify(ctx)
				m, err := e.estimate(ctx, "Difference-in-differences regression", linear)
				if err != nil {
					return err
				}
				// The terms are the intercept, treat, post and then their product.
				const effect = 3
				if m.Omitted[effect] || linear.Absorb == nil && slices.Contains(m.Omitted[:effect], true) {
					return lang.Errorf(lang.ExecutionError, "the effect cannot be estimated: it takes rows of both groups, both before and after").
						Hintf("tabulate %s %s shows which are there", lang.QuoteName(treat.Value.Text), lang.QuoteName(post.Value.Text))
				}
				m.hidden = append(m.hidden, namesOf(m.Terms[1:effect])...)
				e.publish(m)
				c.Out.Asidef("The effect of treatment is the coefficient of %s.", m.Terms[effect].Name)
				return nil
			})
		}
	},
}

// periods adds the panel's periods as categories. The dates of one period may differ between the ids.
func (e *estimation) periods(time expr.Column) stats.Grouping {
	panel := e.call.State.Data.Panel
	if time.Type.Domain() != expr.Temporal || time.Type == expr.Date && panel.Period == expr.Daily {
		return e.grouping(time, lang.Span{})
	}
	period := panel.PeriodOf(time)
	grouping := e.grouping(period.Column(time.Name), lang.Span{})
	e.variables[grouping.Variable].value = period
	return grouping
}

// dummy adds a variable that must be 0 or 1.
func (e *estimation) dummy(name syntax.Text) int {
	position := e.measured(name).Parts[0].Variable
	if position == e.spec.Outcome.Parts[0].Variable {
		e.fail(lang.Errorf(lang.ExecutionError, "%s is the outcome, so it cannot also be in a term", lang.QuoteName(name.Text)).At(name.Span))
	}
	e.variables[position].require(func(value float64) error {
		if value == 0 || value == 1 {
			return nil
		}
		return lang.Errorf(lang.ExecutionError, "%s must be 0 or 1, or true or false, but it is %g in a row", lang.QuoteName(name.Text), value).At(name.Span)
	})
	return position
}
