package models

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// estimation is a model in the making.
type estimation struct {
	*selection
	spec       stats.Spec
	predictors []product
	mentions   []pickedProduct
	termCount  int
	level      float64
	// bases names the levels that were left out, and assumed the whole numbers that were interacted as quantities.
	bases, assumed []string
	// byPanel says that the clusters are the panel's because the user asked for robust.
	byPanel    bool
	resampling *resampling
	// design is set under svy.
	design *Design
	// fitted, when set, is the condition over the data that a row is in the fit. Otherwise that is every chosen row that is complete.
	fitted *expr.Expr
	// remedies has the hints that suit this estimator better than the usual ones.
	remedies map[stats.Cause]string
}

// begin adds the variables that all estimators have. A command adds its own, and then has fitEach call specify and estimate.
func (s *modelSyntax) begin(ctx context.Context, c *command.Call) (*estimation, error) {
	chosen, err := newSelection(ctx, c, s.rows)
	if err != nil {
		return nil, err
	}
	e := &estimation{selection: chosen, spec: stats.Spec{NoConstant: *s.noConstant}, level: s.level.Or(stats.UsualLevel)}
	if s.readOutcome != nil {
		if e.spec.Outcome = s.readOutcome(e); e.err != nil {
			return nil, e.err
		}
		e.predictors = e.explanatory(s.terms)
	}
	e.spec.Offset = e.offset(s.offsetSyntax)
	if c.Check.Surveyed() {
		e.followSurvey(ctx)
		return e, e.err
	}
	if s.weight.Given {
		e.spec.Weight = e.weight(s.weight.Value, weightKinds[s.weight.Kind])
	}
	if s.variance != nil {
		e.chooseVariance(*s.variance, s.isForPanels)
	}
	return e, e.err
}

// explanatory is products for terms that may not hold the outcome.
func (e *estimation) explanatory(typed *syntax.Arg[[]interaction]) []product {
	products, outcome := e.products(typed.Value), e.variables[e.spec.Outcome.Parts[0].Variable]
	if slices.ContainsFunc(slices.Concat(products...), func(position int) bool { return e.variables[position].Field == outcome.Field }) {
		e.fail(lang.Errorf(lang.ExecutionError, "%s is the outcome, so it cannot also be in a term", lang.QuoteName(outcome.Name)).At(typed.Span))
	}
	return products
}

// specify fixes the sample, and gives what the estimator is to be told.
func (e *estimation) specify(ctx context.Context) stats.Spec {
	e.findLevels(ctx)
	e.spec.Terms = e.terms(e.predictors)
	return e.spec
}

// estimate fits a model, which the title names before its outcome.
func (e *estimation) estimate(ctx context.Context, title string, estimator stats.Model) (*model, error) {
	if e.err != nil {
		return nil, e.err
	}
	if holder, holds := estimator.(stats.Holder); holds {
		if err := e.requireRows(ctx, holder.MostRows()); err != nil {
			return nil, err
		}
	}
	var sums outcomeSums
	fitted, ctx := e.resampled(estimator), reporting(ctx, e.call)
	fit, err := reducing(e.selection,
		func(r *reducer) (*stats.Fit, error) { return stats.FitReduced(ctx, fitted, sums.beside(e, r)) },
		func(rows stats.Source) (*stats.Fit, error) { return fitted.Fit(ctx, sums.during(e, rows)) })
	if problem, found := errors.AsType[*stats.Problem](err); found && e.remedies[problem.Cause] != "" {
		return nil, errorOf(problem).Hintf("%s", e.remedies[problem.Cause])
	} else if err != nil {
		return nil, e.explain(err)
	}
	if e.design != nil {
		fit.LogLikelihood = math.NaN()
	}
	m := &model{
		Fit: fit.AtLevel(e.level), command: e.call.Name, title: title + " of " + e.variables[e.spec.Outcome.Parts[0].Variable].Name,
		estimator: estimator, spec: e.spec, sample: e.sample, design: e.design, sums: sums,
	}
	e.settleBases(m)
	return m, nil
}

// reporting has long work show how far it has come.
func reporting(ctx context.Context, c *command.Call) context.Context {
	return stats.WithProgress(ctx, c.Engines.Report)
}

// requireRows refuses a sample of more rows than a command can hold, before it reads them.
func (s *selection) requireRows(ctx context.Context, most int) error {
	if known := s.unchosen.Rows; most == math.MaxInt || known > 0 && known <= int64(most) {
		return nil
	}
	rows, err := s.call.Query.Count(ctx, s.rows.Where(s.complete()))
	if err == nil && rows > int64(most) {
		return lang.Errorf(lang.LimitExceeded, "%s holds its rows in memory, and takes at most %s here; these are %s", s.call.Name, wording.Grouped(most), wording.Grouped(rows)).
			Hintf("choose some with if, or draw some with sample")
	}
	return err
}

// fit estimates a model, shows it and makes it the last.
func (e *estimation) fit(ctx context.Context, title string, estimator stats.Model) error {
	m, err := e.estimate(ctx, title, estimator)
	if err == nil {
		e.publish(m)
	}
	return err
}

var remedies = map[stats.Cause]string{
	stats.OneCluster:         "cluster by a variable that has many values, or leave the option out",
	stats.NotFinite:          "replace x = x + 0 turns NaN and the infinities in x into missing values",
	stats.Separation:         "leave that term out, merge its rare levels, or leave out the rows that it predicts",
	stats.OutOfRange:         "take another link; for risk ratios, family(poisson) link(log) robust has no such edge",
	stats.NoConvergence:      "look for extreme values and rare levels, or try fewer terms",
	stats.TooLargeToHold:     "take fewer terms or fewer rows; a factor costs less in absorb() than as terms",
	stats.SeparatedByEffects: "absorb fewer variables, or merge their rare levels",
	stats.UnequalWeights:     "regress with absorb() takes weights that vary within its groups",
	stats.NotResampled:       "merge rare levels or leave out rare terms; or, in the place of vce(bootstrap), write robust or cluster()",
	stats.TooLargeToResample: "in the place of vce(bootstrap), write robust or cluster(), which give nearly the same in so large a sample",
}

// explain words a problem with the data as an error of the language.
func explain(err error) error {
	if problem, found := errors.AsType[*stats.Problem](err); found {
		return errorOf(problem).Hintf("%s", remedies[problem.Cause])
	}
	return err
}

func errorOf(problem *stats.Problem) *lang.Error {
	if problem.Cause == stats.TooMuchWork {
		return lang.Errorf(lang.LimitExceeded, "%w", problem)
	}
	return lang.Errorf(lang.ExecutionError, "%w", problem)
}

// explain blames missing values where they may be what left too few rows.
func (s *selection) explain(err error) error {
	if problem, found := errors.AsType[*stats.Problem](err); found && problem.Cause == stats.TooFewRows && s.left.rows > 0 {
		return lang.Errorf(lang.ExecutionError, "%w", problem).Hintf("%s", s.leftOutNotes()[0])
	}
	return explain(err)
}
