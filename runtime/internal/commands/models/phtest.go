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

var phtestCommand = command.Command{
	Name: "estat phtest", Tables: true, Reach: command.Reports,
	Summary: "Test that hazards are proportional, after stcox",
	Manual: "Grambsch and Therneau's test for a trend in the scaled Schoenfeld residuals. A small p-value says that a hazard ratio changes with time, " +
		"and a positive rho that it rises. Such a variable can go into strata() instead. Saves r(chi2), r(df) and r(p) of the global test.",
	Examples: []string{exampleSurvival + "stcox hours income\nestat phtest, detail"},
	Declare: func(g *syntax.Grammar) command.Run {
		detail := g.Flag("detail|d", "also test each term")
		logged := g.Flag("log", "look for a trend in the logarithm of time")
		g.Refuse("km|rank|time|plot", "estat phtest looks for a trend in time or in its logarithm", "log lessens the weight of late failures")
		return func(ctx context.Context, c *command.Call) error {
			m, err := lastModel(c)
			if err != nil {
				return err
			}
			return m.testProportionality(ctx, c, *detail, *logged)
		}
	},
}

func (m *model) testProportionality(ctx context.Context, c *command.Call, detail, logged bool) error {
	cox, isCox := m.estimator.(stats.Cox)
	if !isCox {
		return m.unsuited(c, "stcox")
	}
	if cox.Weight != nil && cox.Weight.Kind == stats.Sampling {
		return lang.Errorf(lang.ExecutionError, "the test of proportional hazards does not hold under sampling weights").Hintf("fit the model again without them")
	}
	against, transform := m.outcome().Name, func(time float64) float64 { return time }
	if logged {
		against, transform = "the logarithm of "+against, math.Log
	}
	test, err := cox.TestProportionality(ctx, m.source(c, &leftOut{}), m.Fit, transform)
	if err != nil {
		return explain(err)
	}
	table := termTable("Test of proportional hazards, against "+against, statisticColumns("rho", "chi2")...)
	table.Columns = append(table.Columns, result.Column{Name: "df", Format: result.Count}, result.Column{Name: "Prob > chi2", Format: result.PValue})
	row := func(name string, rho float64, t stats.Test) []result.Value {
		return append(numberRow(name, rho, t.Statistic), int64(t.DF1), number(t.P))
	}
	for i := 0; detail && i < len(test.Terms); i++ {
		table.Rows = append(table.Rows, row(test.Terms[i].Name, test.Terms[i].Rho, test.Terms[i].Test))
	}
	table.Rows = append(table.Rows, row("Global test", math.NaN(), test.Global))
	if !m.isConventional() {
		table.Notes = []string{"The test uses the conventional variance, and so takes the subjects as independent."}
	}
	showTests(c, table, test.Global)
	return nil
}
