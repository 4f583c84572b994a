package command

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// Look hands a function the Call that a command would get in that state, and keeps nothing of what it changes.
func (e *Environment) Look(ctx context.Context, at state.State, look Run) error {
	unnamed := Command{Declare: func(*syntax.Grammar) Run { return look }}
	_, err := e.Run(ctx, unnamed.instantiate(), at, Site{})
	return err
}
