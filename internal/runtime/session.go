package runtime

import (
	"context"
	"errors"
	"io"

	"github.com/tabdat/tabdat-jupyter/internal/runtime/duckdb"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/polars"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/workspace"
)

// Host is what the program around a session provides.
type Host struct {
	// Notebook is true under Jupyter, where charts are shown in place.
	Notebook bool
	// Save writes blocks in the format that the path's extension names.
	Save func(blocks []result.Block, path string, w io.Writer) error
	// Open shows a file in the system's viewer. It is nil where nobody is watching.
	Open func(path string) error
	// Python gives the interpreter in which to look for Polars.
	Python func() string
}

// Session runs cells one after another. It is not safe for concurrent use.
type Session struct {
	host      Host
	catalog   *Catalog
	workspace *workspace.Workspace
	duckdb    *duckdb.Engine
	polars    *polars.Engine

	state     State
	stepCount int64
	// lastChange is the latest cell to have changed the data, if it can be run again.
	lastChange *cellChange
	// held are states that the running cell may yet go back to.
	held  []State
	known knownTotals
}

// NewSession starts a session with no data.
func NewSession(catalog *Catalog, host Host) (*Session, error) {
	space, err := workspace.Create()
	if err != nil {
		return nil, err
	}
	engine, err := duckdb.Open(space.Folder())
	if err != nil {
		return nil, errors.Join(err, space.Close())
	}
	return &Session{
		host: host, catalog: catalog, workspace: space, duckdb: engine, polars: polars.New(host.Python, space.Folder()),
		state: State{Settings: defaultSettings(host.Notebook)},
	}, nil
}

// Close ends the engines and removes the session's private files.
func (s *Session) Close() error {
	s.polars.Close()
	s.duckdb.Close()
	return s.workspace.Close()
}

// State gives the present state, which may be kept and read from any goroutine.
func (s *Session) State() State { return s.state }

// Catalog gives the session's commands.
func (s *Session) Catalog() *Catalog { return s.catalog }

// Holdings counts the stored tables and the private files that the session keeps.
func (s *Session) Holdings() (tables, files int) {
	return s.duckdb.StoredCount(), s.workspace.PathCount()
}

// Polars gives the Polars engine, whose worker starts when it is first needed.
func (c *Call) Polars() *polars.Engine { return c.session.polars }

// Try runs one command and keeps none of its changes, as a client's inspection needs.
func (s *Session) Try(ctx context.Context, command string) (outcome result.Outcome) {
	state, lastChange := s.state, s.lastChange
	s.held = append(s.held, state)
	defer func() {
		s.state, s.lastChange, s.held = state, lastChange, s.held[:len(s.held)-1]
		s.sweep()
	}()
	s.Run(ctx, Cell{Text: command}, Listener{Outcome: func(last result.Outcome) { outcome = last }})
	return outcome
}

func (s *Session) livePlans() []plan.Node {
	plans := s.state.Plans()
	for _, state := range s.held {
		plans = append(plans, state.Plans()...)
	}
	if s.lastChange != nil {
		plans = append(plans, s.lastChange.before.Plans()...)
	}
	return plans
}

// sweep frees the stored tables and private files that no state reaches.
// What cannot be freed now costs only room, and goes when the session ends.
func (s *Session) sweep() {
	if tables, files := s.Holdings(); tables+files == 0 {
		return
	}
	tables, files := plan.Sources(s.livePlans()...)
	_ = s.duckdb.Sweep(tables)
	_ = s.workspace.Sweep(files)
}
