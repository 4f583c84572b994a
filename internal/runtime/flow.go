package runtime

import (
	"context"
	"fmt"
	"iter"
	"os"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

// Limits on scripts that run one another, and on the number and the total size of the macros.
const (
	MaxRunNesting = 32
	MaxMacros     = 2000
	MaxMacroBytes = 64 << 20
)

// DefineMacro gives a macro its text.
func (c *Call) DefineMacro(name, text string) error {
	Macros.Set(c, name, text)
	count, bytes := 0, 0
	for key, entry := range c.State.entries {
		if key.family == string(Macros) {
			count, bytes = count+1, bytes+len(key.name)+len(entry.value.(string))
		}
	}
	if count > MaxMacros || bytes > MaxMacroBytes {
		return lang.Errorf(lang.LimitExceeded, "a session may have at most %s, of %d MiB in all", Plural(MaxMacros, "macro"), MaxMacroBytes>>20)
	}
	return nil
}

// UsedMacros reports whether a macro stood in the command as it was typed.
func (c *Call) UsedMacros() bool { return c.invocation.expanded }

// flow is what a command asks of the script around it, once it has succeeded.
type flow struct {
	branch  bool
	macro   string
	values  iter.Seq[string]
	include *Cell
	exit    bool
}

// Branch chooses the body of an if, or its else.
func (c *Call) Branch(taken bool) { c.flow.branch = taken }

// Repeat runs a block's body once for each value of a macro.
func (c *Call) Repeat(macro string, values iter.Seq[string]) {
	c.flow.macro, c.flow.values = macro, values
}

// Include runs a script next.
func (c *Call) Include(path, text string) { c.flow.include = &Cell{File: path, Text: text} }

// Exit ends the cell or the program.
func (c *Call) Exit() { c.flow.exit = true }

// File gives the path of the script that holds the command, or "".
func (c *Call) File() string { return c.file }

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
func (x *execution) follow(ctx context.Context, block lang.Block, call *Call, outcome result.Outcome) {
	if block.Kind != lang.Command && len(outcome.Blocks) > 0 {
		x.report(outcome)
	}
	x.quietly(call.invocation.quiet, func() {
		switch flow := call.flow; {
		case block.Kind == lang.If && flow.branch:
			x.blocks(ctx, block.Body)
		case block.Kind == lang.If:
			x.blocks(ctx, block.Else)
		case block.Kind != lang.Command:
			x.loop(ctx, block, flow)
		case flow.include != nil:
			x.include(ctx, block.Head, *flow.include, outcome)
		default:
			x.report(outcome)
			x.status.Exited = flow.exit
		}
	})
}

func (x *execution) loop(ctx context.Context, block lang.Block, flow flow) {
	s, key := x.session, slotKey{string(Macros), flow.macro}
	outer := s.state.entries[key]
	for value := range flow.values {
		if x.stopped() {
			break
		}
		if err := ctx.Err(); err != nil {
			x.report(result.Outcome{Failure: x.failure(ctx, block.Head, err)})
			break
		}
		s.state = s.state.withEntry(key, &entry{value: value})
		x.blocks(ctx, block.Body)
	}
	s.state = s.state.withEntry(key, outer)
}

func (x *execution) include(ctx context.Context, statement lang.Statement, script Cell, outcome result.Outcome) {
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
