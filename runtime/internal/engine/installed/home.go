//go:build !shuffled

package installed

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/resident"
)

func openHome(folder string) (engine.Engine, error) { return resident.Open(folder) }
