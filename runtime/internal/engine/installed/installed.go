// Package installed is the one place that knows which engines there are.
package installed

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/polars"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/spark"
)

// Keywords lists the values of the option engine(), the home's first.
func Keywords() []string { return append([]string{"duckdb", "polars"}, Remotes()...) }

// Remotes lists those of the engines that are an engine.Remote.
func Remotes() []string { return []string{"spark"} }

// Open gives a session's engines, which keep their files in that folder. Python is the interpreter in which to look for Polars, or "".
func Open(folder, python string) (*engine.Set, error) {
	home, err := openHome(folder)
	if err != nil {
		return nil, err
	}
	return engine.NewSet(home, polars.New(python, folder), spark.New()), nil
}
