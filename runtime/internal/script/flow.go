package script

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// follow reports a command that succeeded, and does what it asked of the script.
func (x *execution) follow(ctx context.Context, block syntax.Block, ran performed) {
	outcome := ran.outcome
	if block.Kind == syntax.Program || block.Kind != syntax.Command && len(outcome.Blocks) > 0 {
		x.report(outcome)
	}
	defer x.inheriting(ran)()
	x.quietly(x.quiet || ran.quiet, func() {
		switch flow := ran.flow; {
		case block.Kind == syntax.If && flow.Branch:
			x.blocks(ctx, block.Body)
		case block.Kind == syntax.If:
			x.blocks(ctx, block.Else)
		case block.Kind == syntax.While && flow.Branch:
			x.loopWhile(ctx, block, outcome.Command)
		case flow.Values != nil:
			x.loop(ctx, block, outcome.Command, flow)
		case flow.Include != nil:
			x.include(ctx, block.Head, *flow.Include, outcome)
		case flow.Call != nil:
			x.callProgram(ctx, block.Head, flow.Call, outcome)
		case block.Kind == syntax.Command:
			x.report(outcome)
			x.jump, x.status.Exited = flow.Jump, flow.Exit
		}
	})
}
