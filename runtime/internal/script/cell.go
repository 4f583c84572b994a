package script

import (
	"context"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Cell is runtime.Cell.
type Cell struct {
	Text, File, ID string
	KeepGoing      bool
}

// Listener is runtime.Listener.
type Listener struct {
	Outcome  func(result.Outcome)
	Progress func(Progress)
}

// Progress is runtime.Progress.
type Progress struct {
	Command string
	Elapsed time.Duration
	Percent float64
}

// Status is runtime.Status.
type Status struct{ Failed, Interrupted, Exited bool }

// cellChange is what one cell did to the state.
type cellChange struct {
	id string
	state.Change
}

// Run checks a cell's syntax, and then runs its commands up to the first that fails. If the cell
// is the latest to have changed the data, its earlier changes are taken back first.
func (s *Session) Run(ctx context.Context, cell Cell, listener Listener) Status {
	atStart, earlier := s.state, s.lastChange
	s.held = append(s.held, atStart)
	defer func() {
		s.held = s.held[:len(s.held)-1]
		s.sweep()
	}()
	run := &execution{session: s, listener: listener, keepGoing: cell.KeepGoing, file: cell.File}
	before, again := atStart, earlier != nil && cell.ID == earlier.id && atStart.Settings.Rerun
	if again {
		before = earlier.TakenFrom(atStart)
	}
	blocks, wellFormed := run.read(ctx, syntax.FromParameters(cell.Text), before)
	if !wellFormed {
		return run.status
	}
	if s.state = before; again {
		run.aside("Took back this cell's last run before running it again.")
	}
	run.blocks(ctx, blocks)
	switch changed := !s.state.SameData(before); {
	case again && (run.status.Interrupted || run.mistyped):
		// Some syntax errors show only once a macro has its value.
		s.state = state.Change{Before: atStart, After: s.state}.TakenFrom(s.state)
		run.aside("The data are again those of this cell's last run.")
	case changed && cell.ID != "":
		s.lastChange = &cellChange{cell.ID, state.Change{Before: before, After: s.state}}
	case changed || again:
		s.lastChange = nil
	}
	return run.status
}

func (x *execution) aside(text string) {
	x.report(result.Outcome{Blocks: []result.Block{result.Note{Text: text, Tone: result.Quiet}}})
}
