package main

import (
	"flag"

	"github.com/tabdat/tabdat-jupyter/internal/version"
	"github.com/tabdat/tabdat-jupyter/kernel"
	"github.com/tabdat/tabdat-jupyter/runtime"
)

func serveKernel(args []string) error {
	var flags flag.FlagSet
	connectionPath, configPath := flags.String("f", "", ""), flags.String("config", "", "")
	// jupyter run and jupyter console pass their own file arguments on to the kernel.
	if err := parse(&flags, args, func(string) error { return nil }); err != nil {
		return err
	}
	if *connectionPath == "" {
		return usageErrorf("kernel needs -f CONNECTION_FILE; Jupyter starts it once you have run tabdat install")
	}
	return kernel.Serve(*connectionPath, kernel.Options{Version: version.Number, Open: func() (*runtime.Session, error) {
		return openSession(runtime.Options{Notebook: true}, *configPath)
	}})
}
