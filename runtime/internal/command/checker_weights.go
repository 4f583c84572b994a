package command

import (
	"context"
	"fmt"
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// Weighted is rows with the weight that a summary or a chart was given.
type Weighted struct {
	plan.Relation
	// Weight is positive in every row, or nil. Without one, Kind is syntax.FrequencyWeight.
	Weight *expr.Expr
	Kind   syntax.WeightKind
	// Notes say how the rows are weighted.
	Notes []string
}

// Weigh checks a weight, and leaves out the rows where it is missing or zero. If tested, a frequency weight must be whole.
func (c *Checker) Weigh(ctx context.Context, relation plan.Relation, typed *syntax.Weight, tested bool) (Weighted, error) {
	if !typed.Given {
		return Weighted{Relation: relation}, nil
	}
	column, err := relation.Columns.Find(typed.Value)
	if err == nil {
		err = expr.Schema{column}.Require("a weight", typed.Span, expr.Numeric)
	}
	if err != nil {
		return Weighted{}, err
	}
	real, name := column.Ref().CastTo(expr.Double), lang.QuoteName(column.Name)
	unusable := expr.Any(expr.Relate(expr.Less, real, expr.Real(0)), expr.Relate(expr.Greater, real, expr.Real(math.MaxFloat64)))
	counts, err := c.query.Counts(ctx, relation, expr.CountWhere(unusable), expr.CountWhere(real.Missing()),
		expr.CountWhere(expr.Relate(expr.NotEqual, real, expr.Apply(expr.Floor, expr.Double, real))))
	if err != nil {
		return Weighted{}, err
	}
	if counts[0] > 0 {
		return Weighted{}, lang.Errorf(lang.ExecutionError, "the weight %s is negative or not finite in %s", name, wording.Plural(counts[0], "row")).
			At(typed.Span).Hintf("mend those weights, or leave their rows out with if")
	}
	kind, notes := typed.Kind, []string{fmt.Sprintf("Each row counts %s times.", name)}
	switch fractions := wording.Plural(counts[2], "row"); {
	case kind != syntax.FrequencyWeight:
		notes[0] = fmt.Sprintf("Weighted by %s (%s).", name, kind)
	case counts[2] == 0:
	case tested:
		return Weighted{}, lang.Errorf(lang.ExecutionError, "a test needs weights that count rows, but the weight %s has a fraction in %s", name, fractions).
			At(typed.Span).Hintf("the test does not hold for survey weights, rounded or not: declare those with svyset, and use svy: for a test that does")
	default:
		c.out.Warnf("The weight %s has a fraction in %s, but is taken as a count of rows. If it is a survey weight, write [pweight=%[1]s]: "+
			"as it is, counts are not sample sizes, and standard deviations depend on its scale.", name, fractions)
	}
	if counts[1] > 0 {
		notes = append(notes, fmt.Sprintf("Left out for a missing weight: %s.", wording.Plural(counts[1], "row")))
	}
	return Weighted{relation.Where(expr.Relate(expr.Greater, real, expr.Real(0))), column.Ref(), kind, notes}, nil
}
