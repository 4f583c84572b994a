package models

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var nlcomCommand = command.Command{
	Name: "nlcom", Tables: true, Reach: command.Reports,
	Summary: "Estimate functions of the last model's coefficients, by the delta method",
	Manual: "A coefficient is written _b[x], and may stand in " + differentiable + ". All else is a constant: numbers, scalars, r(), e() and _se[x]. " +
		"Several expressions go in brackets, each with a name and a colon if you like.\n\n" +
		"Tests and intervals are normal, as in Stata, unless df() is given; after svy they are t, on the design's degrees of freedom. Saves r(b1), r(se1), r(b2) and so on.",
	Examples: []string{
		"regress income c.age##c.age\nnlcom -_b[age] / (2 * _b[age#age])",
		"logit urban age hours\nnlcom (ratio: _b[age] / _b[hours]) (decade: exp(10 * _b[age])), level(90)",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := syntax.Required(g, syntax.Form[[]namedExpression]{Usage: "EXPR|([NAME:] EXPR) …", Offer: syntax.OfferExpression, Parse: parseNamedExpressions},
			"expressions in the coefficients, as in _b[x] / _b[z]")
		level, df := declareLevel(g), syntax.Option(g, "df", syntax.Whole(1, math.MaxInt32), "use t on so many degrees of freedom")
		g.Refuse("post", "nlcom cannot take the model's place", "add into(NAME) to keep the table; to compare two expressions, write their difference")
		return func(ctx context.Context, c *command.Call) error {
			return nlcom(ctx, c, typed.Value, level.Or(stats.UsualLevel), df)
		}
	},
}

type namedExpression struct {
	name string
	syntax.Node
}

func parseNamedExpressions(p *syntax.Parser) (all []namedExpression) {
	// Brackets may also be the start of a lone expression, as in (a + b) / c.
	ahead := p.Ahead()
	if ahead.Accept("(") && !seesLabel(ahead) {
		ahead.Expression()
		ahead.Expect(")")
	}
	listed := p.Sees("(") && (seesLabel(ahead) || ahead.Sees("("))
	for len(all) == 0 || listed && !p.AtBoundary() {
		if listed {
			p.Expect("(")
		}
		name := "_nl_" + strconv.Itoa(len(all)+1)
		if seesLabel(p) {
			label := p.Name("a name")
			if name = label.Text; slices.ContainsFunc(all, func(e namedExpression) bool { return e.name == name }) {
				p.Failf(label.Span, "two expressions are named %s", name)
			}
			p.Expect(":")
		}
		if all = append(all, namedExpression{name, p.Expression()}); listed {
			p.Expect(")")
		}
	}
	return all
}

func seesLabel(p *syntax.Parser) bool {
	ahead := p.Ahead()
	return ahead.Next().IsName() && ahead.Sees(":")
}

func nlcom(ctx context.Context, c *command.Call, typed []namedExpression, level float64, typedDF *syntax.Arg[int64]) error {
	m, err := lastModel(c)
	if err != nil {
		return err
	}
	df := math.Inf(1)
	if typedDF.Given {
		df = float64(typedDF.Value)
	} else if m.design != nil {
		// A design often has so few that normal intervals would be far too short.
		df = m.DF
	}
	table, fit := estimateTable("Functions of the coefficients", "Estimate", df, level), m.AtLevel(level)
	estimates := make([]stats.Estimate, len(typed))
	for i, one := range typed {
		formula, err := m.formulaOf(ctx, c, one.Node)
		if err != nil {
			return err
		}
		switch estimates[i] = fit.Transform(formula, df); {
		case number(estimates[i].Value) == nil:
			return lang.Errorf(lang.ExecutionError, "this has no value at the estimates").At(one.Where()).
				Hintf("look for a division by zero, the root or the logarithm of a negative number, and a missing constant")
		case number(estimates[i].StdErr) == nil && m.Errorless == "":
			return lang.Errorf(lang.ExecutionError, "this has no derivative at the estimates").At(one.Where())
		}
		table.Rows = append(table.Rows, estimateRow(one.name, estimates[i]))
	}
	c.Out.Show(table)
	state.Saved.Set(c.State, "r", numbered(estimates).saveIn(map[string]result.Value{}))
	return nil
}
