package internal_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/tabdat/tabdat-jupyter/"

// mayImport maps packages to those of ours that they may import, beside the helpers in this folder. Paths
// are written without their "internal/". The first pattern that matches decides.
var mayImport = [][2]string{
	{`lang.*`, `lang/.*`},
	{`datum|figure`, `runtime/result`},
	{`lexical|secrets|kernel/jupyter|runtime/(result|stats)`, ``},
	{`render.*`, `render/.*|runtime/result`},
	{`runtime/syntax`, `lang`},
	{`runtime/expr`, `lang|runtime/syntax`},
	{`runtime/plan`, `lang|runtime/(expr|result)`},
	{`runtime/state`, `lang|runtime/(syntax|expr|plan|result)`},
	{`runtime/(wording|tabular|workspace|formats.*)`, `lang|runtime/(expr|plan|result|wording|formats.*)`},
	{`runtime/engine`, `lang|runtime/(expr|plan|result)`},
	{`runtime/engine/.*`, `lang|runtime/(expr|plan|result|engine.*|formats.*)`},
	{`runtime/command`, `lang|render|runtime/(syntax|expr|plan|result|wording|tabular|state|workspace|engine|formats/atomicfile)`},
	{`runtime/notebook`, `lang|runtime/(syntax|plan|result|wording|state|command)`},
	{`runtime/script`, `lang|runtime/(syntax|expr|plan|result|wording|state|workspace|engine|engine/installed|command|notebook)`},
	{`runtime/(assist|config)`, `lang|runtime/(syntax|expr|result|wording|state|command|script)`},
	{`runtime/commands/commandtest`, `render|runtime/(result|command|commands|script)`},
	{`runtime/commands/(files|tables|inspect|scripting)`, forCommands + `|runtime/(engine|engine/installed|formats.*)`},
	// A package is verified in a session of its own.
	{`runtime/commands/replication`, forCommands + `|runtime/(script|engine|formats/atomicfile)`},
	// The bootstrap and the chains draw from the engines' random stream, and spatial models read files of neighbours.
	{`runtime/commands/models`, forCommands + `|runtime/(engine/philox|formats|formats/neighbours)`},
	// The other commands only compose plans.
	{`runtime/commands.*`, forCommands},
	{`runtime`, `lang|runtime/(syntax|result|command|commands|commands/replication|script|notebook|assist|config)`},
	{`kernelspec.*`, `kernelspec/.*|runtime`},
	{`.*`, `cmd/.*|kernel.*|lang|render|runtime|runtime/result`},
}

const forCommands = `lang|runtime/(syntax|expr|plan|result|wording|tabular|state|stats|command|commands/.*)`

func TestImportsPointOneWay(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	matches := func(pattern, path string) bool {
		return regexp.MustCompile("^(" + pattern + ")$").MatchString(strings.ReplaceAll(strings.TrimPrefix(path, module), "internal/", ""))
	}
	for line := range strings.Lines(string(listed)) {
		paths, rule := strings.Fields(line), 0
		for !matches(mayImport[rule][0], paths[0]) {
			rule++
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && !strings.HasPrefix(imported, module+"internal/") && !matches(mayImport[rule][1], imported) {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}

// Manuals and messages may speak of an engine, but no code above package engine may pick one.
func TestNothingAboveTheEnginesNamesOne(t *testing.T) {
	named, files := regexp.MustCompile(`(?i)^"(duckdb|polars|spark)"$|^\w*(duckdb|polars|spark)\w*$`), 0
	err := filepath.WalkDir("../runtime", func(path string, entry fs.DirEntry, err error) error {
		if entry.Name() == "engine" || entry.Name() == "commandtest" || entry.Name() == "formats" {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if files++; err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if name, isName := node.(*ast.Ident); isName && named.MatchString(name.Name) {
				t.Errorf("%s has the name %s", path, name.Name)
			} else if text, isText := node.(*ast.BasicLit); isText && named.MatchString(text.Value) {
				t.Errorf("%s has the text %s", path, text.Value)
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}
