package script

import (
	"context"
	"time"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// execution is one cell being run.
type execution struct {
	session   *Session
	listener  Listener
	keepGoing bool
	status    Status
	// mistyped is true when the latest failure was a SyntaxError.
	mistyped bool
	// file is the script being run, and callers the run commands that led to it, outermost first.
	file    string
	callers []caller
	quiet   bool
}

func (x *execution) stopped() bool {
	return x.status.Exited || x.status.Interrupted || x.status.Failed && !x.keepGoing
}

func (x *execution) blocks(ctx context.Context, blocks []syntax.Block) {
	for _, block := range blocks {
		if x.stopped() {
			return
		}
		if block.Kind == syntax.Quietly {
			x.quietly(true, func() { x.blocks(ctx, block.Body) })
		} else if ran := x.statement(ctx, block); ran.outcome.Failure != nil {
			x.report(ran.outcome)
		} else {
			x.follow(ctx, block, ran)
		}
	}
}

func (x *execution) quietly(quiet bool, run func()) {
	before := x.quiet
	x.quiet = before || quiet
	run()
	x.quiet = before
}

func (x *execution) report(outcome result.Outcome) {
	if outcome.Failure != nil {
		x.status.Failed = true
		x.status.Interrupted = outcome.Failure.Type == string(lang.Interrupted)
		x.mistyped = outcome.Failure.Type == string(lang.SyntaxError)
	}
	if x.listener.Outcome != nil {
		x.listener.Outcome(outcome)
	}
}

// performed is a statement that has been run.
type performed struct {
	outcome result.Outcome
	flow    command.Flow
	// quiet is true when it had the prefix quietly, which then covers its block or its script.
	quiet bool
}

// statement runs a command or a block's head, and commits its state if it succeeds.
func (x *execution) statement(ctx context.Context, block syntax.Block) performed {
	s := x.session
	defer s.sweep()
	statement, parsed, err := s.Catalog().Parse(block.Head, func(name string) (string, bool) { return state.Macros.Peek(s.state, name) })
	if err == nil && (parsed.Command.Script == command.OpensBlock) != (block.Kind != syntax.Command) {
		err = lang.Errorf(lang.SyntaxError, "%s must start its line, as typed", parsed.Name())
	}
	var effect command.Effect
	if err == nil {
		site := command.Site{File: x.file, Text: statement.OneLine(), Quiet: x.quiet}
		if block.Kind != syntax.Command {
			// A condition that draws a random number is part of the history, as an empty block.
			site.Text += "\nend"
		}
		stopProgress := x.watch(parsed.Name())
		effect, err = s.commands.Run(ctx, parsed, s.state, site)
		stopProgress()
	}
	if err != nil {
		return performed{outcome: result.Outcome{Command: parsed.Name(), Failure: x.failure(ctx, statement, err)}}
	}
	s.state = effect.State
	return performed{result.Outcome{Command: parsed.Name(), Blocks: effect.Blocks, OverflowRows: effect.OverflowRows}, effect.Flow, parsed.Quiet}
}

// watch reports progress until it is stopped.
func (x *execution) watch(name string) (stop func()) {
	const patience, interval = time.Second, 250 * time.Millisecond
	if x.listener.Progress == nil {
		return func() {}
	}
	started, finished, stopped := time.Now(), make(chan struct{}), make(chan struct{})
	timer := time.AfterFunc(patience, func() {
		defer close(stopped)
		for {
			x.listener.Progress(Progress{name, time.Since(started), x.session.commands.Engines.Percent()})
			select {
			case <-finished:
				return
			case <-time.After(interval):
			}
		}
	})
	return func() {
		close(finished)
		if !timer.Stop() {
			<-stopped
		}
	}
}
