package models

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var cellsCommand = command.Command{
	Name: "estat did", Tables: true, Reach: command.Reports,
	Summary:  "Show the four means behind a difference in differences, after did",
	Manual:   "The means have the fit's rows and weights, but none of its terms or fixed effects. Saves r(did), r(change_treated) and r(change_control).",
	Examples: []string{"generate late = id > 6\ndid income, treat(urban) post(late)\nestat did"},
	Declare:  aboutLastModel(cellMeans),
}

// poorOverlap is how near to 0 or 1 a chance of treatment may come before it gets a warning.
const (
	poorOverlap    = 0.01
	overlapWarning = "Overlap is poor: some fitted chances of treatment are below 0.01 or above 0.99, so the estimate rests on rows that have few like them in the other group."
)

var drdidOverlapCommand = command.Command{
	Name: "estat drdid", Tables: true, Reach: command.Reports,
	Summary:  "Show the groups and their overlap, after drdid",
	Manual:   "The chances of treatment are those of the logit. One above 0.99 gets a warning, since few controls then stand in for some of the treated. Saves r(p_min), r(p_mean) and r(p_max).",
	Examples: []string{exampleTreatment + "drdid sales size, treat(aided) post(late)\nestat drdid"},
	Declare: aboutLastModel(func(_ context.Context, c *command.Call, m *model) error {
		estimator, isSuited := m.estimator.(stats.DoublyRobust)
		if !isSuited {
			return m.unsuited(c, "drdid")
		}
		var f figures
		f.put("Method", "method", methodOf(estimator), result.Data)
		overlap := m.Details.(stats.TreatmentSummary).Overlap
		f.showOverlap(c, overlap, !(overlap.Greatest <= 1-poorOverlap))
		return nil
	}),
}

var dmlOverlapCommand = command.Command{
	Name: "estat dml", Tables: true, Reach: command.Reports,
	Summary:  "Show the groups and their overlap, after dml",
	Manual:   "The chances of treatment are the lassos' predictions, which are linear, and so may be below 0 or above 1. One beyond 0.01 or 0.99 gets a warning. Saves r(p_min), r(p_mean) and r(p_max).",
	Examples: []string{"dml linear income age hours, treat(urban) folds(2) alpha(0.5)\nestat dml"},
	Declare: aboutLastModel(func(_ context.Context, c *command.Call, m *model) error {
		estimator, isSuited := m.estimator.(stats.PartiallingOut)
		if !isSuited {
			return m.unsuited(c, "dml")
		}
		var f figures
		f.count("Folds", "folds", estimator.Folds.Count)
		overlap := m.Details.(stats.Overlap)
		f.showOverlap(c, overlap, overlap.Least < poorOverlap || overlap.Greatest > 1-poorOverlap)
		return nil
	}),
}

func (f figures) showOverlap(c *command.Call, overlap stats.Overlap, poor bool) {
	f.count("Treated", "N_treated", overlap.Treated)
	f.count("Controls", "N_control", overlap.Controls)
	f.real("Least chance of treatment", "p_min", overlap.Least)
	f.real("Mean chance of treatment", "p_mean", overlap.Mean)
	f.real("Greatest chance of treatment", "p_max", overlap.Greatest)
	if f.show(c, "Overlap"); poor {
		c.Out.Warnf("%s", overlapWarning)
	}
}

func cellMeans(ctx context.Context, c *command.Call, m *model) error {
	if m.command != didCommand.Name {
		return m.unsuited(c, didCommand.Name)
	}
	// The terms are the intercept, treat, post and then their product.
	cells, err := overRows(m.again(c), func(rows stats.Rows) ([2][2]stats.Cell, error) {
		return stats.CellMeans(ctx, rows, m.spec, m.Terms[1], m.Terms[2])
	})
	if err != nil {
		return explain(err)
	}
	table := &result.Table{Title: "Means of " + m.outcome().Name, Columns: []result.Column{
		{Name: "Group", Key: true}, {Name: "Period", Key: true}, {Name: "Count", Format: result.Count}, {Name: "Mean", Format: result.Statistic},
	}}
	for group, name := range []string{"Control", "Treated"} {
		for period, when := range []string{"Before", "After"} {
			table.Rows = append(table.Rows, []result.Value{name, when, int64(cells[group][period].Count), number(cells[group][period].Mean)})
		}
	}
	c.Out.Show(table)
	var f figures
	control, treated := cells[0][1].Mean-cells[0][0].Mean, cells[1][1].Mean-cells[1][0].Mean
	f.real("Change of the controls", "change_control", control)
	f.real("Change of the treated", "change_treated", treated)
	f.real("Difference in differences", "did", treated-control)
	f.show(c, "")
	return nil
}
