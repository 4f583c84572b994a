package main

import (
	"flag"

	"github.com/tabdat/tabdat-jupyter/internal/kernel"
	"github.com/tabdat/tabdat-jupyter/internal/kernel/jupyter"
	"github.com/tabdat/tabdat-jupyter/internal/runtime"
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
	connection, err := jupyter.ReadConnection(*connectionPath)
	if err != nil {
		return err
	}
	server, err := jupyter.Listen(connection)
	if err != nil {
		return err
	}
	interpreter := kernel.Start(version, func() (*runtime.Session, error) {
		return openSession(runtime.Host{Notebook: true}, *configPath)
	})
	server.ServeProcess(interpreter)
	return interpreter.Close()
}
