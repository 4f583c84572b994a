package models

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var nlCommand = command.Command{
	Name: "nl", By: true, Tables: true,
	Summary: "Fit a nonlinear model by least squares",
	Manual: "The expression is the mean of Y, in terms of variables and of the parameters that params() names. It may have " + differentiable + ". " +
		"As everywhere, log is to base 10. The search finds the minimum that the starting values lead to. Tests are t, on N less the parameters.",
	Examples: []string{"nl income = top * age / (half + age), params(top half) start(100000 30)\npredict fitted\nmargins, dydx(age)"},
	Declare: func(g *syntax.Grammar) command.Run {
		outcome := syntax.Required(g, syntax.Variable.As("Y"), "the outcome")
		g.Literal("=")
		mean, typed := syntax.Required(g, syntax.Expression, "its mean"), declareEstimator(g)
		typed.noConstant = g.Flag("noconstant|nocons|noconst", "measure R-squared from 0, and not from the mean")
		typed.terms, typed.readOutcome = &syntax.Arg[[]interaction]{}, func(e *estimation) stats.Term { return e.measured(outcome.Value) }
		names := syntax.RequiredOption(g, "params|parameters", parametersForm, "the parameters")
		start := syntax.RequiredOption(g, "start", numbersForm(syntax.AnyNumber), "a starting value for each")
		g.Check(func() error {
			if len(start.Value) != len(names.Value) {
				return lang.Errorf(lang.SyntaxError, "start() needs a value for each parameter: %d, and not %d", len(names.Value), len(start.Value)).At(start.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			nonlinear, err := e.nonlinear(ctx, mean.Value, names.Value)
			if err != nil {
				return err
			}
			nonlinear.Start = start.Value
			e.remedies = map[stats.Cause]string{
				stats.NoConvergence: "try other values in start(), such as those that a chart of the data suggests",
				stats.NotIdentified: "try other values in start(), or take that parameter out",
			}
			return e.fitEach(ctx, func(e *estimation) error {
				nonlinear.Spec = e.specify(ctx)
				m, err := e.estimate(ctx, "Nonlinear regression", nonlinear)
				if err == nil {
					m.counts.count("Residual df", "df_r", int(min(m.DF, float64(m.Rows-m.Parameters))))
					e.publish(m)
				}
				return err
			})
		}
	},
}

// maxParameters bounds those of nl, each of which has its derivative worked out in every row.
const maxParameters = 100

var parametersForm = syntax.Form[[]syntax.Text]{Usage: "NAMES", Parse: func(p *syntax.Parser) (names []syntax.Text) {
	for names == nil || p.Accept(",") || !p.AtBoundary() {
		name := p.Name("a parameter's name")
		if slices.ContainsFunc(names, func(other syntax.Text) bool { return other.Text == name.Text }) {
			p.Failf(name.Span, "%s is named twice", lang.QuoteName(name.Text))
		} else if len(names) == maxParameters {
			p.Fail(lang.Errorf(lang.LimitExceeded, "nl takes at most %d parameters", maxParameters).At(name.Span))
		}
		names = append(names, name)
	}
	return names
}}

// numbersForm is that of one or more numbers, with spaces or commas between.
func numbersForm(one syntax.Form[float64]) syntax.Form[[]float64] {
	return syntax.Form[[]float64]{Usage: "NUMBERS", Parse: func(p *syntax.Parser) (numbers []float64) {
		for numbers == nil || p.Accept(",") || !p.AtBoundary() {
			numbers = append(numbers, one.Parse(p))
		}
		return numbers
	}}
}

// nonlinear has the language check the mean, with a column of doubles for each parameter and in the place of each quantity.
// The variables that it reads become the predictors.
func (e *estimation) nonlinear(ctx context.Context, mean syntax.Node, parameters []syntax.Text) (m stats.Nonlinear, _ error) {
	r := &formulaReader{call: e.call, leaves: map[expr.Field]*stats.Formula{}, refusal: lang.Errorf(lang.ExecutionError, "nl needs a derivative, and has none for this").At(mean.Where()).
		Hintf("the expression may have %s; generate a variable for any other part", differentiable)}
	columns := slices.Clone(e.rows.Columns)
	for i, column := range columns {
		if isQuantity(column) {
			columns[i] = expr.NewColumn(column.Name, expr.Double)
		}
	}
	for j, name := range parameters {
		if e.rows.Columns.Has(name.Text) {
			return m, lang.Errorf(lang.TargetExists, "%s is a variable, so it cannot also be a parameter", lang.QuoteName(name.Text)).At(name.Span).Hintf("give the parameter another name")
		}
		columns, m.Parameters = append(columns, expr.NewColumn(name.Text, expr.Double)), append(m.Parameters, name.Text)
		r.leaves[columns[len(columns)-1].Field] = &stats.Formula{Op: stats.Coefficient, Position: j}
	}
	checked, err := e.call.Check.ScopeOver(columns).Check(mean)
	if err != nil {
		return m, err
	}
	read := map[expr.Field]bool{}
	checked.Walk(func(part *expr.Expr) { read[part.Field] = true })
	for i, column := range columns {
		switch parameter := i - len(e.rows.Columns); {
		case parameter >= 0 && !read[column.Field]:
			e.fail(lang.Errorf(lang.ExecutionError, "the expression does not have the parameter %s", lang.QuoteName(column.Name)).At(parameters[parameter].Span))
		case parameter < 0 && read[column.Field] && column.Name == e.spec.Outcome.Name:
			e.fail(lang.Errorf(lang.ExecutionError, "%s is the outcome, so it cannot also be in its mean", lang.QuoteName(column.Name)).At(mean.Where()))
		case parameter < 0 && read[column.Field] && isQuantity(column):
			r.leaves[column.Field] = &stats.Formula{Op: stats.Index, Position: len(e.predictors)}
			e.predictors = append(e.predictors, product{e.position(e.rows.Columns[i], false)})
		}
	}
	m.Mean = r.read(ctx, checked)
	return m, cmp.Or(e.err, r.err)
}
