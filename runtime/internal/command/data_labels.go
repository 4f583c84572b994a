package command

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
)

// withSetsApart gives columns among which a name stands for one set of value labels, as the label
// commands take for granted. Of different sets with one name, as a join may bring, the first
// keeps it. The others are named after their variables.
func (d *Data) withSetsApart(columns expr.Schema) expr.Schema {
	holders, clash := map[string]*expr.ValueLabels{}, false
	for i := range columns {
		switch set := columns[i].Values; {
		case set == nil || holders[set.Name] == set:
		case holders[set.Name] == nil:
			holders[set.Name] = set
		default:
			clash = true
		}
	}
	if !clash {
		return columns
	}
	columns, renamed := slices.Clone(columns), map[*expr.ValueLabels]*expr.ValueLabels{}
	for i, column := range columns {
		set := column.Values
		switch {
		case set == nil:
		case set == holders[set.Name] || maps.Equal(set.Texts, holders[set.Name].Texts):
			columns[i].Values = holders[set.Name]
		default:
			if renamed[set] == nil {
				name := d.freeSetName(column.Name, holders)
				renamed[set] = &expr.ValueLabels{Name: name, Texts: set.Texts}
				holders[name] = renamed[set]
				d.out.Asidef("The value labels of %s are now named %s, since other labels are named %s.",
					lang.QuoteName(column.Name), lang.QuoteName(name), lang.QuoteName(set.Name))
			}
			columns[i].Values = renamed[set]
		}
	}
	return columns
}

func (d *Data) freeSetName(stem string, taken map[string]*expr.ValueLabels) string {
	for name, count := stem, 2; ; name, count = fmt.Sprintf("%s_%d", stem, count), count+1 {
		if _, defined := state.LabelSets.Get(d.state, name); !defined && taken[name] == nil {
			return name
		}
	}
}

func (d *Data) meetSets(columns expr.Schema) {
	met, _ := state.SetsMet.Peek(d.state, "")
	added := map[string]bool{}
	for i := range columns {
		if set := columns[i].Values; set != nil && !met[set.Name] {
			added[set.Name] = true
		}
	}
	if len(added) > 0 {
		maps.Copy(added, met)
		state.SetsMet.Set(d.state, "", added)
	}
}

// SetInUse gives the value labels of that name among the active data's, or nil. Once any data have had such
// a set, history depends on the answer either way, since its script might else ask it of those other data.
func (d *Data) SetInUse(name string) *expr.ValueLabels {
	if met, _ := state.SetsMet.Peek(d.state, ""); !met[name] {
		return nil
	}
	if data, err := d.Active(); err == nil {
		for _, column := range data.Columns {
			if column.Values != nil && column.Values.Name == name {
				return column.Values
			}
		}
	}
	return nil
}
