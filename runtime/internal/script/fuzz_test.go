package script_test

import (
	"context"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// FuzzStatements parses any text with every command's real grammar, for the syntax check and for
// completion. It ends each cell with a mistake, so that nothing runs and no file is touched.
func FuzzStatements(f *testing.F) {
	catalog := commands.Catalog()
	for _, name := range catalog.Names() {
		for _, example := range catalog.Find(name).Examples {
			f.Add(example)
		}
	}
	session := commandtest.Another(f)
	f.Fuzz(func(t *testing.T, text string) {
		catalog.Expect(text)
		var outcomes []result.Outcome
		session.Run(context.Background(), script.Cell{Text: text + "\n\n)"}, script.Listener{
			Outcome: func(outcome result.Outcome) { outcomes = append(outcomes, outcome) },
		})
		if len(outcomes) != 1 || outcomes[0].Failure == nil {
			t.Fatalf("the cell ran: %s", printed(outcomes...))
		}
		failure := outcomes[0].Failure
		if failure.Type == string(lang.InternalError) || failure.Line < 1 || failure.Line > strings.Count(text, "\n")+strings.Count(text, "\r")+3 {
			t.Fatal(printed(outcomes...))
		}
	})
}
