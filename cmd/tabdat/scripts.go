package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/tabdat/tabdat-jupyter/cmd/tabdat/internal/terminal"
	"github.com/tabdat/tabdat-jupyter/internal/version"
	"github.com/tabdat/tabdat-jupyter/kernelspec"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime"
)

func runScripts(args []string) error {
	var flags flag.FlagSet
	var cells []runtime.Cell
	addScript := func(path string) error {
		if path == "" {
			return usageErrorf("a script's name is empty")
		}
		cells = append(cells, runtime.Cell{File: path})
		return nil
	}
	flags.Func("f", "", addScript)
	flags.Func("c", "", func(text string) error {
		cells = append(cells, runtime.Cell{Text: text})
		return nil
	})
	runner := terminal.Runner{Out: os.Stdout, Errors: os.Stderr}
	flags.BoolVar(&runner.JSON, "json", false, "")
	flags.BoolVar(&runner.KeepGoing, "keep-going", false, "")
	configPath, showVersion := flags.String("config", "", ""), flags.Bool("version", false, "")
	switch err := parse(&flags, args, addScript); {
	case err != nil:
		return err
	case *showVersion:
		fmt.Println("tabdat", version.Number)
		return nil
	case cells == nil:
		return usageErrorf("give a script or -c COMMAND; to work interactively, run jupyter console --kernel %s", kernelspec.Name)
	}
	if err := readScripts(cells); err != nil {
		return err
	}
	return terminal.UntilSignalled(func(ctx context.Context) error {
		session, err := openSession(runtime.Options{Viewer: terminal.Viewer()}, *configPath)
		if err != nil {
			return err
		}
		err = runner.Run(ctx, session, cells)
		return errors.Join(err, session.Close())
	})
}

// readScripts reads every script before any runs, so that a mistyped name costs no work.
func readScripts(cells []runtime.Cell) (err error) {
	for i := range cells {
		if cells[i].File != "" {
			if cells[i].Text, err = lang.ReadScript(cells[i].File); err != nil {
				return err
			}
		}
	}
	return nil
}

func openSession(options runtime.Options, configPath string) (*runtime.Session, error) {
	options.Python = kernelspec.Python()
	session, err := runtime.Open(options)
	if err != nil {
		return nil, err
	}
	if err := session.Configure(configPath); err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return session, nil
}
