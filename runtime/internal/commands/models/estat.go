package models

import (
	"context"
	"math"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var vifCommand = command.Command{
	Name: "estat vif", Tables: true, Reach: command.Looks,
	Summary:  "Show variance inflation factors, after regress",
	Manual:   "A term's VIF is 1 / (1 - R-squared) of that term on the others, once any fixed effects are taken out. Without an intercept it is uncentred.",
	Examples: []string{"regress income age hours\nestat vif"},
	Declare:  aboutLastModel(inflation),
}

var hausmanCommand = command.Command{
	Name: "estat hausman", Tables: true, Reach: command.Reports,
	Summary: "Test random effects against fixed effects, after xtreg",
	Manual: "Fits the other of the two models to the same rows and terms, and compares them. A small p-value speaks against random effects. " +
		"The test does not hold with robust or clustered standard errors. Saves r(chi2), r(df) and r(p).",
	Examples: []string{examplePanel + "xtreg income age, fe\nestat hausman"},
	Declare:  aboutLastModel(hausman),
}

var firstStageCommand = command.Command{
	Name: "estat firststage", Tables: true, Reach: command.Looks,
	Summary: "Show the strength of the instruments, after ivregress or cfregress",
	Manual: "For each endogenous term, F tests that the instruments do not predict it, with the model's kind of standard errors. " +
		"The partial R-squared is net of the exogenous terms, and Shea's is net of the other endogenous ones too.",
	Examples: []string{"ivregress 2sls income, endog(hours) iv(age urban)\nestat firststage"},
	Declare:  aboutLastModel(firstStages),
}

var criteriaCommand = command.Command{
	Name: "estat ic", Tables: true, Reach: command.Reports,
	Summary:  "Show the last model's information criteria",
	Manual:   "Of models of the same outcome in the same rows, the one with the lower AIC or BIC is preferred. Saves r(aic) and r(bic).",
	Examples: []string{"logit urban age\nestat ic"},
	Declare:  aboutLastModel(criteria),
}

// aboutLastModel declares a command that takes no arguments.
func aboutLastModel(run func(context.Context, *command.Call, *model) error) func(*syntax.Grammar) command.Run {
	return func(*syntax.Grammar) command.Run {
		return func(ctx context.Context, c *command.Call) error {
			m, err := lastModel(c)
			if err != nil {
				return err
			}
			return run(ctx, c, m)
		}
	}
}

func (m *model) unsuited(c *command.Call, wanted string) error {
	return lang.Errorf(lang.ExecutionError, "%s follows %s, but the last model is from %s", c.Name, wanted, m.command)
}

func inflation(_ context.Context, c *command.Call, m *model) error {
	if _, linear := m.estimator.(stats.Linear); !linear {
		return m.unsuited(c, "regress or did")
	}
	table, total := termTable("Variance inflation factors", statisticColumns("VIF", "1/VIF")...), 0.0
	for j, term := range m.Terms {
		if factor := m.Squares.Inflation[j]; len(term.Parts) > 0 && !m.Omitted[j] {
			table.Rows, total = append(table.Rows, numberRow(term.Name, factor, 1/factor)), total+factor
		}
	}
	if table.Rows == nil {
		return lang.Errorf(lang.ExecutionError, "the model has no predictors")
	}
	table.Totals = [][]result.Value{{"Mean", total / float64(len(table.Rows)), nil}}
	c.Out.Show(table)
	return nil
}

func hausman(ctx context.Context, c *command.Call, m *model) error {
	other, isPanel := m.estimator.(stats.Panel)
	if !isPanel {
		return m.unsuited(c, "xtreg")
	}
	if m.Clusters > 0 {
		return lang.Errorf(lang.ExecutionError, "the Hausman test does not hold with robust or clustered standard errors").Hintf("fit the model again without them")
	}
	other.Random = !other.Random
	fixed, err := m.refit(ctx, c, other)
	if err != nil {
		return explain(err)
	}
	random := m.Fit
	if other.Random {
		fixed, random = random, fixed
	}
	comparison, err := stats.Hausman(fixed, random)
	if err != nil {
		return explain(err)
	}
	table := termTable("Hausman test of random against fixed effects", statisticColumns("Fixed", "Random", "Difference", "Std Err")...)
	for _, term := range comparison.Terms {
		table.Rows = append(table.Rows, numberRow(term.Name, term.Consistent, term.Efficient, term.Consistent-term.Efficient, term.StdErr))
	}
	if comparison.Rescaled {
		table.Notes = []string{"Both variances use the random-effects estimate of the error's, as their difference is otherwise not positive definite."}
	}
	c.Out.Show(table)
	var f figures
	f.test("", "Degrees of freedom", "df", comparison.Test)
	f.show(c, "")
	return nil
}

func firstStages(_ context.Context, c *command.Call, m *model) error {
	if _, instrumented := m.estimator.(stats.Instrumented); !instrumented {
		return m.unsuited(c, "ivregress or cfregress")
	}
	table := termTable("First stages", statisticColumns("R-squared", "Adjusted", "Partial", "Shea's partial", "F")...)
	table.Columns = append(table.Columns, result.Column{Name: "Prob > F", Format: result.PValue},
		result.Column{Name: "Instruments", Format: result.Count}, result.Column{Name: "Residual df", Format: result.Count})
	for _, stage := range m.FirstStage {
		test := stage.Excluded
		row := numberRow(stage.Name, stage.R2, stage.AdjustedR2, stage.PartialR2, stage.SheaR2, test.Statistic, test.P)
		table.Rows = append(table.Rows, append(row, int64(test.DF1), int64(test.DF2)))
	}
	c.Out.Show(table)
	return nil
}

func criteria(_ context.Context, c *command.Call, m *model) error {
	if math.IsNaN(m.LogLikelihood) {
		return lang.Errorf(lang.ExecutionError, "the last model has no likelihood, and so no information criteria")
	}
	if weight := m.spec.Weight; weight != nil && weight.Kind == stats.Sampling {
		return lang.Errorf(lang.ExecutionError, "information criteria do not hold under sampling weights, whose scale would decide them").Hintf("compare models with test")
	}
	aic, bic := m.InformationCriteria()
	var f figures
	f.count("Observations", "N", m.Rows)
	f.real("Log likelihood", "ll", m.LogLikelihood)
	f.count("Parameters", "df", m.Parameters)
	f.real("AIC", "aic", aic)
	f.real("BIC", "bic", bic)
	f.show(c, "Information criteria")
	return nil
}
