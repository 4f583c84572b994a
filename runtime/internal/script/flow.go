package script

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// MaxRunNesting bounds the scripts that run one another.
const MaxRunNesting = 32

type caller struct {
	file string
	line int
}

func (c caller) String() string {
	if c.file == "" {
		return fmt.Sprintf("line %d", c.line)
	}
	return fmt.Sprintf("%s:%d", c.file, c.line)
}

// follow reports a command that succeeded, and does what it asked of the script.
func (x *execution) follow(ctx context.Context, block syntax.Block, ran performed) {
	outcome := ran.outcome
	if block.Kind != syntax.Command && len(outcome.Blocks) > 0 {
		x.report(outcome)
	}
	x.quietly(ran.quiet, func() {
		switch flow := ran.flow; {
		case block.Kind == syntax.If && flow.Branch:
			x.blocks(ctx, block.Body)
		case block.Kind == syntax.If:
			x.blocks(ctx, block.Else)
		case block.Kind != syntax.Command:
			x.loop(ctx, block, outcome.Command, flow)
		case flow.Include != nil:
			x.include(ctx, block.Head, *flow.Include, outcome)
		default:
			x.report(outcome)
			x.status.Exited = flow.Exit
		}
	})
}

// turn is how far a loop has come.
type turn struct {
	macro, value string
	activity
}

func (x *execution) loop(ctx context.Context, block syntax.Block, name string, flow command.Flow) {
	s, outer, depth := x.session, x.session.state, len(x.turns)
	now := turn{macro: flow.Macro, activity: activity{name: name, began: time.Now(), turns: flow.Turns}}
	for value := range flow.Values {
		if x.stopped() {
			break
		}
		now.value = value
		if x.turns = append(x.turns[:depth], now); depth == 0 {
			x.audience.follow(now.activity)
		}
		if err := ctx.Err(); err != nil {
			x.report(result.Outcome{Failure: x.failure(ctx, block.Head, err)})
			break
		}
		s.state = state.Macros.Bind(s.state, flow.Macro, value)
		x.blocks(ctx, block.Body)
		now.done++
	}
	if x.turns = x.turns[:depth]; depth == 0 {
		x.audience.follow(activity{})
	}
	s.state = state.Macros.Unbind(s.state, flow.Macro, outer)
}

func (x *execution) include(ctx context.Context, statement lang.Statement, script command.Include, outcome result.Outcome) {
	callers := append(slices.Clone(x.callers), caller{x.file, statement.Line})
	var err error
	if slices.ContainsFunc(callers, func(outer caller) bool { return sameFile(outer.file, script.File) }) {
		err = lang.Errorf(lang.ExecutionError, "%s is already being run, so running it here would be a cycle", script.File)
	} else if len(callers) > MaxRunNesting {
		err = lang.Errorf(lang.LimitExceeded, "scripts may run one another at most %d deep", MaxRunNesting)
	}
	if err != nil {
		x.report(result.Outcome{Command: outcome.Command, Failure: x.failure(ctx, statement, err)})
		return
	}
	outerFile, outerCallers, failedBefore := x.file, x.callers, x.status.Failed
	x.file, x.callers, x.status.Failed = script.File, callers, false
	if blocks, wellFormed := x.read(ctx, script.Text, x.session.state); wellFormed {
		x.blocks(ctx, blocks)
	}
	if !x.status.Failed {
		x.report(outcome)
	}
	x.file, x.callers, x.status.Failed = outerFile, outerCallers, failedBefore || x.status.Failed
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
