package summaries

import (
	"cmp"
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var summarizeCommand = command.Command{
	Name: "summarize", Aliases: []string{"su", "sum", "summ", "summarise"}, By: true, Tables: true, Reach: command.Reports,
	Summary: "Show the count, mean, standard deviation and range of numbers or dates",
	Manual: "Missing values are passed over. A boolean that is named counts as 0 or 1. Of a date or a timestamp that is named, " +
		"the mean and the percentiles are dates or timestamps too, the standard deviation is in days, and there is no r(sum). " +
		"A mean between two dates is the day in which it falls.\n\n" +
		"Without by, the last variable's results are saved as r(N), r(mean), r(sd), r(Var), r(min), r(max) and r(sum); " +
		"detail adds r(skewness), r(kurtosis), and r(p1) to r(p99) for the percentiles shown. A weight adds its total as r(sum_w).\n\n" + weightsManual,
	Examples: []string{"summarize", "summarize income if urban, detail", "by region: summarize income [weight=age]", "summarize income [pweight=hours]", "summarize opened"},
	Declare: func(g *syntax.Grammar) command.Run {
		list, clauses := syntax.Optional(g, syntax.Variables, "the variables; all the numeric ones by default"), declareSample(g)
		detail, noLabel := g.Flag("detail|d", "add the variance, skewness, kurtosis and percentiles"), command.NoLabel(g)
		return func(ctx context.Context, c *command.Call) error {
			groups, err := c.Check.By()
			if err != nil {
				return err
			}
			variables, err := numericVariables(c, list, groups, expr.Temporal)
			if err != nil {
				return err
			}
			s, err := clauses.of(ctx, c)
			if err != nil {
				return err
			}
			return summarize(ctx, c, s, groups, variables, *detail, !*noLabel)
		}
	},
}

// numericVariables gives the variables of a list, which must be numbers, booleans or of the further domains, or without
// a list all the numbers but the groups' keys.
func numericVariables(c *command.Call, list *syntax.Arg[syntax.VarList], groups expr.Schema, further ...expr.Domain) (expr.Schema, error) {
	columns := c.State.Data.Columns
	if list.Given {
		variables, err := columns.Resolve(list.Value)
		return variables, cmp.Or(err, variables.Require(c.Name, list.Span, append([]expr.Domain{expr.Numeric, expr.Logical}, further...)...))
	}
	variables := columns.Without(groups).Where(func(column expr.Column) bool { return column.Type.Domain() == expr.Numeric })
	if len(variables) == 0 {
		return nil, lang.Errorf(lang.TypeMismatch, "%s needs a numeric variable, and there is none", c.Name).
			Hintf("codebook covers variables of every type; destring turns digits into numbers")
	}
	return variables, nil
}

func summarize(ctx context.Context, c *command.Call, s sample, groups, variables expr.Schema, detail, labels bool) error {
	wanted := []statistic{count, mean, sd, minimum, maximum}
	if detail {
		wanted = append(wanted, variance, skewness, kurtosis)
	}
	moments := len(wanted)
	if detail {
		for _, percent := range []int{1, 5, 10, 25, 50, 75, 90, 95, 99} {
			wanted = append(wanted, percentile(percent))
		}
	}
	var extra []*expr.Expr
	final := s.measure(variables[len(variables)-1], nil)
	if len(groups) == 0 {
		// The count of rows costs nothing here, and saves a later command on lazy data a scan.
		extra = []*expr.Expr{variance.take(final), expr.RowCount(), final.totalWeight()}
		if final.x.Domain() != expr.Temporal {
			extra = append(extra, final.of(final.real()).sum())
		}
	}
	p, last, err := profileOf(ctx, c, s, groups, variables, wanted, extra...)
	if err != nil {
		return err
	}
	table := p.table(0, moments, labels)
	table.Notes = slices.Concat(table.Notes, noteOnDates(variables, detail), s.notes)
	c.Out.Show(table)
	if detail {
		percentiles := p.table(moments, len(wanted), labels)
		percentiles.Title = "Percentiles"
		c.Out.Show(percentiles)
		c.Out.StoreInstead(p.table(0, len(wanted), labels))
	}
	// Under by no one group's results are the results, and those of an earlier summary would mislead.
	state.Saved.Delete(c.State, "r")
	if len(groups) == 0 {
		saved := map[string]result.Value{"N": last[0], "Var": last[len(wanted)]}
		if s.weight != nil {
			saved["sum_w"] = last[len(wanted)+2]
		}
		if final.x.Domain() != expr.Temporal {
			saved["sum"] = last[len(last)-1]
		}
		for i, statistic := range wanted[1:] {
			saved[statistic.name] = savedAs(last[i+1], statistic.take(final).Type)
		}
		state.Saved.Set(c.State, "r", saved)
	}
	return nil
}
