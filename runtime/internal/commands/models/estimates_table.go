package models

import (
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const twoModels = "regress income age\nestimates store simple\nregress income age i.region, robust\nestimates store regional\n"

var tableCommand = command.Command{
	Name: "estimates table", Aliases: []string{"est table", "est tab"}, Tables: true, Reach: command.Looks,
	Summary: "Show stored models side by side, as in a paper",
	Manual: "Each coefficient has its stars, and its standard error beneath it. A model that showed ratios shows them here too. " +
		"Where the models' bases differ, each row names its own, and unlike contrasts have rows of their own.\n\n" +
		"stats() takes N, r2, r2_a, r2_w, r2_p, aic, bic, ll, F, rmse, N_clust, ymean for the outcome's mean, cmd for the estimator, and any other number in e(). " +
		"A row of indicate() reads Yes, No or Partly, and its terms are hidden.\n\n" +
		"Files and --json get the cells as rounded text; into() keeps every digit, in a row for each model and term.",
	Examples: []string{
		twoModels + "estimates table simple regional, drop(i.region) stars(0.1 0.05 0.01) saving(income.tex)",
		twoModels + `estimates table simple regional, ci mtitles("Simple" "Full") indicate("Region" i.region) stats(N r2_a ymean "Mean income") title("Income and age")`,
	},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := tableSyntax{
			declareComparison(g, "the models; by default all that are stored, or else the last"),
			declareCells(g), declareHeads(g), declareSets(g), declareFoot(g), command.DeclareCaption(g),
		}
		g.Refuse("label", "labels are used unless you write nolabel", "leave this option out")
		g.Refuse("order", "there is no option order here", "keep() sets the order; end it with * to keep the other terms, as in keep(age *)")
		return func(_ context.Context, c *command.Call) error { return typed.show(c) }
	},
}

type tableSyntax struct {
	terms   comparisonSyntax
	cells   cellSyntax
	heads   headSyntax
	sets    setSyntax
	foot    footSyntax
	caption command.Caption
}

func (s tableSyntax) show(c *command.Call) error {
	all, err := s.terms.whole(c, stored.Names(c.State), true)
	if err != nil {
		return err
	}
	if len(all.models) >= c.Out.ColumnLimit() {
		return lang.Errorf(lang.LimitExceeded, "%s are too many for one table", wording.Plural(len(all.models), "model")).
			Hintf("name fewer, or raise the limit with set max_columns")
	}
	columns, err := s.heads.columns(all)
	if err != nil {
		return err
	}
	sets, err := s.sets.of(all)
	if err != nil {
		return err
	}
	foot, err := s.foot.rows(all, sets.rows(all))
	if err != nil {
		return err
	}
	if all.lines, err = s.terms.choose(all); err != nil {
		return err
	}
	level, names := s.cells.levelFor(all), columnNames(columns)
	c.Out.StoreInstead(all.asDataAt(s.cells.level.Or(stats.UsualLevel)))
	all.lines = slices.DeleteFunc(all.lines, func(l line) bool { return sets.hidden[l.key] })
	c.Out.Show(s.caption.On(&result.Table{
		Columns: append([]result.Column{{Name: "(term)", Header: "Term", Key: true}}, columns...),
		Rows:    s.cells.body(all, level), Totals: foot,
		Notes: slices.Concat([]string{s.cells.note(all, level) + all.remarks(names, s.cells.showsErrors())}, all.baseNotes(), sets.notes(all, names), s.cells.legend()),
	}))
	return nil
}

// remarks says what sets a model's column apart. In the table's foot it would widen the column.
func (n naming) remarks(m *model, afterErrors bool) (remarks []string) {
	variance := m.varianceRemarks()
	if m.design != nil {
		variance = []string{"Linearized for the survey design"}
	}
	for _, remark := range variance {
		var clusters []string
		for _, grouping := range m.spec.Clusters {
			clusters = append(clusters, n.variable(m, grouping.Variable))
		}
		if start, _, clustered := strings.Cut(remark, " by "); clustered {
			remark = start + " by " + strings.Join(clusters, " and ")
		}
		if !afterErrors {
			remark = "Standard errors are " + strings.ToLower(remark[:1]) + remark[1:]
		}
		remarks = append(remarks, remark)
	}
	if m.ratio != "" {
		remarks = append(remarks, strings.ToUpper(m.ratio[:1])+strings.ToLower(m.ratio[1:])+"s")
	}
	if w := m.spec.Weight; w != nil {
		remarks = append(remarks, strings.TrimSuffix(m.weightRemark(), w.Name)+n.variable(m, w.Parts[0].Variable))
	}
	return remarks
}

// remarks gives each once, with the names of its columns unless it holds for all.
func (all comparison) remarks(columns []string, afterErrors bool) string {
	var remarks []string
	names := map[string][]string{}
	for i, entry := range all.models {
		for _, remark := range all.naming.remarks(entry.fitted, afterErrors) {
			remarks, names[remark] = appendNew(remarks, remark), append(names[remark], columns[i])
		}
	}
	var text strings.Builder
	for _, remark := range remarks {
		if len(names[remark]) < len(all.models) {
			remark += ": " + strings.Join(names[remark], ", ")
		}
		text.WriteString(" " + remark + ".")
	}
	return text.String()
}
