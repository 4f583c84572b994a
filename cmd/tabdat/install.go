package main

import (
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/exports"
	"github.com/tabdat/tabdat-jupyter/kernelspec"
)

func forQuarto(args []string) bool { return slices.Equal(args, []string{"--quarto"}) }

func install(args []string) error {
	if forQuarto(args) {
		if err := exports.AddToQuarto(); err != nil {
			return err
		}
		fmt.Printf("Wrote %s. Add this line to a document's header:\nmetadata-files: [%[1]s/quarto.yml]\n", exports.QuartoFolder)
		return nil
	}
	place, err := placeIn(args)
	if err != nil {
		return err
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	python, err := kernelspec.Install(place, executable)
	if err != nil {
		return err
	}
	fmt.Println("Installed the kernel in", place.Folder())
	fmt.Println("A line in jupyter_config.py colours its exports; tabdat uninstall removes both.")
	if python == "" {
		fmt.Println("No Python with Polars was found. Only lazy engine=polars needs one.")
	}
	return nil
}

func uninstall(args []string) error {
	if forQuarto(args) {
		if err := exports.RemoveFromQuarto(); err != nil {
			return err
		}
		fmt.Println("Removed", exports.QuartoFolder)
		return nil
	}
	place, err := placeIn(args)
	if err != nil {
		return err
	}
	if err := kernelspec.Uninstall(place); err != nil {
		return err
	}
	fmt.Println("Removed the kernel from", place.Folder())
	return nil
}

// placeIn gives the place that the arguments name.
func placeIn(args []string) (kernelspec.Place, error) {
	var flags flag.FlagSet
	var prefix string
	flags.Bool("user", false, "")
	quarto := flags.Bool("quarto", false, "")
	sysPrefix := flags.Bool("sys-prefix", false, "")
	flags.Func("prefix", "", func(folder string) error {
		if prefix = folder; folder == "" {
			return usageErrorf("the folder's name is empty")
		}
		return nil
	})
	switch err := parse(&flags, args, nil); {
	case err != nil:
		return kernelspec.Place{}, err
	case *quarto:
		return kernelspec.Place{}, usageErrorf("give --quarto alone")
	case flags.NFlag() > 1:
		return kernelspec.Place{}, usageErrorf("give only one of --user, --sys-prefix and --prefix")
	case *sysPrefix:
		return kernelspec.InActiveEnvironment()
	case prefix != "":
		return kernelspec.InPrefix(prefix)
	}
	return kernelspec.ForUser()
}
