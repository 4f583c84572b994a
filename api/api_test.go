// Package api_test holds the public packages to their records in this folder. A record is Go
// declarations, and not apidiff's own export data, so that it can be read, and holds nothing internal.
package api_test

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/tabdat/tabdat-jupyter/"

var record = flag.Bool("record", false, "record the names that were added; a change that would break a program is never recorded")

func TestPublicPackagesKeepTheirPromises(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedTypes | packages.NeedImports | packages.NeedDeps}, module+"...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages do not compile:", err)
	}
	known := importer{}
	packages.Visit(loaded, nil, func(p *packages.Package) { known[p.PkgPath] = p.Types })
	unmatched, _ := filepath.Glob("*.txt")
	for _, p := range loaded {
		if p.Name == "main" || len(p.GoFiles) == 0 || slices.Contains(strings.Split(p.PkgPath, "/"), "internal") {
			continue
		}
		path := strings.ReplaceAll(strings.TrimPrefix(p.PkgPath, module), "/", "-") + ".txt"
		unmatched = slices.DeleteFunc(unmatched, func(other string) bool { return other == path })
		t.Run(p.Name, func(t *testing.T) { compare(t, known.recorded(t, p.Types, path), p.Types, path) })
	}
	if len(unmatched) > 0 {
		t.Errorf("the packages of %v are gone", unmatched)
	}
}

func compare(t *testing.T, promised, present *types.Package, path string) {
	report := apidiff.Changes(promised, present)
	switch {
	case slices.ContainsFunc(report.Changes, func(change apidiff.Change) bool { return !change.Compatible }):
		t.Errorf("this would break programs:\n%s", report)
	case *record:
		if err := os.WriteFile(path, []byte(declarations(t, present)), 0o644); err != nil {
			t.Fatal(err)
		}
	case len(report.Changes) > 0:
		t.Errorf("each new name will be a promise; if you mean that, run go test ./api -record\n%s", report)
	}
}

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path], nil }

// recorded gives a package as its record has it. Without a record it is empty.
func (i importer) recorded(t *testing.T, present *types.Package, path string) *types.Package {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, nil, 0)
	if os.IsNotExist(err) {
		return types.NewPackage(present.Path(), present.Name())
	} else if err != nil {
		t.Fatal(err)
	}
	promised, err := (&types.Config{Importer: i, IgnoreFuncBodies: true}).Check(present.Path(), files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return promised
}
