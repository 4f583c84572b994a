package models

import (
	"context"
	"fmt"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var overidCommand = command.Command{
	Name: "estat overid", Tables: true, Reach: command.Reports,
	Summary: "Test that the instruments agree, after ivregress, cfregress or xtabond",
	Manual: "A small p-value says that some instrument is not valid, or that the model is wrong. It takes more instruments than endogenous terms. The tests are Sargan's and Basmann's after 2sls, " +
		"or Wooldridge's score test if that was robust or clustered, and Hansen's after gmm and twostep. Saves r(chi2), r(df) and r(p) of the first.",
	Examples: []string{"ivregress 2sls income (hours = age urban)\nestat overid"},
	Declare:  aboutLastModel(overidentification),
}

var endogenousCommand = command.Command{
	Name: "estat endogenous", Aliases: []string{"estat endog"}, Tables: true, Reach: command.Reports,
	Summary: "Test that the instruments were needed, after ivregress or cfregress",
	Manual: "Adds the first stages' residuals to least squares, and tests them. A small p-value says that the terms are endogenous. Wu and Hausman's F has the model's kind of standard errors, " +
		"and Durbin's chi-squared always takes the variances as equal. Saves r(F), r(df), r(df_r) and r(p) of the former.",
	Examples: []string{"ivregress 2sls income (hours = age urban)\nestat endogenous"},
	Declare:  aboutLastModel(endogeneity),
}

var abondCommand = command.Command{
	Name: "estat abond", Tables: true, Reach: command.Looks,
	Summary:  "Test the differenced errors for serial correlation, after xtabond",
	Manual:   "Differences of independent errors are correlated at order 1. A small p-value at order 2 says that the errors are not independent, and that lag 2 is then no valid instrument: try instlag(3).",
	Examples: []string{exampleDynamic + "xtabond sales skill, robust\nestat abond"},
	Declare: aboutLastModel(func(_ context.Context, c *command.Call, m *model) error {
		summary, isDynamic := m.Details.(stats.DynamicSummary)
		if !isDynamic {
			return m.unsuited(c, "xtabond")
		}
		table := &result.Table{Title: "Arellano-Bond tests of serial correlation", Columns: []result.Column{{Name: "Order", Key: true}, {Name: "z", Format: result.Statistic}, {Name: "P>|z|", Format: result.PValue}}}
		for lag, test := range summary.Serial {
			table.Rows = append(table.Rows, []result.Value{int64(lag + 1), number(test.Statistic), number(test.P)})
		}
		c.Out.Show(table)
		return nil
	}),
}

// testTable has a row for each test, named with that suffix.
func testTable(title string, tests []stats.NamedTest, suffix string) *result.Table {
	table := &result.Table{Title: title, Columns: []result.Column{
		{Name: "Test", Key: true}, {Name: "Statistic", Format: result.Statistic}, {Name: "df", Format: result.Count}, {Name: "p", Format: result.PValue},
	}}
	for _, test := range tests {
		table.Rows = append(table.Rows, []result.Value{test.Name + suffix, number(test.Statistic), int64(test.DF1), number(test.P)})
	}
	return table
}

// showTests shows a table, and saves one of its tests in r().
func showTests(c *command.Call, table *result.Table, saved stats.Test) {
	c.Out.Show(table)
	var f figures
	f.test("", "", "df", saved)
	state.Saved.Set(c.State, "r", f.saveIn(map[string]result.Value{}))
}

func (m *model) refuseDesign(c *command.Call) error {
	if m.design != nil {
		return lang.Errorf(lang.ExecutionError, "%s does not hold under svy", c.Name).Hintf("fit the model with [pweight=VAR] and cluster()")
	}
	return nil
}

func overidentification(ctx context.Context, c *command.Call, m *model) (err error) {
	var tests []stats.NamedTest
	var notes []string
	switch estimator := m.estimator.(type) {
	case interface {
		Overidentification(context.Context, stats.Rows) ([]stats.NamedTest, error)
	}:
		if err = m.refuseDesign(c); err == nil {
			tests, err = overRows(m.again(c), func(rows stats.Rows) ([]stats.NamedTest, error) { return estimator.Overidentification(ctx, rows) })
		}
	case stats.Dynamic:
		if tests, err = m.Details.(stats.DynamicSummary).Overidentified(); !estimator.TwoStep && !m.isConventional() {
			notes = []string{"This test takes the variances as equal; that after twostep does not."}
		}
	default:
		return m.unsuited(c, "ivregress, cfregress or xtabond")
	}
	if err != nil {
		return explain(err)
	}
	table := testTable("Tests of the overidentifying restrictions", tests, " chi2")
	table.Notes = notes
	showTests(c, table, tests[0].Test)
	return nil
}

func endogeneity(ctx context.Context, c *command.Call, m *model) error {
	iv, instrumented := m.estimator.(stats.Instrumented)
	if !instrumented {
		return m.unsuited(c, "ivregress or cfregress")
	} else if err := m.refuseDesign(c); err != nil {
		return err
	}
	durbin, wuHausman, err := iv.TwoStages().Endogeneity(ctx, m.source(c, &leftOut{}))
	if err != nil {
		return explain(err)
	}
	table := testTable("Tests of endogeneity", []stats.NamedTest{{Name: "Durbin chi2", Test: durbin}, {Name: "Wu-Hausman F", Test: wuHausman}}, "")
	if table.Notes = []string{fmt.Sprintf("F has %s residual degrees of freedom.", wording.Grouped(int(wuHausman.DF2)))}; !m.isConventional() {
		table.Notes = append(table.Notes, "F has the model's kind of standard errors, and Durbin's test takes the variances as equal.")
	}
	showTests(c, table, wuHausman)
	return nil
}
