package runtime

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/runtime/duckdb"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/workspace"
)

// Call is one run of one command.
type Call struct {
	// State is the command's own copy. The session takes it if the command succeeds.
	State State

	session    *Session
	invocation *invocation
	step       *step
	// file is the script that holds the command, or "".
	file     string
	blocks   []result.Block
	overflow int64
	usedData bool
	// rewound is set by undo, whose change of the data is no new step.
	rewound bool
	// fellBack is set once DuckDB has run a query that Polars could not.
	fellBack bool
	flow     flow
}

// Name gives the command's declared name.
func (c *Call) Name() string { return c.invocation.command.Name }

// Implied reports whether the statement was "name = value".
func (c *Call) Implied() bool { return c.invocation.implied }

// Host gives what the program around the session provides.
func (c *Call) Host() Host { return c.session.host }

// Catalog gives the session's commands.
func (c *Call) Catalog() *Catalog { return c.session.catalog }

// DuckDB gives the engine that holds stored tables. It is for reading and writing files and for
// the sql command; other commands compose plans.
func (c *Call) DuckDB() *duckdb.Engine { return c.session.duckdb }

// Workspace gives the session's private folder.
func (c *Call) Workspace() *workspace.Workspace { return c.session.workspace }

// Show adds to the command's output. Tables are cut to the session's limits afterwards.
func (c *Call) Show(blocks ...result.Block) { c.blocks = append(c.blocks, blocks...) }

// Notef says what the command did.
func (c *Call) Notef(format string, args ...any) {
	c.Show(result.Note{Text: fmt.Sprintf(format, args...)})
}

// Asidef adds a quiet remark.
func (c *Call) Asidef(format string, args ...any) {
	c.Show(result.Note{Text: fmt.Sprintf(format, args...), Tone: result.Quiet})
}

// Warnf points out what the user may not have meant. It is shown even under quietly.
func (c *Call) Warnf(format string, args ...any) {
	c.Show(result.Note{Text: fmt.Sprintf(format, args...), Tone: result.Warning})
}

// RunNested runs another statement as part of this command, under this command's by prefix
// unless it has its own. Of its output only warnings are kept.
func (c *Call) RunNested(ctx context.Context, text string) error {
	nested, err := c.session.catalog.parseNested(text, c.invocation)
	if err != nil {
		return err
	}
	outer, shown := c.invocation, len(c.blocks)
	c.invocation = nested
	err = cmp.Or(ctx.Err(), nested.run(ctx, c))
	c.invocation, c.blocks = outer, append(c.blocks[:shown], warningsOf(c.blocks[shown:])...)
	return err
}

func warningsOf(blocks []result.Block) []result.Block {
	return slices.DeleteFunc(slices.Clone(blocks), func(block result.Block) bool {
		note, isNote := block.(result.Note)
		return !isNote || note.Tone != result.Warning
	})
}
