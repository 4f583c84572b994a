// Package script runs statements: their blocks, macros and included scripts, and a cell's place
// in the notebook. A Session holds the present state, and replaces it after each command that succeeds.
package script

import (
	"context"
	"errors"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/installed"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/workspace"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Session runs cells one after another. It is not safe for concurrent use.
type Session struct {
	commands command.Environment

	state state.State
	// lastChange is the latest cell to have changed the data, if it can be run again.
	lastChange *cellChange
	// held are states that the running cell may yet go back to.
	held []state.State
}

// NewSession starts a session with no data. Python is the interpreter for the engines that need one, or "".
func NewSession(catalog *command.Catalog, host command.Host, python string) (*Session, error) {
	space, err := workspace.Create()
	if err != nil {
		return nil, err
	}
	engines, err := installed.Open(space.Folder(), python)
	if err != nil {
		return nil, errors.Join(err, space.Close())
	}
	s := &Session{state: state.State{Settings: state.DefaultSettings(host.Notebook)}}
	s.commands = command.Environment{Host: host, Catalog: catalog, Engines: engines, Workspace: space, Reachable: s.livePlans}
	return s, nil
}

// Close ends the engines and removes the session's private files.
func (s *Session) Close() error {
	s.commands.Engines.Close()
	return s.commands.Workspace.Close()
}

// Catalog gives the session's commands.
func (s *Session) Catalog() *command.Catalog { return s.commands.Catalog }

// State gives the present state, which may be kept and read from any goroutine.
func (s *Session) State() state.State { return s.state }

// Holdings counts the stored tables and the private files that the session keeps.
func (s *Session) Holdings() (tables, files int) {
	return s.commands.Engines.StoredCount(), s.commands.Workspace.PathCount()
}

// Try runs one command and keeps none of its changes, as a client's inspection needs.
func (s *Session) Try(ctx context.Context, text string) (outcome result.Outcome) {
	before, lastChange := s.state, s.lastChange
	s.held = append(s.held, before)
	defer func() {
		s.state, s.lastChange, s.held = before, lastChange, s.held[:len(s.held)-1]
		s.sweep()
	}()
	s.Run(ctx, Cell{Text: text}, Listener{Outcome: func(last result.Outcome) { outcome = last }})
	return outcome
}

func (s *Session) livePlans() []plan.Node {
	plans := s.state.Plans()
	for _, held := range s.held {
		plans = append(plans, held.Plans()...)
	}
	if s.lastChange != nil {
		plans = append(plans, s.lastChange.Before.Plans()...)
	}
	return plans
}

// sweep frees the computed columns, stored tables and private files that no state reaches.
// What cannot be freed now costs only room, and goes when the session ends.
func (s *Session) sweep() {
	s.commands.Engines.Retain(s.state.Relations())
	if tables, files := s.Holdings(); tables+files == 0 {
		return
	}
	tables, files := plan.Sources(s.livePlans()...)
	_ = s.commands.Engines.Sweep(tables)
	_ = s.commands.Workspace.Sweep(files)
}
