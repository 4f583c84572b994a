//go:build !shuffled

package installed

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
)

func openHome(folder string) (engine.Engine, error) { return duckdb.Open(folder) }
