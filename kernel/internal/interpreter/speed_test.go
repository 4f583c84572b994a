package interpreter

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/kernel/internal/jupyter"
)

func BenchmarkTrivialCell(b *testing.B) {
	k := start(b)
	for b.Loop() {
		if failure := k.Execute(b.Context(), jupyter.Cell{Code: "display 1 + 1"}, &recorder{}); failure != nil {
			b.Fatal(failure)
		}
	}
}

func BenchmarkCompleteEveryVariable(b *testing.B) {
	k, columns := start(b), make([]string, 5000)
	for i := range columns {
		columns[i] = fmt.Sprintf("1 as v%04d", i)
	}
	if failure := k.Execute(b.Context(), jupyter.Cell{Code: "sql select " + strings.Join(columns, ", ") + " into wide"}, &recorder{}); failure != nil {
		b.Fatal(failure)
	}
	for b.Loop() {
		if code := "summarize v"; len(k.Complete(code, len(code)).Matches) != len(columns) {
			b.Fatal("some variables were not offered")
		}
	}
}
