package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var mixedCommand = command.Command{
	Name: "mixed", By: true, Tables: true,
	Summary: "Fit a linear model with a random intercept for each group",
	Manual: "Each group has an intercept of its own, drawn from a normal distribution. The last two rows are the variance of those and that of the residuals. " +
		"Terms, missing values and e() are as for regress; tests are z and chi-squared. The only weights are fweights.\n\n" +
		"robust and vce(bootstrap) go by the groups, or by clusters that hold them whole. " +
		"predict gives the fixed part alone, and its residuals are the outcome less that, so they still hold the groups' intercepts.",
	Examples: []string{"mixed hours age || region:", "mixed income age if hours > 10 || region:, reml"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := declareModel(g, "the outcome").withNoConstant(g)
		group := syntax.Section(g, "||", randomPartForm, "the variable whose groups have the random intercepts")
		full, restricted := g.Flag("mle|ml", "maximum likelihood, which is the default"), g.Flag("reml", "restricted maximum likelihood, whose variances are less biased")
		g.Refuse("||", "the options come last", "write mixed Y TERMS || GROUP:, OPTIONS")
		g.Check(func() error {
			if *full && *restricted {
				return lang.Errorf(lang.SyntaxError, "give mle or reml, not both")
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			e, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			mixed := stats.Mixed{Group: e.grouping(e.column(group.Value), group.Value.Span), Restricted: *restricted}
			e.fail(e.suitVarianceTo(mixed, typed))
			return e.fitEach(ctx, func(e *estimation) error {
				mixed.Spec = e.specify(ctx)
				m, err := e.estimate(ctx, "Mixed-effects regression", mixed)
				if err == nil {
					m.describeMixed(mixed)
					e.publish(m)
				}
				return err
			})
		}
	},
}

var randomPartForm = syntax.Form[syntax.Text]{Usage: "GROUP:", Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) syntax.Text {
	group := syntax.Variable.Parse(p)
	if group.Text == "_all" {
		p.Fail(lang.Errorf(lang.SyntaxError, "mixed has no crossed random effects").At(group.Span).Hintf("keep one as GROUP, and write the other among the terms, as i.VAR"))
	}
	switch p.Expect(":"); {
	case p.Sees("||"):
		p.Fail(lang.Errorf(lang.SyntaxError, "mixed has only one level of groups").At(p.Peek().Span).
			Hintf("keep the inner one; cluster(OUTER) then allows for correlation within the outer"))
	case !p.AtBoundary():
		p.Fail(lang.Errorf(lang.SyntaxError, "mixed has random intercepts, but no random slopes").At(p.Peek().Span).
			Hintf("write nothing after the colon; with the option robust, the standard errors allow for slopes that vary"))
	}
	return group
}}

// suitVarianceTo has a mixed model's groups be the clusters, unless others were named.
func (e *estimation) suitVarianceTo(mixed stats.Mixed, typed *modelSyntax) error {
	switch {
	case e.spec.Weight != nil && e.spec.Weight.Kind != stats.Frequency:
		return lang.Errorf(lang.ExecutionError, "mixed takes no %s, since the rows and the groups would each need their own", typed.weight.Kind).At(typed.weight.Span).
			Hintf("regress takes these weights, and its cluster(%s) allows for the groups", lang.QuoteName(mixed.Group.Name))
	case len(e.spec.Clusters) > 1:
		return lang.Errorf(lang.ExecutionError, "mixed takes the clusters of one variable, which must hold its groups whole")
	case !e.spec.Robust && e.spec.Clusters == nil:
	case mixed.Restricted && e.resampling == nil:
		return lang.Errorf(lang.ExecutionError, "the restricted likelihood is no sum over the groups, so it has no robust or clustered standard errors").
			Hintf("leave reml out, or write vce(bootstrap) in the place of robust")
	case e.spec.Clusters == nil || e.byPanel:
		e.spec.Clusters, e.byPanel = []stats.Grouping{mixed.Group}, false
	}
	return nil
}

func (m *model) describeMixed(mixed stats.Mixed) {
	summary, _ := m.Details.(stats.MixedSummary)
	m.counts.count("Groups", "N_g", summary.Groups)
	m.counts.count("Smallest group", "g_min", summary.Smallest)
	m.counts.real("Average group", "g_avg", float64(m.Rows)/float64(summary.Groups))
	m.counts.count("Largest group", "g_max", summary.Largest)
	m.figures.real("Intraclass correlation", "icc", summary.Correlation)
	if test := summary.NoEffects; test != nil {
		m.figures.real("LR test against regress", "chi2_c", test.Statistic)
		m.figures.p("Prob, against regress", "p_c", test.P)
	}
	if mixed.Restricted {
		m.notes = append(m.notes, "The likelihood is restricted, so it compares only models that have the same terms.")
	}
	if summary.Correlation == 0 {
		m.warnings = append(m.warnings, "The groups of "+mixed.Group.Name+" differ no more than chance would have them, so their variance is 0 and the coefficients are those of regress.")
	}
}
