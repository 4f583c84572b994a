package summaries

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var collapseCommand = command.Command{
	Name: "collapse", Purpose: command.Writes,
	Summary: "Replace the data with a row of statistics for each group",
	Manual: "collapse mean a b names its results mean_a and mean_b. With statistics in brackets, as in collapse (mean) a (median) m=b, " +
		"each result keeps its variable's name or takes the one before =. The statistics are " + statisticNames + "; the mean is the default.\n\n" +
		"The groups come in order, with missing last. Without by(), one row is left.\n\n" + weightsManual,
	Examples: []string{"collapse mean income hours, by(region)", "collapse (mean) income (median) middle=income (count) shops=id, by(urban)"},
	Declare: func(g *syntax.Grammar) command.Run {
		items := syntax.Required(g, syntax.Form[[]collapsed]{Usage: "STAT VARS|(STAT) [NEW=]VAR …", Offer: syntax.OfferVariables, Parse: parseCollapsed}, "what to compute")
		clauses, by := declareSample(g), syntax.Option(g, "by", syntax.Variables, "the groups")
		return func(ctx context.Context, c *command.Call) error {
			groups, err := groupsOf(c, by.Value)
			if err != nil {
				return err
			}
			targets, err := resolveCollapsed(c.State.Data.Columns, groups, items.Value)
			if err != nil {
				return err
			}
			s, err := clauses.of(ctx, c)
			if err != nil {
				return err
			}
			chosen, err := c.Data.PassageThrough(ctx, s.Relation, clauses.leftOut(c))
			if err != nil {
				return err
			}
			return collapse(ctx, c, s, chosen, groups, targets)
		}
	},
}

// leftOut says why a row is not in the sample.
func (clauses sampleClauses) leftOut(c *command.Call) state.Words {
	if !clauses.rows.Given() {
		return state.Saying("The weight is missing or zero")
	}
	unchosen := c.Check.RowsInWords(clauses.rows, false)
	if !clauses.weight.Given {
		return unchosen
	}
	return func(present expr.Schema) string { return unchosen(present) + ", or the weight is missing or zero" }
}

// collapsed is variables, as typed, with their statistic.
type collapsed struct {
	statistic statistic
	variables syntax.VarList
	// name is the result's own name, if it has one, and prefix what otherwise goes before the variable's.
	name   syntax.Text
	prefix string
	// unstated is true where no statistic in brackets stands before the variables.
	unstated bool
}

func parseCollapsed(p *syntax.Parser) (items []collapsed) {
	ahead := p.Ahead()
	if first := ahead.Next(); ahead.SeesVarItem() && slices.ContainsFunc(statistics, func(s statistic) bool { return first.Is(s.name) }) && !first.Is(distinct.name) {
		statistic := statisticForm.Parse(p)
		return []collapsed{{statistic: statistic, variables: p.VarList(), prefix: statistic.name + "_"}}
	}
	for current, unstated := mean, true; len(items) == 0 || !p.AtBoundary(); {
		if p.Accept("(") {
			current, unstated = statisticForm.Parse(p), false
			p.Expect(")")
		}
		item := collapsed{statistic: current, unstated: unstated}
		if ahead := p.Ahead(); ahead.Next().IsName() && ahead.Sees("=") {
			item.name = p.NewName()
			p.Next()
			item.variables = syntax.VarList{{Name: syntax.Variable.Parse(p)}}
		} else {
			item.variables = syntax.VarList{p.VarRange()}
		}
		items = append(items, item)
	}
	return items
}

// withLeadingDistinct reads collapse nunique a b as it would any other statistic, unless a variable has that name.
func withLeadingDistinct(columns expr.Schema, items []collapsed) []collapsed {
	first := items[0].variables[0].Name.Text
	if len(items) < 2 || !strings.EqualFold(first, distinct.name) || columns.Index(first) >= 0 ||
		slices.ContainsFunc(items, func(item collapsed) bool { return !item.unstated || item.name.Text != "" }) {
		return items
	}
	counted := collapsed{statistic: distinct, prefix: distinct.name + "_"}
	for _, item := range items[1:] {
		counted.variables = append(counted.variables, item.variables...)
	}
	return []collapsed{counted}
}

type collapseTarget struct {
	name      string
	source    expr.Column
	statistic statistic
}

func resolveCollapsed(columns, groups expr.Schema, items []collapsed) (targets []collapseTarget, err error) {
	taken := map[string]bool{}
	for _, group := range groups {
		taken[group.Name] = true
	}
	for _, item := range withLeadingDistinct(columns, items) {
		variables, err := columns.Resolve(item.variables)
		if err := cmp.Or(err, item.statistic.admit(variables, item.variables.Where())); err != nil {
			return nil, err
		}
		for _, variable := range variables {
			name := cmp.Or(item.name.Text, item.prefix+variable.Name)
			if taken[name] {
				return nil, lang.Errorf(lang.TargetExists, "two variables would be named %s", lang.QuoteName(name)).At(item.variables.Where()).
					Hintf("name the result, as in (%s) other=%s", item.statistic.name, lang.QuoteName(variable.Name))
			}
			taken[name], targets = true, append(targets, collapseTarget{name, variable, item.statistic})
		}
	}
	return targets, nil
}

func collapse(ctx context.Context, c *command.Call, s sample, chosen *state.Passage, groups expr.Schema, targets []collapseTarget) error {
	var exprs, overflows []*expr.Expr
	var taken []statistic
	for _, target := range targets {
		taken = append(taken, target.statistic)
		value := target.statistic.of(s.measure(target.source, groups))
		exprs, overflows = append(exprs, value), append(overflows, value.Suffers(expr.Overflow))
	}
	exprs, err := c.Query.Precise(ctx, s.Relation, groups, exprs...)
	if err != nil {
		return err
	}
	values := plan.Unnamed(exprs...)
	for i, target := range targets {
		values[i].Name = target.name
	}
	if overflowed := expr.Any(overflows...); overflowed != nil {
		flagged := s.Aggregate(groups, plan.Named{Expr: overflowed})
		if err := c.Check.ReportOverflow(ctx, flagged.Where(flagged.Columns[len(groups)].Ref())); err != nil {
			return err
		}
	}
	grouped := s.Group(groups, values...)
	for i, target := range targets {
		if column := &grouped.Columns[len(groups)+i]; target.statistic.picksValue() {
			column.Values, column.Format = target.source.Values, target.source.Format
		}
	}
	stage := state.Saying("One row for all")
	if len(groups) > 0 {
		stage = command.NamesInWords("One row for each ", groups)
	}
	if err := c.Data.Regroup(ctx, grouped, chosen, stage); err != nil {
		return err
	}
	c.Out.Notef("Collapsed to %s.", wording.Shape(c.State.Data.Relation))
	for _, note := range s.notesOn(taken...) {
		c.Out.Asidef("%s", note)
	}
	return nil
}
