package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tabdat/tabdat-jupyter/internal/kernel"
	"github.com/tabdat/tabdat-jupyter/internal/kernelspec"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/commands"
)

func install(args []string) error {
	dataDir, prefix, err := place(args)
	if err != nil {
		return err
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	python := kernelspec.FindPolars(prefix)
	installation := kernelspec.Installation{Executable: executable, Python: python, Vocabulary: kernel.Vocabulary(commands.Catalog())}
	if err := kernelspec.Install(dataDir, installation); err != nil {
		return err
	}
	fmt.Println("Installed the kernel in", kernelspec.KernelDir(dataDir))
	if python == "" {
		fmt.Println("No Python with Polars was found. Only lazy engine=polars needs one.")
	}
	return nil
}

func uninstall(args []string) error {
	dataDir, _, err := place(args)
	if err != nil {
		return err
	}
	if err := kernelspec.Uninstall(dataDir); err != nil {
		return err
	}
	fmt.Println("Removed the kernel from", kernelspec.KernelDir(dataDir))
	return nil
}

// place gives the Jupyter data folder that the arguments name, and its environment if it has one.
func place(args []string) (dataDir, prefix string, err error) {
	var flags flag.FlagSet
	flags.Bool("user", false, "")
	sysPrefix := flags.Bool("sys-prefix", false, "")
	flags.Func("prefix", "", func(dir string) (err error) {
		if dir == "" {
			return usageErrorf("the folder's name is empty")
		}
		prefix, err = filepath.Abs(dir)
		return err
	})
	switch err = parse(&flags, args, nil); {
	case err != nil:
	case flags.NFlag() > 1:
		err = usageErrorf("give only one of --user, --sys-prefix and --prefix")
	case *sysPrefix:
		prefix, err = kernelspec.SysPrefix()
	case prefix == "":
		dataDir, err = kernelspec.UserDir()
		return dataDir, "", err
	}
	return kernelspec.PrefixDir(prefix), prefix, err
}
