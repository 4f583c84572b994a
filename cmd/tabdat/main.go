// Command tabdat is the TabDat kernel for Jupyter, its installer, and a runner of scripts.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/tabdat/tabdat-jupyter/cmd/tabdat/internal/terminal"
)

const usage = `TabDat is a language for tables, in Jupyter and in scripts.

Usage:
  tabdat [OPTIONS] SCRIPT.td ...      run scripts
  tabdat [OPTIONS] -c COMMAND ...     run commands; -c help lists them
  tabdat verify PACKAGE.zip           run a replication package, and compare its results
  tabdat install [PLACE]              register the kernel with Jupyter
  tabdat uninstall [PLACE]            remove it
  tabdat kernel -f CONNECTION_FILE    serve a Jupyter client; takes --config too

Options:
  -c COMMAND       run a command; may be repeated, and mixed with scripts
  -f SCRIPT        run a script
  --json           print one line of JSON for each command
  --keep-going     go on after a command fails
  --config FILE    read settings from FILE, and not from ./.tabdat.toml or ~/.config/tabdat/config.toml
  --explain        check the syntax and say what each command is, and run none
  --list-commands  list the commands, with their syntax
  --list-command-effects
                   say of each whether it is read, write, control, plot or unknown
  --help-topic NAME
                   explain a command or a function
  --version        print the version
  -h, --help       print this text

Options of verify:
  --inputs PATH    a file or a folder with inputs that the package lacks; may be repeated
  --json           print the report as one line of JSON

Places:
  --user           for this user, in every Jupyter (the default)
  --sys-prefix     in the active Python environment
  --prefix DIR     in the environment at DIR
  --quarto         only Quarto's colours and filters, in ./_tabdat

The exit status is 0, or 1 when a command failed, or 2 for wrong usage.
That of verify is 1 when something differs, and 3 when the package cannot be checked.
`

// usageError is a mistake in the program's own arguments.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	switch err := dispatch(os.Args[1:]); {
	case err == nil:
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
	case errors.As(err, &usageError{}):
		fmt.Fprintf(os.Stderr, "tabdat: %v\nSee tabdat --help.\n", err)
		os.Exit(2)
	case errors.Is(err, terminal.ErrFailed):
		os.Exit(1)
	case errors.Is(err, errUnchecked):
		os.Exit(3)
	default:
		fmt.Fprintln(os.Stderr, "tabdat:", err)
		os.Exit(1)
	}
}

func dispatch(args []string) error {
	subcommands := map[string]func([]string) error{"install": install, "uninstall": uninstall, "kernel": serveKernel, "verify": verify}
	if len(args) > 0 && subcommands[args[0]] != nil {
		return subcommands[args[0]](args[1:])
	}
	return runScripts(args)
}

// parse reads flags wherever they stand, and hands each other argument to operand, if there is one.
func parse(flags *flag.FlagSet, args []string, operand func(string) error) error {
	flags.SetOutput(io.Discard)
	for {
		if err := flags.Parse(args); err != nil {
			return usageError{err}
		}
		if flags.NArg() == 0 {
			return nil
		}
		if operand == nil {
			return usageErrorf("unexpected argument %s", flags.Arg(0))
		}
		if err := operand(flags.Arg(0)); err != nil {
			return err
		}
		args = flags.Args()[1:]
	}
}
