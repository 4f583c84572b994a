package variables

import (
	"context"
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// MaxQuantiles bounds the groups of xtile and of egen's cut.
const MaxQuantiles = 100_000

var xtileCommand = command.Command{
	Name: "xtile", By: true, Across: true,
	Summary: "Number the quantile groups of a variable",
	Manual: "The groups are numbered from 1, and the cut points are percentiles of the chosen rows, as Stata defines them. A value at a cut point " +
		"goes to the lower group, so ties stay together and some groups may be empty. Rows that are not chosen, or whose value is missing, are missing.\n\n" +
		"Cut points do not depend on the scale of the weights, so aweight and pweight are taken too. A row whose weight is missing or 0 is not chosen.",
	Examples: []string{"xtile quartile = income, nquantiles(4)\ntabulate quartile", "by urban: xtile half = income / hours [pweight=age]"},
	Declare: func(g *syntax.Grammar) command.Run {
		variable := syntax.Required(g, newVariableForm, newVariableHelp)
		g.Literal("=")
		value, rows, weight := syntax.Required(g, syntax.Expression, "the number to group"), g.Rows(), g.AnyWeight()
		count := syntax.Option(g, "nquantiles|nq|n", syntax.Whole(2, MaxQuantiles), "the number of groups; 2 by default")
		points := syntax.Option(g, "cutpoints|cut|c", syntax.Variable, "take the cut points from all the values of this variable")
		by := syntax.Option(g, "by", syntax.Variables, "work within the groups of these variables")
		g.Check(func() error {
			if points.Given && (count.Given || weight.Given) {
				return lang.Errorf(lang.SyntaxError, "cutpoints() goes with neither nquantiles() nor a weight").At(points.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			if err := variable.Value.requireNew(c); err != nil {
				return err
			}
			d := &derivation{}
			if err := d.begin(ctx, c, rows, by); err != nil {
				return err
			}
			x, err := d.argument(c.Name, value.Value, true)
			if err != nil {
				return err
			}
			if points.Given {
				return d.finish(variable.Value, d.groupAmong(x, points.Value), "")
			}
			return d.finish(variable.Value, expr.QuantileGroup(x, d.weight(weight, x), count.Or(2), d.groups, d.hold), "")
		}
	},
}

func (d *derivation) numberVariable(user string, name syntax.Text) *expr.Expr {
	column, err := d.relation.Columns.Find(name)
	if err == nil {
		err = expr.Schema{column}.Require(user, name.Span, expr.Numeric)
	}
	if err != nil {
		return d.fail(err)
	}
	return column.Ref()
}

// weight is positive where x counts and missing elsewhere, or is nil if none was given.
func (d *derivation) weight(typed *syntax.Arg[syntax.Text], x *expr.Expr) *expr.Expr {
	if !typed.Given {
		return nil
	}
	weight := d.numberVariable("a weight", typed.Value).CastTo(expr.Double).Only(x.Present())
	unusable := expr.Any(expr.Relate(expr.Less, weight, expr.Real(0)), expr.Relate(expr.Greater, weight, expr.Real(math.MaxFloat64)))
	if rows := d.fetch(d.relation.Aggregate(nil, plan.Named{Expr: expr.CountWhere(unusable)})); rows != nil && rows[0][0] != int64(0) {
		return d.fail(lang.Errorf(lang.ExecutionError, "the weight %s is negative or not finite in %s", lang.QuoteName(typed.Value.Text), wording.Plural(rows[0][0].(int64), "row")).
			At(typed.Span).Hintf("mend those weights, or leave their rows out with if"))
	}
	return d.hold(weight.Only(expr.Relate(expr.Greater, weight, expr.Real(0))))
}

// groupAmong is 1 more than the number of a variable's values that are below x.
func (d *derivation) groupAmong(x *expr.Expr, name syntax.Text) *expr.Expr {
	point := d.numberVariable("cutpoints()", name)
	given := d.relation.Where(point.Present()).Project(plan.Named{Expr: point})
	rows := d.fetch(given.Sort(plan.Ascending(given.Columns...)...).Slice(0, MaxListedNumbers+1))
	if len(rows) == 0 {
		return d.fail(lang.Errorf(lang.ExecutionError, "%s has no values to cut at", lang.QuoteName(name.Text)).At(name.Span))
	} else if len(rows) > MaxListedNumbers {
		return d.fail(lang.Errorf(lang.LimitExceeded, "cutpoints() takes at most %d values", MaxListedNumbers).At(name.Span).
			Hintf("the variable holds each cut point once, and is missing in the other rows"))
	}
	points := make([]*expr.Expr, len(rows))
	for i, row := range rows {
		points[i] = command.Literal(row[0])
	}
	return interval(x, expr.Greater, points, codesFrom(1, len(points)+1)).Only(x.Present())
}
