package script

import (
	"context"
	"errors"
	"time"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/notebook"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Cell is runtime.Cell.
type Cell struct {
	Text, File, ID       string
	KeepGoing, OnlyParse bool
}

// Listener is runtime.Listener.
type Listener struct {
	Outcome  func(result.Outcome)
	Progress func(Progress)
}

// Progress is runtime.Progress.
type Progress struct {
	Command          string
	Elapsed          time.Duration
	Percent          float64
	Tasks, TasksDone int64
}

// Status is runtime.Status.
type Status struct{ Failed, Interrupted, Exited bool }

// Run checks a cell's syntax, and then runs its commands up to the first that fails. A cell with an
// ID runs from the state at its place in the notebook.
func (s *Session) Run(ctx context.Context, cell Cell, listener Listener) Status {
	x := &execution{session: s, audience: listen(listener, s.commands.Engines.Progress), keepGoing: cell.KeepGoing, cell: cell.ID, frame: frame{file: cell.File}}
	defer x.audience.leave()
	defer s.holding(s.state)()
	text := syntax.FromParameters(cell.Text)
	if cell.OnlyParse {
		x.explain(ctx, text)
		return x.status
	}
	s.views.closeThoseOf(cell.ID)
	run, err := s.notebook.Begin(notebook.Cell{ID: cell.ID, Text: cell.Text}, s.state, func(text string, from state.State) state.State {
		end, _ := s.Rehearse(ctx, text, from)
		return end
	})
	if refusal, refused := errors.AsType[*lang.Error](err); refused {
		x.report(result.Outcome{Failure: failureOf(refusal)})
	} else if run != nil {
		x.atItsPlace(ctx, text, run)
		s.notebook.Trim(s.state)
		s.survey()
	} else if blocks, wellFormed := x.read(ctx, text, s.state); wellFormed {
		x.blocks(ctx, blocks)
	}
	return x.status
}

// atItsPlace runs a cell from the state that the notebook has for it. If it went back and then proves mistyped, or is interrupted, nothing is lost.
func (x *execution) atItsPlace(ctx context.Context, text string, run *notebook.Run) {
	s, present := x.session, x.session.state
	blocks, wellFormed := x.read(ctx, text, run.Start)
	if !wellFormed {
		run.GiveUp()
		return
	}
	if run.OnlyLooksBack() {
		s.waiting = present.Relations()
		defer func() { s.waiting = nil }()
	}
	s.state, x.restores = run.Start, run.WentBack()
	x.say(run.Opening()...)
	// The state before the cell's first change will be kept, so what it reads must outlive the cell.
	start := len(s.held)
	s.held = append(s.held, s.state)
	for _, block := range blocks {
		if x.stopped() {
			break
		}
		before, failures := s.state, x.failures
		if x.startResults, x.readResults = before.Results(), false; !run.HasChanged() {
			s.held[start] = before
		}
		x.blocks(ctx, []syntax.Block{block})
		run.Note(notebook.Performed{Block: block, Before: before, After: s.state, ReadResults: x.readResults, Failed: x.failures > failures})
	}
	// Some syntax errors show only once a macro has its value.
	if x.restores && (x.status.Interrupted || x.mistyped) {
		x.say(run.Restored()...)
		run.GiveUp()
		s.state = present.WithLasting(s.state)
		return
	}
	x.say(run.Closing(x.usedData || x.status.Failed)...)
	s.state = run.Finish(s.state, x.status.Interrupted)
}

// Try runs one command and keeps none of its changes, as a client's inspection needs.
func (s *Session) Try(ctx context.Context, text string) result.Outcome {
	return s.TryFrom(ctx, text, s.state)
}

// TryFrom is Try on another state that the session keeps.
func (s *Session) TryFrom(ctx context.Context, text string, from state.State) (outcome result.Outcome) {
	heard := listen(Listener{Outcome: func(last result.Outcome) { outcome = last }}, nil)
	s.aside(ctx, &execution{session: s, audience: heard}, text, from)
	return outcome
}

// Rehearse gives the state that a text would leave, and whether nothing failed. It passes over what fails and what only
// looks, writes no file and downloads none. The tables of that state are gone, so only its names and its results may be read.
func (s *Session) Rehearse(ctx context.Context, text string, from state.State) (_ state.State, whole bool) {
	x := &execution{session: s, audience: listen(Listener{}, nil), keepGoing: true, rehearsal: true}
	end := s.aside(ctx, x, text, from)
	return end, x.failures == 0
}

// aside runs a text from a state, and leaves the present one as it is.
func (s *Session) aside(ctx context.Context, x *execution, text string, from state.State) state.State {
	present := s.state
	defer s.holding(present)()
	s.state, s.waiting = from, present.Relations()
	defer func() { s.state, s.waiting = present, nil }()
	if blocks, wellFormed := x.read(ctx, text, from); wellFormed {
		x.blocks(ctx, blocks)
	}
	return s.state
}

// Arrange is runtime.Session.Arrange.
func (s *Session) Arrange(cells []notebook.Cell) notebook.Outdated {
	if outdated := s.notebook.Arrange(cells, s.state); s.state.Settings.Rerun {
		return outdated
	}
	return notebook.Outdated{}
}

// StateBefore gives the state from which a cell of that text would run, as far as the notebook's order is known.
func (s *Session) StateBefore(text string) state.State { return s.notebook.StateBefore(text, s.state) }
