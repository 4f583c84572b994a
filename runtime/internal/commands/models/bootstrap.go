package models

import (
	"fmt"
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/philox"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// usualReplications is Stata's default.
const usualReplications, maxReplications = 50, 100_000

// resamplingSyntax is "reps(N) seed(N) cluster(VAR)", which may stand inside vce(bootstrap, …) or beside it.
type resamplingSyntax struct {
	reps, seed *syntax.Arg[int64]
	cluster    *syntax.Arg[[]crossed]
}

func declareResampling(g *syntax.Grammar, cluster *syntax.Arg[[]crossed]) resamplingSyntax {
	return resamplingSyntax{
		reps:    syntax.Option(g, "reps|rep", syntax.Whole(2, maxReplications), "the samples that vce(bootstrap) draws; 50 by default"),
		seed:    syntax.Option(g, "seed", seedForm, "a seed for vce(bootstrap) alone; without it, the session's random numbers are used"),
		cluster: cluster,
	}
}

// parseResampling reads what follows the word in vce(bootstrap, …).
func parseResampling(p *syntax.Parser) *resamplingSyntax {
	var g syntax.Grammar
	typed := declareResampling(&g, syntax.Option(&g, "cluster|cl", clustersForm, ""))
	g.Flag("nodots", "")
	g.Refuse("idcluster|id|group", "a cluster that is drawn twice already counts as two", "leave this option out")
	g.Refuse("strata|str", "the bootstrap does not draw within strata", "leave this option out, or declare the strata with svyset and write svy: before the model")
	g.Refuse("bca|bc|percentile", "the bootstrap's intervals are normal ones", "leave this option out")
	// With no checks, the only error is the parser's own.
	_ = g.Parse(p)
	return &typed
}

// checkResampling moves the options inside vce(bootstrap, …) to their places beside it.
func (s varianceSyntax) checkResampling() error {
	inner := s.vce.Value.bootstrap
	if inner == nil {
		for _, option := range []*syntax.Arg[int64]{s.reps, s.seed} {
			if option.Given && (option == s.reps || !s.ownsSeed) {
				return lang.Errorf(lang.SyntaxError, "reps() and seed() are for a bootstrap").At(option.Span).Hintf("add the option vce(bootstrap)")
			}
		}
		return nil
	}
	for _, err := range []error{moveOption("reps", inner.reps, s.reps), moveOption("seed", inner.seed, s.seed), moveOption("cluster", inner.cluster, s.cluster)} {
		if err != nil {
			return err
		}
	}
	switch {
	case *s.robust:
		return lang.Errorf(lang.SyntaxError, "give robust or vce(bootstrap), not both").At(s.vce.Span).Hintf("the bootstrap already allows for unequal variances")
	case len(s.cluster.Value) > 1:
		return lang.Errorf(lang.SyntaxError, "a bootstrap draws the clusters of one variable, since those of two overlap").At(s.cluster.Span).
			Hintf("name one, or write cluster(A B) without vce(bootstrap)")
	}
	return nil
}

func moveOption[T any](name string, from, to *syntax.Arg[T]) error {
	if from.Given && to.Given {
		return lang.Errorf(lang.SyntaxError, "the option %s is given twice", name).At(to.Span)
	} else if from.Given {
		*to = *from
	}
	return nil
}

// resampling is the bootstrap that was asked for.
type resampling struct {
	replications int
	// key names the random numbers.
	key string
}

func (e *estimation) chooseResampling(s varianceSyntax) {
	if e.spec.Weight != nil && e.spec.Weight.Kind == stats.Sampling {
		e.fail(lang.Errorf(lang.ExecutionError, "a bootstrap does not take sampling weights, since its draws would not follow the survey's design").At(s.vce.Span).
			Hintf("without vce(bootstrap), the standard errors allow for the weights; svyset and svy: allow for strata and clusters too"))
	}
	e.resampling = &resampling{replications: int(s.reps.Or(usualReplications)), key: randomKey(e.call, s.seed)}
}

// randomKey names one turn of the session's random numbers or, with seed(N), the first turn that follows seed N.
func randomKey(c *command.Call, seed *syntax.Arg[int64]) string {
	if seed.Given {
		return fmt.Sprintf("%d:1", seed.Value)
	}
	return c.Check.ScopeOver(nil).RandomKey()
}

// streamsOf gives the numbered streams of a turn.
func streamsOf(key string) func(number int) func(draw int64) float64 {
	return func(number int) func(int64) float64 { return philox.Named(fmt.Sprintf("%s:%d", key, number)).Uniform }
}

var seedForm = syntax.Whole(math.MinInt64, math.MaxInt64)

// resampled gives the estimator with a bootstrap round it, if one was asked for.
func (e *estimation) resampled(estimator stats.Model) stats.Model {
	r := e.resampling
	if r == nil {
		return estimator
	}
	b := stats.Bootstrap{Model: estimator, Replications: r.replications, Stream: streamsOf(r.key)}
	for position, v := range e.variables {
		if v.levels != nil && v.factor == nil {
			b.Groups = append(b.Groups, position)
		}
	}
	return b
}

func (f *figures) replicates(r *stats.Replicates) {
	if r != nil {
		f.count("Replications", "N_reps", r.Used)
		f.count("", "N_misreps", r.Failed)
	}
}

func (e *estimation) resamplingNote(m *model) string {
	drawn := "the observations"
	if m.spec.Clusters != nil {
		drawn = "the clusters of " + m.spec.Clusters[0].Name
	}
	if e.byPanel {
		drawn += ", the panel's id"
	}
	return fmt.Sprintf("Standard errors are from %s of %s.", wording.Plural(m.Replicates.Used, "bootstrap sample"), drawn)
}

func (e *estimation) cautionOfResampling(r *stats.Replicates) {
	if r != nil && r.Failed > 0 {
		e.call.Out.Warnf("Left out %s of the %s bootstrap samples, which could not be fitted, so the standard errors may be too small. In the first, %s.",
			wording.Grouped(r.Failed), wording.Grouped(r.Used+r.Failed), r.FirstFailure)
	}
}
