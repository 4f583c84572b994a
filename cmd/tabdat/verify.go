package main

import (
	"archive/zip"
	"context"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/cmd/tabdat/internal/terminal"
	"github.com/tabdat/tabdat-jupyter/kernelspec"
	"github.com/tabdat/tabdat-jupyter/runtime"
)

// errUnchecked says that a package could not be checked at all. The cause has been printed.
var errUnchecked = errors.New("the package was not checked")

func verify(args []string) error {
	// A script of this name ran before there was such a subcommand, and still does.
	if info, err := os.Stat("verify"); err == nil && !info.IsDir() && !slices.ContainsFunc(args, isArchive) {
		return runScripts(append([]string{"verify"}, args...))
	}
	var flags flag.FlagSet
	var packages, inputs []string
	adding := func(list *[]string) func(string) error {
		return func(path string) error {
			*list = append(*list, path)
			return nil
		}
	}
	flags.Func("inputs", "", adding(&inputs))
	runner := terminal.Runner{Out: os.Stdout, Errors: os.Stderr}
	flags.BoolVar(&runner.JSON, "json", false, "")
	if err := parse(&flags, args, adding(&packages)); err != nil {
		return err
	} else if len(packages) != 1 {
		return usageErrorf("verify takes one package, as in tabdat verify paper.zip; each file or folder of inputs needs its own --inputs")
	}
	return terminal.UntilSignalled(func(ctx context.Context) error {
		outcome := runtime.Verify(ctx, packages[0], inputs, runtime.Options{Python: kernelspec.Python()})
		switch err := runner.Print(outcome); {
		case err != nil || outcome.Failure == nil:
			return err
		case outcome.Failure.Type == "NotReproduced":
			return terminal.ErrFailed
		}
		return errUnchecked
	})
}

func isArchive(path string) bool {
	if !strings.EqualFold(filepath.Ext(path), ".zip") {
		return false
	}
	archive, err := zip.OpenReader(path)
	return err == nil && archive.Close() == nil
}
