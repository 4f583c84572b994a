package models

import (
	"context"
	"errors"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// reducing does some work by totals if the rows are remote and the work allows it, and otherwise by scanning them.
func reducing[T any](s *selection, reduced func(*reducer) (T, error), scanned func(stats.Source) (T, error)) (T, error) {
	if !s.call.Query.IsRemote(s.rows) {
		return scanned(s.stream())
	}
	found, refusal := reduced(&reducer{sample: s.sample, call: s.call, left: &s.left})
	if !errors.Is(refusal, stats.ErrNeedsRows) {
		return found, refusal
	}
	found, err := scanned(s.stream())
	if failure, is := errors.AsType[*lang.Error](err); is && failure.Kind == lang.LimitExceeded && errors.Is(refusal, stats.ErrTooWide) {
		err = lang.Errorf(lang.LimitExceeded, "on a cluster %s takes at most %s sums in a pass, and this needs more; its rows are also too many to bring here", s.call.Name, wording.Grouped(stats.MaxTotals)).
			Hintf("take fewer terms or levels, put a factor in absorb(), or draw some rows with sample")
	}
	return found, err
}

// overRows is reducing for work that takes rows of either kind.
func overRows[T any](s *selection, work func(stats.Rows) (T, error)) (T, error) {
	return reducing(s, func(r *reducer) (T, error) { return work(stats.Reduced{Reducer: r}) }, func(rows stats.Source) (T, error) { return work(rows) })
}

// again gives the model's own rows, for a later command to read.
func (m *model) again(c *command.Call) *selection { return &selection{sample: m.sample, call: c} }

// refit fits another model to a model's rows.
func (m *model) refit(ctx context.Context, c *command.Call, other stats.Model) (*stats.Fit, error) {
	return reducing(m.again(c),
		func(r *reducer) (*stats.Fit, error) { return stats.FitReduced(ctx, other, r) },
		func(rows stats.Source) (*stats.Fit, error) { return other.Fit(ctx, rows) })
}

func (s *selection) summarize(ctx context.Context, terms, where []stats.Term) ([]stats.Moments, error) {
	return overRows(s, func(rows stats.Rows) ([]stats.Moments, error) { return stats.Summarize(ctx, rows, terms, where) })
}

// requireEffects refuses a model whose fixed effects were too many to bring from the cluster.
func (m *model) requireEffects() error {
	if m.Absorbed == nil || m.Absorbed.Ways[0].Effects != nil {
		return nil
	}
	way := m.Absorbed.Ways[0]
	return lang.Errorf(lang.LimitExceeded, "this needs the fixed effects, but the %s of %s were too many to bring here from the cluster", wording.Grouped(way.Levels), lang.QuoteName(way.Name)).
		Hintf("predict xb needs none; a residual is the outcome less xb, less the mean of that difference by %s", lang.QuoteName(way.Name))
}
