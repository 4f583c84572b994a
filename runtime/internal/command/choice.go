package command

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// Choice is the variables and the rows that a command works on.
type Choice struct {
	Variables *syntax.Arg[syntax.VarList]
	Rows      *syntax.Rows
}

// ChooseOptional declares "[VARS] [if] [in]"; no variables means all of them.
func ChooseOptional(g *syntax.Grammar, help string) Choice {
	return Choice{syntax.Optional(g, syntax.Variables, help), g.Rows()}
}

// Choose declares "VARS [if] [in]".
func Choose(g *syntax.Grammar, help string) Choice {
	return Choice{syntax.Required(g, syntax.Variables, help), g.Rows()}
}

// Of gives the chosen rows of the active data, showing the chosen variables.
func (choice Choice) Of(ctx context.Context, c *Call) (plan.Relation, error) {
	data, err := c.Data.Active()
	if err != nil {
		return plan.Relation{}, err
	}
	columns, err := data.Columns.ResolveOrAll(choice.Variables.Value)
	if err != nil {
		return plan.Relation{}, err
	}
	relation, err := c.Check.Selection(ctx, choice.Rows)
	return relation.Select(columns), err
}

// NoLabel declares the option that shows codes in place of value labels.
func NoLabel(g *syntax.Grammar) *bool {
	return g.Flag("nolabel|nol", "show codes, not their value labels")
}
