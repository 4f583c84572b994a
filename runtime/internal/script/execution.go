package script

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/notebook"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// execution is one cell being run.
type execution struct {
	session   *Session
	audience  *audience
	keepGoing bool
	// cell is the ID of the cell, or "".
	cell string
	// rehearsal passes over the commands that only look, and writes no file.
	rehearsal bool
	// restores is true when the cell's changes will be given up if it is interrupted.
	restores bool
	status   Status
	failures int
	// mistyped is true when the latest failure was a SyntaxError.
	mistyped bool
	// file is the script being run, and callers the run commands that led to it, outermost first.
	file    string
	callers []caller
	quiet   bool
	// turns are those of the loops around the statement, outermost first.
	turns []turn

	// changes counts the commands that have changed the data, and usedData is true once any has read them.
	changes  int
	usedData bool
	// readResults is true once a statement has read startResults.
	startResults state.Results
	readResults  bool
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
		x.status.Failed, x.failures = true, x.failures+1
		x.status.Interrupted = outcome.Failure.Type == string(lang.Interrupted)
		x.mistyped = outcome.Failure.Type == string(lang.SyntaxError)
	}
	outcome.Blocks = withoutSecrets(outcome.Blocks)
	x.audience.tell(outcome)
}

// say shows notes that belong to no command.
func (x *execution) say(notes ...result.Block) {
	if notes != nil {
		x.report(result.Outcome{Blocks: notes})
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
	x.readResults = x.readResults || s.state.Results() == x.startResults && notebook.ReadsResults(statement.Text)
	effect := command.Effect{State: s.state}
	if err == nil && (!x.rehearsal || parsed.Reach() != command.Looks || block.Kind != syntax.Command) {
		site := command.Site{File: x.file, Text: secrets.Hide(statement.OneLine()), Quiet: x.quiet, Rehearsal: x.rehearsal}
		if block.Kind != syntax.Command {
			// A condition that draws a random number is part of the history, as an empty block.
			site.Text += "\nend"
		}
		x.audience.begin(parsed.Name())
		effect, err = s.commands.Run(ctx, parsed, s.state, site)
	}
	if err != nil {
		return performed{outcome: result.Outcome{Command: parsed.Name(), Failure: x.failure(ctx, statement, err)}}
	}
	if !effect.State.SameData(s.state) {
		x.changes++
	}
	if s.state, x.usedData = effect.State, x.usedData || effect.UsedData; effect.View != nil {
		s.views = append(views{{effect.View, x.cell}}, s.views...)
		s.survey()
	}
	return performed{result.Outcome{Command: parsed.Name(), Blocks: effect.Blocks, OverflowRows: effect.OverflowRows}, effect.Flow, parsed.Quiet}
}
