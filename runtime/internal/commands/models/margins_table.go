package models

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// run makes the pass, and gives the table with the margin in each of its rows.
func (q *marginsQuery) run(ctx context.Context, level float64) (*result.Table, []stats.Margin, error) {
	counts := []int{len(q.changes), len(q.settings)}
	for _, split := range q.asked.Over {
		counts = append(counts, split.Levels)
	}
	if !q.requireRoom(counts...) {
		return nil, nil, q.err
	}
	if err := q.requireMeaning(); err != nil {
		return nil, nil, err
	}
	found, err := overRows(q.selection, func(rows stats.Rows) (found []stats.Margin, err error) {
		found, q.count, err = q.model.AtLevel(level).Margins(ctx, rows, q.asked)
		return found, err
	})
	if problem, is := errors.AsType[*stats.Problem](err); is && problem.Cause == stats.TooFewRows {
		return nil, nil, lang.Errorf(lang.ExecutionError, "none of the fit's rows is left to average over")
	} else if err != nil {
		return nil, nil, explain(err)
	}
	title, heading := q.title(q.model.outcome().Name)
	table := estimateTable(title, heading, q.model.DF, level)
	var arbitrary, undefined []string
	for i, margin := range found {
		name, estimate := q.rowName(margin), margin.Estimate
		if number(estimate.Value) == nil || number(estimate.StdErr) == nil && q.model.Errorless == "" {
			estimate, undefined = noEstimate(), append(undefined, name)
		} else if !margin.Estimable {
			estimate, arbitrary = noEstimate(), append(arbitrary, name)
		}
		table.Rows, found[i].Estimate = append(table.Rows, estimateRow(name, estimate)), estimate
	}
	noteNames(table, "Base: %s.", q.bases)
	if q.model.Bayesian && !q.targets[0].isLinear() {
		table.Notes = append(table.Notes, "These are at the posterior means, with normal intervals.")
	}
	noteNames(table, "Not estimable, since a term was omitted: %s.", arbitrary)
	noteNames(table, "Too large, or beyond what the model can predict: %s.", undefined)
	return table, found, nil
}

func (q *marginsQuery) title(outcome string) (title, heading string) {
	subject := meaningOf(q.targets[0].kind, outcome)
	if q.linear {
		subject = linearMeaning
	}
	if offset := q.model.Offset; offset != nil && q.asked.NoOffset {
		subject += ", without " + offset.Name
	}
	switch effects := q.changes[0] != ""; {
	case effects && q.asked.AtMeans:
		return "Marginal effects at the means on " + subject, "Effect"
	case effects:
		return "Average marginal effects on " + subject, "Effect"
	case q.asked.AtMeans:
		return "Predictions at the means: " + subject, "Margin"
	}
	return "Average predictions: " + subject, "Margin"
}

// rowName is OUTCOME:EFFECT@SETTING#GROUP, less the parts that there are not.
func (q *marginsQuery) rowName(m stats.Margin) string {
	where := joined("#", q.settings[m.Setting], q.groupName(m.Group))
	return joined(":", q.targets[m.Prediction].outcome, cmp.Or(joined("@", q.changes[m.Change], where), "overall"))
}

// numbered gives b1, se1, b2 and so on, for r().
func numbered(estimates []stats.Estimate) (f figures) {
	for i, e := range estimates {
		f.real("", "b"+strconv.Itoa(i+1), e.Value)
		f.real("", "se"+strconv.Itoa(i+1), e.StdErr)
	}
	return f
}
