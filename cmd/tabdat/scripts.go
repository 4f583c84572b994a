package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/tabdat/tabdat-jupyter/cmd/tabdat/internal/terminal"
	"github.com/tabdat/tabdat-jupyter/internal/lexical"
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
	addCommand := func(text string) error {
		cells = append(cells, runtime.Cell{Text: text})
		return nil
	}
	flags.Func("c", "", addCommand)
	questions := 0
	ask := func(topic string) error {
		if strings.TrimSpace(topic) == "" || strings.ContainsAny(topic, "\r\n") {
			return errors.New("expected the name of a command or a function")
		}
		questions++
		return addCommand("help " + lexical.Quote(topic))
	}
	flags.BoolFunc("list-commands", "", func(string) error { return ask("commands") })
	flags.BoolFunc("list-command-effects", "", func(string) error { return ask("effects") })
	flags.Func("help-topic", "", ask)
	explain := flags.Bool("explain", false, "")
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
	if questions == len(cells) {
		// Settings could only cut the answer short.
		*configPath = cmp.Or(*configPath, os.DevNull)
	}
	for i := range cells {
		cells[i].OnlyParse = *explain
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
