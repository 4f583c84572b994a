package internal_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// mayImport maps packages to those of ours that they may import. The first pattern that matches decides.
var mayImport = [][2]string{
	{`lang|kernel/jupyter|kernelspec|runtime/result|runtime/stats`, ``},
	{`lang/expr`, `lang`},
	{`render.*`, `render/.*|runtime/result`},
	{`runtime/plan`, `lang.*|runtime/result`},
	{`runtime/(duckdb|polars|workspace|formats.*)`, `lang.*|runtime/(plan|result|formats.*)`},
	{`runtime`, `lang.*|runtime/(plan|result|duckdb|polars|workspace|formats/atomicfile)`},
	{`runtime/commands/commandtest`, `runtime.*|render`},
	{`runtime/commands(/files|/tables)?`, `lang.*|runtime.*`},
	// The other commands compose plans, and know no engine.
	{`runtime/.*`, `lang.*|runtime|runtime/(plan|result|stats|commands/.*)`},
	{`kernel`, `kernel/jupyter|kernelspec|lang.*|render.*|runtime|runtime/result`},
	{`.*`, `lang.*|render.*|runtime|runtime/result`},
}

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/tabdat/tabdat-jupyter/internal/"
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	matches := func(pattern, path string) bool {
		return regexp.MustCompile("^(" + pattern + ")$").MatchString(strings.TrimPrefix(path, module))
	}
	for line := range strings.Lines(string(listed)) {
		paths, rule := strings.Fields(line), 0
		for !matches(mayImport[rule][0], paths[0]) {
			rule++
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && !matches(mayImport[rule][1], imported) {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}
