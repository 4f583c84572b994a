package variables

import (
	"context"
	"regexp"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var generateCommand = command.Command{
	Name: "generate", Aliases: []string{"gen", "g"}, By: true, Across: true,
	Summary: "Add a variable",
	Manual: "The name must be new. Rows that if or in leaves out are missing. A statistic such as mean(x) is taken over " +
		"the whole column, or within the groups of by, whatever if says.",
	Examples: []string{"generate hourly = income / hours", "generate old = 1 if age >= 40", "by region: generate share = income / sum(income)"},
	Declare: func(g *syntax.Grammar) command.Run {
		name := syntax.Required(g, syntax.Form[syntax.Text]{Usage: syntax.NewName.Usage, Parse: parseUntypedName}, "the new variable")
		assignment := declareAssignment(g)
		return func(ctx context.Context, c *command.Call) error {
			data, err := c.Data.Active()
			if err != nil {
				return err
			}
			if err := data.Columns.RequireNew(name.Value); err != nil {
				return err
			}
			value, condition, err := assignment.check(ctx, c)
			if err != nil {
				return err
			}
			if value = value.Concrete(); condition != nil {
				value = value.Only(condition)
			}
			c.Out.Notef("Generated %s.", lang.QuoteName(name.Value.Text))
			return compute(ctx, c, plan.Named{Name: name.Value.Text, Expr: value})
		}
	},
}

// parseUntypedName refuses Stata's storage types, some of which would change the values.
func parseUntypedName(p *syntax.Parser) syntax.Text {
	name := p.NewName()
	if storageType.MatchString(name.Text) && p.Peek().IsName() {
		p.Fail(lang.Errorf(lang.SyntaxError, "generate takes no storage type").At(name.Span).Hintf("leave out %s; the type follows from the expression", name.Text))
	}
	return name
}

var storageType = regexp.MustCompile(`^(?:byte|int|long|float|double|strL?[0-9]*)$`)

// assignment is "= EXPR [if] [in]".
type assignment struct {
	value *syntax.Arg[syntax.Node]
	rows  *syntax.Rows
}

func declareAssignment(g *syntax.Grammar) assignment {
	g.Literal("=")
	return assignment{syntax.Required(g, syntax.Expression, "its value in each row"), g.Rows()}
}

func (a assignment) check(ctx context.Context, c *command.Call) (value, condition *expr.Expr, err error) {
	scope, err := c.Check.Scope()
	if err == nil {
		value, err = scope.Check(a.value.Value)
	}
	if err == nil {
		condition, err = c.Check.Condition(ctx, a.rows)
	}
	return value, condition, err
}

// settled readies values for the plan, and reports the rows in which they lose a value.
func settled(ctx context.Context, c *command.Call, values []plan.Named) error {
	exprs := make([]*expr.Expr, len(values))
	for i := range values {
		if err := c.Check.Settle(ctx, c.State.Data.Relation, &values[i].Expr); err != nil {
			return err
		}
		exprs[i] = values[i].Expr
	}
	return c.Check.ReportLosses(ctx, c.State.Data.Relation, exprs...)
}

// compute adds variables to the data, or replaces those of the same names.
func compute(ctx context.Context, c *command.Call, values ...plan.Named) error {
	if err := settled(ctx, c, values); err != nil {
		return err
	}
	return c.Data.Set(ctx, c.State.Data.With(values...))
}
