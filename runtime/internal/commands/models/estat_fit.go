package models

import (
	"context"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

var residualsCommand = command.Command{
	Name: "estat residuals", Tables: true, Reach: command.Reports,
	Summary:  "Summarize the last model's residuals",
	Manual:   "They are the outcome less its prediction, with any fixed effects, in the rows of the fit. Only frequency weights count. Saves r(N), r(mean), r(sd), r(min), r(p50) and r(max).",
	Examples: []string{"regress income age\nestat residuals"},
	Declare: aboutLastModel(func(ctx context.Context, c *command.Call, m *model) error {
		residuals, err := m.residuals(ctx, c)
		if err == nil {
			residualFigures(residuals).show(c, "Residuals")
		}
		return err
	}),
}

var ovtestCommand = command.Command{
	Name: "estat ovtest", Tables: true, Reach: command.Reports,
	Summary:  "Test that the model is linear enough, after regress",
	Manual:   "Ramsey's RESET adds the powers 2 to 4 of the fitted values, and tests them. A small p-value says that a curve or an interaction is missing. Saves r(F), r(df), r(df_r) and r(p).",
	Examples: []string{"regress income age\nestat ovtest"},
	Declare: aboutLastModel(func(ctx context.Context, c *command.Call, m *model) error {
		linear, isLinear := m.estimator.(stats.Linear)
		if !isLinear {
			return m.unsuited(c, "regress")
		} else if err := m.refuseDesign(c); err != nil {
			return err
		}
		test, err := overRows(m.again(c), func(rows stats.Rows) (stats.Test, error) { return linear.Reset(ctx, rows, m.Fit) })
		if err != nil {
			return explain(err)
		}
		var notes []string
		if !m.isConventional() {
			notes = []string{"The test uses the conventional variance, and so takes the rows as independent and their variances as equal."}
		}
		var f figures
		f.test("", "Powers", "df", test)
		f.show(c, "Ramsey's RESET", notes...)
		return nil
	}),
}

var gofCommand = command.Command{
	Name: "estat gof", Tables: true, Reach: command.Reports,
	Summary: "Test the fit of a model of counts",
	Manual: "Follows poisson, nbreg, zip and zinb. A small p-value says that the counts vary more than the model allows. The p-values are rough where the expected counts are small. " +
		"Saves r(chi2), r(df) and r(p) of Pearson's test.",
	Examples: []string{"poisson age hours\nestat gof"},
	Declare: aboutLastModel(func(ctx context.Context, c *command.Call, m *model) error {
		if _, generalized := m.Details.(stats.Deviation); generalized || len(m.Predictions) == 0 || m.Predictions[0].Kind != stats.ExpectedCount {
			return m.unsuited(c, "poisson, nbreg, zip or zinb")
		} else if w := m.spec.Weight; m.design != nil || w != nil && w.Kind == stats.Sampling {
			return lang.Errorf(lang.ExecutionError, "the test of fit does not hold under sampling weights or svy").Hintf("fit the model again without them")
		}
		tests, err := overRows(m.again(c), func(rows stats.Rows) ([]stats.NamedTest, error) { return m.CountFit(ctx, rows, m.spec) })
		if err == nil {
			showTests(c, testTable("Goodness of fit", tests, ""), tests[len(tests)-1].Test)
		}
		return explain(err)
	}),
}

func (m *model) residuals(ctx context.Context, c *command.Call) (stats.Residuals, error) {
	predicting := m.predicting()
	_, partial := m.estimator.(stats.Heckman)
	if partial || m.twist != nil || len(predicting.Predictions) == 0 || !slices.Contains(residualsStatistic.kinds, predicting.Predictions[0].Kind) {
		return stats.Residuals{}, m.unsuited(c, "regress, qreg and other models of each row's own mean")
	}
	if err := m.requireEffects(); err != nil {
		return stats.Residuals{}, err
	}
	if m.Rows > stats.MostResiduals {
		if err := m.again(c).requireRows(ctx, stats.MostResiduals); err != nil {
			return stats.Residuals{}, err
		}
	}
	residuals, err := predicting.Residuals(ctx, m.source(c, &leftOut{}), m.spec)
	return residuals, explain(err)
}

func residualFigures(residuals stats.Residuals) (f figures) {
	summary := residuals.Summary()
	f.count("Count", "N", int(summary.Count))
	// Least squares leaves a mean of rounding error alone.
	if math.Abs(summary.Mean) < 1e-12*summary.SD {
		summary.Mean = 0
	}
	f.real("Mean", "mean", summary.Mean)
	f.real("SD", "sd", summary.SD)
	f.real("Min", "min", summary.Min)
	f.real("Median", "p50", summary.Median)
	f.real("Max", "max", summary.Max)
	return f
}
