package commands_test

import (
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

func TestEveryExampleRuns(t *testing.T) {
	for _, family := range commands.Catalog().Families() {
		for _, command := range family.Commands {
			t.Run(command.Name, func(t *testing.T) {
				if command.Summary == "" || command.Manual == "" || len(command.Examples) == 0 {
					t.Error("a command needs a summary, a manual and an example")
				}
				session := startWithShops(t)
				for _, example := range command.Examples {
					session.Must("use shops.parquet", example)
				}
			})
		}
	}
}

func TestEveryFunctionExampleGivesValues(t *testing.T) {
	session := startWithShops(t)
	for _, family := range expr.FunctionFamilies() {
		for _, function := range family.Functions {
			command := "generate a = " + function.Example
			if function.MakesSeveral() {
				command = "transform (a b c = " + function.Example + ")"
			}
			if counted := session.Rows("use shops.parquet", command, "count if a != null"); counted[0][0] == int64(0) {
				t.Errorf("%s gives only missing values", function.Example)
			}
		}
	}
}
