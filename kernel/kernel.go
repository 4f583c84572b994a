// Package kernel serves a runtime.Session to Jupyter's clients. It runs their cells, shows tables as
// HTML and charts as pictures, and answers completion and inspection. Package kernelspec tells Jupyter how to start it.
package kernel

import (
	"github.com/tabdat/tabdat-jupyter/kernel/internal/interpreter"
	"github.com/tabdat/tabdat-jupyter/kernel/internal/jupyter"
	"github.com/tabdat/tabdat-jupyter/runtime"
)

// Options describe a kernel.
type Options struct {
	// Version is the one that clients show.
	Version string
	// Open, if set, gives the session. It runs while the client connects. If it fails, each
	// cell shows why and tries again, so that mending the cause needs no restart.
	Open func() (*runtime.Session, error)
}

// Serve listens where Jupyter's connection file says, until a client shuts the kernel down. It is
// for a program that does nothing else, since it takes over the signals and stops when the program that started it ends.
func Serve(connectionFile string, options Options) error {
	connection, err := jupyter.ReadConnection(connectionFile)
	if err != nil {
		return err
	}
	server, err := jupyter.Listen(connection)
	if err != nil {
		return err
	}
	if options.Open == nil {
		options.Open = func() (*runtime.Session, error) { return runtime.Open(runtime.Options{Notebook: true}) }
	}
	kernel := interpreter.Start(options.Version, options.Open)
	server.ServeProcess(kernel)
	return kernel.Close()
}
