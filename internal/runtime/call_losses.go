package runtime

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

// ReportOverflow says that exact arithmetic overflowed in each row of a relation.
func (c *Call) ReportOverflow(ctx context.Context, overflowed plan.Relation) error {
	count, err := c.Count(ctx, overflowed)
	c.overflow += count
	return err
}

// ReportLosses counts the rows in which expressions turn values into missing ones, and says so.
// It reads nothing when the checker has proved that none can.
func (c *Call) ReportLosses(ctx context.Context, relation plan.Relation, exprs ...*expr.Expr) error {
	for _, loss := range []expr.Loss{expr.Overflow, expr.UnreadNumber, expr.UnreadDate} {
		var conditions []*expr.Expr
		for _, e := range exprs {
			conditions = append(conditions, e.Suffers(loss))
		}
		suffered := expr.Any(conditions...)
		if suffered == nil {
			continue
		}
		count, err := c.Count(ctx, relation.Where(suffered))
		switch {
		case err != nil:
			return err
		case count == 0:
		case loss == expr.Overflow:
			c.overflow += count
		default:
			noun := map[expr.Loss]string{expr.UnreadNumber: "a number", expr.UnreadDate: "a date"}[loss]
			c.Warnf("In %s the text is not %s, and gives a missing value.", Plural(count, "row"), noun)
		}
	}
	return nil
}

// reportPassedOver is ReportLosses for the values of a whole column's statistic. Its overflows
// are a warning of their own, since the same rows may overflow again in the command's result.
func (c *Call) reportPassedOver(ctx context.Context, relation plan.Relation, statistic *expr.Expr) error {
	before := c.overflow
	err := c.ReportLosses(ctx, relation, statistic.Args...)
	if c.overflow > before {
		c.Warnf("A statistic passed over %s whose value overflowed.", Plural(c.overflow-before, "row"))
	}
	c.overflow = before
	return err
}
