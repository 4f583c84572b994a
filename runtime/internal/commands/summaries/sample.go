package summaries

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// sample is the rows that a summary covers. It shows all the variables of the data.
type sample struct {
	plan.Relation
	// weight is positive in every row, or nil. Without one, kind is syntax.FrequencyWeight.
	weight *expr.Expr
	kind   syntax.WeightKind
	// notes say how the rows are weighted.
	notes []string
}

const weightsManual = "An fweight counts identical rows. Under an aweight or a pweight the count is the n rows, the mean is ΣWx/ΣW, " +
	"the variance is n/(n − 1)·ΣW(x − mean)²/ΣW, and percentiles go by shares of ΣW. The two differ only in the sum, which is ΣWx under a pweight, " +
	"and n times the mean under an aweight. A row whose weight is missing or 0 is left out."

// sampleClauses are if, in and the weight.
type sampleClauses struct {
	rows   *syntax.Rows
	weight *syntax.Weight
	// tested is true when a test takes frequency weights for the number of observations. The command decides about the other kinds.
	tested bool
}

func declareSample(g *syntax.Grammar) sampleClauses {
	return sampleClauses{rows: g.Rows(), weight: g.Weights()}
}

// of chooses the rows. Those whose weight is missing or zero are left out.
func (clauses sampleClauses) of(ctx context.Context, c *command.Call) (sample, error) {
	relation, err := c.Check.Selection(ctx, clauses.rows)
	if err != nil {
		return sample{}, err
	}
	return clauses.weighted(ctx, c, relation)
}

// weighted is of for rows that if and in have already chosen.
func (clauses sampleClauses) weighted(ctx context.Context, c *command.Call, relation plan.Relation) (sample, error) {
	rows, err := c.Check.Weigh(ctx, relation, clauses.weight, clauses.tested)
	return sample{rows.Relation, rows.Weight, rows.Kind, rows.Notes}, err
}

// frequency counts a group's rows, or adds up their weights, of whichever kind.
func (s sample) frequency() *expr.Expr {
	if s.weight == nil {
		return expr.RowCount()
	}
	return measure{x: expr.Bool(true), weight: s.weight}.totalWeight()
}

// observations counts a group's rows, each as often as a frequency weight says.
func (s sample) observations() *expr.Expr {
	if s.kind != syntax.FrequencyWeight {
		return expr.RowCount()
	}
	return s.frequency()
}

// explained gives the notes, with a sentence more after that which names the weight.
func (s sample) explained(sentence string) []string {
	return slices.Concat([]string{s.notes[0] + " " + sentence}, s.notes[1:])
}

// notesOn gives the notes for a result that has those statistics.
func (s sample) notesOn(shown ...statistic) []string {
	if s.kind == syntax.AnalyticWeight && slices.ContainsFunc(shown, func(one statistic) bool { return one.name == sum.name }) {
		return s.explained("A sum is the weighted mean times the count.")
	}
	return s.notes
}

// measure gives a variable whose statistics will be taken within those groups.
func (s sample) measure(column expr.Column, groups expr.Schema) measure {
	return measure{column.Ref(), s.weight, s.kind, groups.Refs()}
}
