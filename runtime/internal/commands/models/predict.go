package models

import (
	"context"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var predictCommand = command.Command{
	Name: "predict", Purpose: command.Writes,
	Summary: "Add a variable with the last model's predictions",
	Manual: `Without an option, this is what the model is about: a mean, a probability, an expected count or a relative hazard, with any offset or exposure. After a model of categories, give a name for each of them, or a stub such as p*, or choose one with outcome().

It uses the variables' present values in every row, so it works on other data too; if e(sample) keeps it to the rows of the fit. It is missing where a predictor is, and at a level that the fit never saw. Fixed effects are left out of xb, but count in the residuals, in an expected count and in a probability.`,
	Examples: []string{
		"regress income age i.region\npredict fitted\npredict miss if e(sample), residuals\npredict doubt, stdp", "probit urban age\npredict chance, pr",
		"mlogit region hours\npredict p*\npredict northern, outcome(north)",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		names, rows := syntax.Required(g, predictedNamesForm, "the new variable; one for each category, or p* for p1, p2 and so on"), g.Rows()
		asked := declareTarget(g, names)
		draws := declarePredictive(g, asked)
		return func(ctx context.Context, c *command.Call) error { return predict(ctx, c, names, rows, *asked, draws) }
	},
}

// predictedNames is a list of names, or one that is to be numbered.
type predictedNames struct {
	list []syntax.Text
	stub bool
}

var predictedNamesForm = syntax.Form[predictedNames]{Usage: "NAMES", Parse: func(p *syntax.Parser) predictedNames {
	if item := p.Ahead().VarItem(); item.Pattern {
		stub, starred := strings.CutSuffix(p.VarItem().Name.Text, "*")
		if !starred || stub == "" || lang.QuoteName(stub+"1") != stub+"1" {
			p.Failf(item.Name.Span, "a stub is the start of a name and then *, as in p*")
		}
		return predictedNames{[]syntax.Text{{Text: stub, Span: item.Name.Span}}, true}
	}
	names := []syntax.Text{p.NewName()}
	for !p.AtBoundary() && p.Peek().IsName() {
		// One of these is an option that lacks its comma.
		if next := p.Peek(); next.Kind == lang.Word && statisticNamed(next.Text) != nil && len(names) == 1 && endsAfterName(p) || p.Sees("outcome") {
			break
		}
		names = append(names, p.NewName())
	}
	return predictedNames{list: names}
}}

func endsAfterName(p *syntax.Parser) bool {
	ahead := p.Ahead()
	ahead.Next()
	return ahead.Remaining() == ""
}

// forEach gives a name for each of the targets.
func (n predictedNames) forEach(targets []target, m *model) ([]syntax.Text, *lang.Error) {
	switch {
	case n.stub:
		names := make([]syntax.Text, len(targets))
		for i := range names {
			names[i] = syntax.Text{Text: n.list[0].Text + strconv.Itoa(i+1), Span: n.list[0].Span}
		}
		return names, nil
	case len(n.list) == len(targets):
		return n.list, nil
	case len(targets) == 1:
		return nil, lang.Errorf(lang.ExecutionError, "this is one prediction, so it takes one name")
	}
	return nil, lang.Errorf(lang.ExecutionError, "%s has %d values, each with its own prediction, so this takes %[2]d names",
		lang.QuoteName(m.outcome().Name), len(targets)).
		Hintf("write predict p* for all of them, or choose one with outcome(%s)", m.outcome().names[0])
}

func predict(ctx context.Context, c *command.Call, typed *syntax.Arg[predictedNames], rows *syntax.Rows, asked targetSyntax, draws predictiveSyntax) error {
	p, err := newPrediction(c)
	if err != nil {
		return err
	}
	targets, err := p.targets(asked, c.Name)
	if err != nil {
		return err
	}
	names, refusal := typed.Value.forEach(targets, p.model)
	if refusal != nil {
		return refusal.At(typed.Span)
	}
	if err := p.relation.Columns.RequireNew(names...); err != nil {
		return err
	}
	condition, err := c.Check.Condition(ctx, rows)
	if err != nil {
		return err
	}
	if asked.statistic == posteriorStatistic {
		return p.fromPosterior(ctx, names[0], condition, draws)
	}
	values := make([]plan.Named, len(targets))
	for i, t := range targets {
		value, meaning := p.of(ctx, t, asked)
		if p.err != nil {
			return p.err
		}
		if condition != nil {
			value = value.Only(condition)
		}
		values[i] = plan.Named{Name: names[i].Text, Expr: value}
		c.Out.Notef("Generated %s: %s.", lang.QuoteName(names[i].Text), meaning)
	}
	p.warnOfChanges()
	return c.Data.Set(ctx, p.relation.With(values...))
}

func (p *prediction) warnOfChanges() {
	if p.changed != nil {
		p.call.Out.Warnf("Changed since the fit: %s. The prediction uses the present values.", wording.Listed(p.changed))
	}
}
