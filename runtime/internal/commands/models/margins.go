package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

var marginsCommand = command.Command{
	Name: "estat margins", Tables: true, Reach: command.Looks,
	Summary: "Show the last model's average marginal effects",
	Manual: "Each variable's effect on the probability, count or mean, through every term that holds it, averaged over the rows of the fit as they were then. " +
		"For a factor it is the change from the base level, and for a boolean the change from false to true.",
	Examples: []string{"logit urban age hours\nestat margins", "regress income c.age##c.age i.region\nestat margins"},
	Declare:  aboutLastModel(margins),
}

func margins(ctx context.Context, c *command.Call, m *model) error {
	var changes []stats.Change
	var names, bases []string
	varied, tangled := m.varied()
	for _, position := range varied {
		v := m.variables[position]
		if v.factor == nil {
			changes, names = append(changes, stats.Change{Variable: position, Discrete: v.Type == expr.Boolean, To: 1}), append(names, v.Name)
			continue
		}
		if slices.ContainsFunc(varied, func(other int) bool { return other != position && m.variables[other].Field == v.Field }) {
			return lang.Errorf(lang.ExecutionError, "%s is in the model both as a quantity and as a factor, so it has no one effect", lang.QuoteName(v.Name))
		}
		base := max(v.base, 0)
		for level := range v.names {
			if name := m.term(stats.Part{Variable: position, Indicator: true, Level: level}).Name; level == base {
				bases = append(bases, name)
			} else {
				changes, names = append(changes, stats.Change{Variable: position, Discrete: true, From: base, To: level}), append(names, name)
			}
		}
	}
	if changes == nil {
		return lang.Errorf(lang.ExecutionError, "the model has no predictors")
	}
	effects, err := m.Margins(ctx, m.source(c, &leftOut{}), m.spec.Weight, changes)
	if err != nil {
		return explain(err)
	}
	table := estimateTable("Average marginal effects on "+m.meaning(), "Effect", m.DF, m.Level)
	var unknown []string
	for i, effect := range effects {
		if tangled[changes[i].Variable] {
			effect, unknown = noEstimate(), append(unknown, names[i])
		}
		table.Rows = append(table.Rows, estimateRow(names[i], effect))
	}
	if bases != nil {
		table.Notes = append(table.Notes, "Base: "+wording.Listed(bases)+".")
	}
	if unknown != nil {
		table.Notes = append(table.Notes, "Not estimable, since a term was omitted: "+wording.Listed(unknown)+".")
	}
	c.Out.Show(table)
	return nil
}

// varied lists the variables in the terms. It marks those that are in an omitted term, whose
// effects would depend on which of the collinear terms happened to go.
func (m *model) varied() (positions []int, tangled map[int]bool) {
	tangled = map[int]bool{}
	for j, term := range m.Terms {
		for _, part := range term.Parts {
			if !slices.Contains(positions, part.Variable) {
				positions = append(positions, part.Variable)
			}
			tangled[part.Variable] = tangled[part.Variable] || m.Omitted[j]
		}
	}
	return positions, tangled
}

// meaning says what the model's mean is.
func (m *model) meaning() string {
	switch m.Link {
	case stats.Logistic, stats.Normal:
		return "the probability of " + m.outcome().Name
	case stats.Log:
		return "the expected count of " + m.outcome().Name
	}
	return "the mean of " + m.outcome().Name
}
