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
	// told counts the outcomes that have been reported.
	told int

	frame
	quiet bool
	// jump is on its way out to its loop or its program.
	jump command.Jump
	// caught takes the code of an error within capture, and is nil elsewhere.
	caught *int
	// turns are those of the loops around the statement, outermost first.
	turns []turn
	// inherited are the origins of the loops and the calls around the statement.
	inherited state.Origins

	// changes counts the commands that have changed the data, and usedData is true once any has read them.
	changes  int
	usedData bool
	// readResults is true once a statement has read startResults.
	startResults state.Results
	readResults  bool
}

func (x *execution) stopped() bool {
	return x.status.Exited || x.status.Interrupted || x.status.Failed && !x.keepGoing || x.jump != command.NoJump
}

func (x *execution) blocks(ctx context.Context, blocks []syntax.Block) {
	for _, block := range blocks {
		if x.stopped() {
			return
		}
		if block.Kind == syntax.Capture {
			x.capture(ctx, block)
		} else if block.Kind.IsPrefix() {
			x.quietly(block.Kind == syntax.Quietly, func() { x.blocks(ctx, block.Body) })
		} else if ran := x.statement(ctx, block); ran.outcome.Failure != nil {
			x.report(ran.outcome)
		} else {
			x.follow(ctx, block, ran)
		}
	}
}

func (x *execution) quietly(quiet bool, run func()) {
	before := x.quiet
	x.quiet = quiet
	run()
	x.quiet = before
}

func (x *execution) report(outcome result.Outcome) {
	if outcome.Failure != nil {
		outcome = x.catch(outcome)
	}
	if outcome.Failure != nil {
		x.status.Failed, x.failures = true, x.failures+1
		x.status.Interrupted = outcome.Failure.Type == string(lang.Interrupted)
		x.mistyped = outcome.Failure.Type == string(lang.SyntaxError)
	}
	// A program is one command to its user, so those of its own that show nothing are not told.
	if x.call != nil && outcome.Failure == nil && len(outcome.Blocks) == 0 {
		return
	}
	outcome.Blocks, x.told = withoutSecrets(outcome.Blocks), x.told+1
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
	quiet   bool
	origins state.Origins
}

// statement runs a command or a block's head, and commits its state if it succeeds.
func (x *execution) statement(ctx context.Context, block syntax.Block) performed {
	s := x.session
	defer s.sweep()
	statement, parsed, origins, err := x.parse(block.Head)
	if err == nil && (parsed.Command.Script == command.OpensBlock) != (block.Kind != syntax.Command) {
		err = lang.Errorf(lang.SyntaxError, "%s must start its line, as typed", parsed.Name())
	}
	x.readResults = x.readResults || s.state.Results() == x.startResults && notebook.ReadsResults(statement.Text, parsed)
	effect := command.Effect{State: s.state}
	if err == nil && (!x.rehearsal || parsed.Reach() != command.Looks || parsed.Command.Script != command.Ordinary) {
		site := command.Site{File: x.file, Text: historyText(block.Kind, statement), Origins: origins, Quiet: x.quiet, Rehearsal: x.rehearsal}
		site.Position = command.Position{Block: block, Within: x.call, InLoop: x.loops > 0}
		x.audience.begin(parsed.Name())
		effect, err = s.commands.Run(ctx, parsed, s.state, site)
	}
	if err != nil {
		return performed{outcome: result.Outcome{Command: parsed.Name(), Failure: x.failure(ctx, statement, pointingToMacro(err, statement, x.isScalar))}}
	}
	if !effect.State.SameData(s.state) {
		x.changes++
	}
	if s.state, x.usedData = effect.State, x.usedData || effect.UsedData; effect.View != nil {
		s.views = append(views{{effect.View, x.cell}}, s.views...)
		s.survey()
	}
	return performed{result.Outcome{Command: parsed.Name(), Blocks: effect.Blocks, OverflowRows: effect.OverflowRows}, effect.Flow, parsed.Quiet, effect.Origins}
}

// historyText gives a statement as history shows it. A condition that draws a random number is there as an empty if, which decides it once.
func historyText(kind syntax.BlockKind, statement lang.Statement) string {
	text := secrets.Hide(statement.OneLine())
	if kind == syntax.While {
		p := syntax.NewParser(text)
		p.AcceptQuietly()
		p.Next()
		text = "if " + p.Remaining()
	}
	if kind != syntax.Command {
		text += "\nend"
	}
	return text
}
