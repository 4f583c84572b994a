package summaries

import (
	"context"
	"errors"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/models"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// choose finds the rows and their weights. It also finds the design, under svy or for the tests of a pweight.
func (d *description) choose(ctx context.Context, clauses sampleClauses) (err error) {
	if d.design, err = models.DeclaredDesign(ctx, d.call); err != nil {
		return err
	}
	if d.design != nil && d.design.Weight != nil {
		clauses.weight = &syntax.Weight{Kind: syntax.SamplingWeight}
		clauses.weight.Given, clauses.weight.Value = true, syntax.Text{Text: d.design.Weight[0].Name, Quoted: true}
	}
	clauses.tested = d.tested
	if d.sample, err = clauses.of(ctx, d.call); err != nil {
		return err
	}
	if weight, _ := d.Columns.Find(clauses.weight.Value); clauses.weight.Given && d.labels && weight.Label != "" {
		d.notes[0] = "Weighted by " + weight.Label + "."
		if d.kind == syntax.FrequencyWeight {
			d.notes[0] = "Frequency weights: " + weight.Label + "."
		}
	}
	switch {
	case d.design != nil:
		d.notes = append(d.notes, d.design.Note())
	case d.tested && d.kind == syntax.SamplingWeight:
		weight, _ := d.Columns.Find(clauses.weight.Value)
		d.design, err = models.DesignOfWeight(ctx, d.call, d.Relation, weight)
	}
	return err
}

func (d *description) testByDesign(ctx context.Context, v *described, groups []columnSummary) error {
	rows := d.comparedRows(v)
	if !v.isMeasured() {
		if v.test = "Rao–Scott F test"; len(groups) < 2 {
			return nil
		}
		test, err := d.design.TestIndependence(ctx, d.call, rows, v.Column, d.groups[0])
		if mistake, isOurs := errors.AsType[*lang.Error](err); isOurs && mistake.Kind == lang.LimitExceeded {
			return lang.Errorf(mistake.Kind, "for %s, %w", lang.QuoteName(v.Name), mistake).Hintf("%s", mistake.Hint)
		}
		v.p = test.P
		return err
	}
	value := plan.Named{Name: v.Name, Expr: v.Ref()}
	if v.test = "adjusted Wald test"; v.form == byMedian {
		v.test, value.Expr = "design-based rank test", d.measure(v.Column, nil).rank()
	}
	if !areMeasurable(groups) {
		return nil
	}
	test, err := d.design.TestMeans(ctx, d.call, rows, value, d.groups[0])
	if v.form == byMedian {
		test = stats.DesignRankTest(test)
	}
	v.p = test.P
	return err
}
