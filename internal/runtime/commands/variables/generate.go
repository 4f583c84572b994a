package variables

import (
	"context"
	"regexp"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

var generateCommand = runtime.Command{
	Name: "generate", Aliases: []string{"gen", "g"}, By: true, Across: true,
	Summary: "Add a variable",
	Manual: "The name must be new. Rows that if or in leaves out are missing. A statistic such as mean(x) is taken over " +
		"the whole column, or within the groups of by, whatever if says.",
	Examples: []string{"generate hourly = income / hours", "generate old = 1 if age >= 40", "by region: generate share = income / sum(income)"},
	Declare: func(g *lang.Grammar) runtime.Run {
		name := lang.Required(g, lang.Form[lang.Text]{Usage: lang.NewName.Usage, Parse: parseUntypedName}, "the new variable")
		assignment := declareAssignment(g)
		return func(ctx context.Context, c *runtime.Call) error {
			data, err := c.Data()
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
			c.Notef("Generated %s.", lang.QuoteName(name.Value.Text))
			return compute(ctx, c, plan.Named{Name: name.Value.Text, Expr: value})
		}
	},
}

// parseUntypedName refuses Stata's storage types, some of which would change the values.
func parseUntypedName(p *lang.Parser) lang.Text {
	name := p.NewName()
	if storageType.MatchString(name.Text) && p.Peek().IsName() {
		p.Fail(lang.Errorf(lang.SyntaxError, "generate takes no storage type").At(name.Span).Hintf("leave out %s; the type follows from the expression", name.Text))
	}
	return name
}

var storageType = regexp.MustCompile(`^(?:byte|int|long|float|double|strL?[0-9]*)$`)

// assignment is "= EXPR [if] [in]".
type assignment struct {
	value *lang.Arg[lang.Node]
	rows  *lang.Rows
}

func declareAssignment(g *lang.Grammar) assignment {
	g.Literal("=")
	return assignment{lang.Required(g, lang.Expression, "its value in each row"), g.Rows()}
}

func (a assignment) check(ctx context.Context, c *runtime.Call) (value, condition *expr.Expr, err error) {
	scope, err := c.Scope()
	if err == nil {
		value, err = scope.Check(a.value.Value)
	}
	if err == nil {
		condition, err = c.Condition(ctx, a.rows)
	}
	return value, condition, err
}

// settled readies values for the plan, and reports the rows in which they lose a value.
func settled(ctx context.Context, c *runtime.Call, values []plan.Named) error {
	exprs := make([]*expr.Expr, len(values))
	for i := range values {
		if err := c.Settle(ctx, c.State.Data.Relation, &values[i].Expr); err != nil {
			return err
		}
		exprs[i] = values[i].Expr
	}
	return c.ReportLosses(ctx, c.State.Data.Relation, exprs...)
}

// compute adds variables to the data, or replaces those of the same names.
func compute(ctx context.Context, c *runtime.Call, values ...plan.Named) error {
	if err := settled(ctx, c, values); err != nil {
		return err
	}
	return c.SetData(ctx, c.State.Data.With(values...))
}
