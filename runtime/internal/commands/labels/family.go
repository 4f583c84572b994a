// Package labels holds the commands for variable labels, value labels and display formats.
//
// A column carries its own set of value labels, so the labels follow it through every command and into files.
// The session also keeps the sets that label define made, for variables that are yet to use them.
package labels

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// Family lists the commands.
var Family = command.Family{
	Title:    "Labels",
	Purpose:  command.Writes,
	Commands: []command.Command{variableCommand, defineCommand, valuesCommand, listCommand, dropCommand, encodeCommand, decodeCommand, formatCommand},
	Foreign: map[string]string{
		"label dir": "write label list", "labelbook": "write label list", "label data": "only variables and their values have labels",
	},
}

var setName = syntax.Form[syntax.Text]{Usage: "SET", Parse: func(p *syntax.Parser) syntax.Text { return p.Name("the name of a set of labels") }}

// findSet gives the set of that name, or nil. One that came with the data outranks one defined for earlier data.
func findSet(c *command.Call, name string) *expr.ValueLabels {
	if set := c.Data.SetInUse(name); set != nil {
		return set
	}
	set, _ := state.LabelSets.Get(c.State, name)
	return set
}

func setNames(c *command.Call) []string {
	names := state.LabelSets.Names(c.State)
	if data, err := c.Data.Active(); err == nil {
		for _, column := range data.Columns {
			if column.Values != nil {
				names = append(names, column.Values.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func requireSet(c *command.Call, name syntax.Text) (*expr.ValueLabels, error) {
	if set := findSet(c, name.Text); set != nil {
		return set, nil
	}
	return nil, lang.Errorf(lang.ExecutionError, "no value labels are named %s", name.Text).At(name.Span).
		Hintf(`define them first, as in label define %s 0 "No" 1 "Yes"`, lang.QuoteName(name.Text)).Suggest(name.Text, setNames(c))
}

// relabel changes the labels of the active data's columns. It computes nothing.
func relabel(ctx context.Context, c *command.Call, change func(*expr.Column)) error {
	data, err := c.Data.Active()
	if err != nil {
		return err
	}
	columns := slices.Clone(data.Columns)
	for i := range columns {
		change(&columns[i])
	}
	return c.Data.Set(ctx, data.Select(columns))
}

// replaceSet gives the variables that use the named set another, or none.
func replaceSet(ctx context.Context, c *command.Call, name string, set *expr.ValueLabels) error {
	if c.Data.SetInUse(name) == nil {
		return nil
	}
	return relabel(ctx, c, func(column *expr.Column) {
		if column.Values != nil && column.Values.Name == name {
			column.Values = set
		}
	})
}
