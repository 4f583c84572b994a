//go:build shuffled

package installed

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/shuffled"
)

func openHome(folder string) (engine.Engine, error) { return shuffled.Open(folder) }
