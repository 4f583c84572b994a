package models

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// Limits on the chains, and on the steps of each.
const maxChains, maxSteps = 16, 10_000_000

var bayesCommand = command.Command{
	Name: "bayes", Tables: true,
	Summary: "Draw from the posterior distribution of a linear or a logit model",
	Manual: "Runs several Markov chains side by side, and shows each parameter's posterior mean and standard deviation, the Monte Carlo error of that mean, the median and the central interval. " +
		"Chains that have not mixed get a warning; estat bayes and bayesplot show more.\n\n" +
		"A coefficient's prior is normal with mean 0 and SD 100, unless prior() gives another. Unlike in Stata, normal() takes the SD, and not the variance. " +
		"That of sigma2 is igamma(0.01, 0.01). A default prior that the data's units make strong gets a warning. logit holds its rows in memory.",
	Examples: []string{
		"bayes, seed(1) prior(age, normal(0, 1)) prior(intercept, uniform(0, 100)): regress hours age\nestat bayes\npredict new, posterior_predictive interval",
		"bayes, draws(2000) seed(1) prior(age, normal(0, 0.1)): logit urban age, or",
	},
	Declare: func(g *syntax.Grammar) command.Run {
		g.AsPrefix()
		kind := syntax.Required(g, sampledForm, "the model")
		typed, chains := declareBayesian(g), declareChains(g)
		priors := syntax.RepeatedOption(g, "prior", priorForm, "the prior of a term, or of all the levels of a factor; may be repeated")
		asRatios := g.Flag(oddsRatios.option, "after logit, show the odds ratios")
		g.Check(func() error {
			if *asRatios && kind.Value != "logit" {
				return lang.Errorf(lang.SyntaxError, "the option or goes with logit").At(kind.Span)
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			sampled, key, title := chains.sampled(), randomKey(c, chains.seed), "Bayesian linear regression"
			if sampled.Spec, sampled.Logit, sampled.Stream = e.specify(ctx), kind.Value == "logit", streamsOf(key); sampled.Logit {
				title = "Bayesian logistic regression"
			}
			if parameters := len(sampled.Terms) + 2; sampled.Chains*sampled.Draws*parameters > stats.MaxPosteriorValues {
				return lang.Errorf(lang.LimitExceeded, "the chains may keep at most %s, which is %s for each of these", wording.Plural(stats.MaxPosteriorValues, "value"),
					wording.Plural(stats.MaxPosteriorValues/parameters/sampled.Chains, "draw")).Hintf("give fewer draws(); thin() runs the chains longer and keeps no more")
			}
			given := e.assignPriors(&sampled, *priors)
			m, err := e.estimate(ctx, title, sampled)
			if err != nil {
				return err
			}
			if m.Details = predictiveKey(key); *asRatios {
				m.ratio = oddsRatios.heading
			}
			m.describeChains(sampled)
			m.describePriors(sampled, given)
			e.publish(m)
			return nil
		}
	},
}

var sampledForm = syntax.ChoiceOr(map[string]string{"reg": "regress"}, "regress", "logit")

type chainSyntax struct{ draws, burnIn, chains, thin, seed *syntax.Arg[int64] }

func declareChains(g *syntax.Grammar) chainSyntax {
	s := chainSyntax{
		draws:  syntax.Option(g, "draws|mcmcsize", syntax.Whole(12, maxSteps), "the draws that each chain keeps; 1000 by default"),
		burnIn: syntax.Option(g, "burnin|tune", syntax.Whole(0, maxSteps), "the steps that it first drops; 1000 by default"),
		chains: syntax.Option(g, "chains|nchains", syntax.Whole(1, maxChains), "the chains; 4 by default"),
		thin:   syntax.Option(g, "thin|thinning", syntax.Whole(1, maxSteps), "keep one step in so many"),
		seed:   syntax.Option(g, "seed|rseed", seedForm, "a seed for the chains alone; without it, the session's random numbers are used"),
	}
	g.Check(func() error {
		if s.draws.Or(1000)*s.thin.Or(1) > maxSteps {
			return lang.Errorf(lang.LimitExceeded, "a chain takes at most %s", wording.Plural(maxSteps, "step")).At(s.thin.Span)
		}
		return nil
	})
	return s
}

func (s chainSyntax) sampled() stats.Sampled {
	return stats.Sampled{Chains: int(s.chains.Or(4)), Draws: int(s.draws.Or(1000)), BurnIn: int(s.burnIn.Or(1000)), Thin: int(s.thin.Or(1)), Variance: stats.UsualVariancePrior}
}

// What Vehtari and others (2021) ask of chains that have mixed.
const mostRHat, leastEffectiveDraws = 1.01, 400

func (m *model) describeChains(sampled stats.Sampled) {
	worst := stats.Mixing{Bulk: math.Inf(1)}
	for j, mixing := range m.Posterior.Mixing {
		if !m.Omitted[j] {
			worst.RHat, worst.Bulk = max(worst.RHat, mixing.RHat), min(worst.Bulk, mixing.Bulk, mixing.Tail)
		}
	}
	m.counts.count("Chains", "nchains", sampled.Chains)
	m.counts.count("Draws", "mcmcsize", sampled.Chains*sampled.Draws)
	m.figures.real("Greatest R-hat", "Rc_max", worst.RHat)
	m.figures.real("Least effective size", "ess_min", math.Round(worst.Bulk))
	m.warnings = append(m.warnings, m.mixingWarnings()...)
}

func (m *model) mixingWarnings() []string {
	var poor []string
	for j, mixing := range m.Posterior.Mixing {
		if mixed := mixing.RHat <= mostRHat && min(mixing.Bulk, mixing.Tail) >= leastEffectiveDraws; !mixed && !m.Omitted[j] {
			poor = append(poor, m.Terms[j].Name)
		}
	}
	if poor == nil {
		return nil
	}
	return []string{fmt.Sprintf("The chains have mixed poorly for %s: R-hat is above %g, or the effective size below %d. Do not rely on these estimates; give more draws(), or narrower priors.",
		wording.Listed(poor), mostRHat, leastEffectiveDraws)}
}

// withSampling puts the Monte Carlo error and the median in the places of a test.
func (m *model) withSampling(term int, e stats.Estimate) stats.Estimate {
	mixing := m.Posterior.Mixing[term]
	if e.Statistic, e.P = mixing.Error/m.Coefficient(term).StdErr*e.StdErr, mixing.Median; m.ratio != "" {
		e.P = math.Exp(e.P)
	}
	return e
}

var mixingCommand = command.Command{
	Name: "estat bayes", Tables: true, Reach: command.Looks,
	Summary: "Show how well the chains have mixed, after bayes:",
	Manual: "R-hat compares the halves of the chains, by the ranks of their draws, and should be at most 1.01. The effective sizes say how many independent draws would know as much " +
		"of the middle and of the tails, and should be at least 400. MCSE is the Monte Carlo error of the mean.",
	Examples: []string{"bayes, seed(1): regress hours age\nestat bayes"},
	Declare: aboutLastModel(func(_ context.Context, c *command.Call, m *model) error {
		if m.Posterior == nil {
			return m.unsuited(c, "bayes:")
		}
		table := termTable("Mixing of "+wording.Plural(m.Posterior.Chains, "chain"), statisticColumns("R-hat", "Effective size", "MCSE", "Tail size")...)
		for _, j := range m.estimated() {
			mixing := m.Posterior.Mixing[j]
			table.Rows = append(table.Rows, numberRow(m.Terms[j].Name, mixing.RHat, mixing.Bulk, mixing.Error, mixing.Tail))
		}
		c.Out.Show(table)
		for _, warning := range m.mixingWarnings() {
			c.Out.Warnf("%s", warning)
		}
		return nil
	}),
}

// estimated lists the positions of all that has an estimate, as tables do.
func (m *model) estimated() []int {
	return slices.DeleteFunc(slices.Concat(m.shown(), m.ancillary()), func(j int) bool { return m.Omitted[j] })
}
