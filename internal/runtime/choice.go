package runtime

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

// Choice is the variables and the rows that a command works on.
type Choice struct {
	Variables *lang.Arg[lang.VarList]
	Rows      *lang.Rows
}

// ChooseOptional declares "[VARS] [if] [in]"; no variables means all of them.
func ChooseOptional(g *lang.Grammar, help string) Choice {
	return Choice{lang.Optional(g, lang.Variables, help), g.Rows()}
}

// Choose declares "VARS [if] [in]".
func Choose(g *lang.Grammar, help string) Choice {
	return Choice{lang.Required(g, lang.Variables, help), g.Rows()}
}

// Of gives the chosen rows of the active data, showing the chosen variables.
func (choice Choice) Of(ctx context.Context, c *Call) (plan.Relation, error) {
	data, err := c.Data()
	if err != nil {
		return plan.Relation{}, err
	}
	columns, err := data.Columns.ResolveOrAll(choice.Variables.Value)
	if err != nil {
		return plan.Relation{}, err
	}
	relation, err := c.Selection(ctx, choice.Rows)
	return relation.Select(columns), err
}

// NoLabel declares the option that shows codes in place of value labels.
func NoLabel(g *lang.Grammar) *bool {
	return g.Flag("nolabel|nol", "show codes, not their value labels")
}
