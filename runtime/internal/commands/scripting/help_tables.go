package scripting

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// commandTable gives the table of the topic "commands" or "effects", and nil for any other.
func commandTable(catalog *command.Catalog, topic string) *result.Table {
	table := &result.Table{Columns: []result.Column{{Name: "command", Key: true}}}
	switch topic {
	case "commands":
		table.Columns = append(table.Columns, result.Column{Name: "summary"}, result.Column{Name: "syntax"})
	case "effects":
		table.Columns = append(table.Columns, result.Column{Name: "effect"})
	default:
		return nil
	}
	for _, family := range catalog.Families() {
		for i := range family.Commands {
			one := &family.Commands[i]
			if topic == "commands" {
				table.Rows = append(table.Rows, []result.Value{one.Name, one.Summary, one.Usage()})
			} else {
				table.Rows = append(table.Rows, []result.Value{one.Name, string(catalog.PurposeOf(one))})
			}
		}
	}
	return table
}
