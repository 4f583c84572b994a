package script

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// read parses a cell or a script that will start from that state, checks its syntax, and reports the first mistake.
func (x *execution) read(ctx context.Context, text string, start state.State) (blocks []syntax.Block, wellFormed bool) {
	blocks, malformed := syntax.ParseScript(text)
	if malformed != nil {
		parsed, _ := x.session.Catalog().ParseName(malformed.Statement.Text)
		x.report(result.Outcome{Command: parsed.Name(), Failure: x.failure(ctx, malformed.Statement, malformed)})
		return nil, false
	}
	// The data will change as the commands run, so the check must not rely on them.
	start.Data = nil
	check := syntaxCheck{execution: x, state: start}
	return blocks, x.keepGoing || check.blocks(ctx, blocks)
}

// syntaxCheck parses every statement before any is run. It follows let and the first turn of a
// loop, so that it can expand macros; a statement whose macros depend on what runs has only its
// command's name checked.
type syntaxCheck struct {
	*execution
	state state.State
	// unsure is true once macros may have values that the check has not seen.
	unsure bool
	// mayBeSkipped is true in a block that might not run, where a macro may rightly be empty or undefined.
	mayBeSkipped bool
	// definitions counts the statements so far that may have defined a macro.
	definitions int
}

func (k *syntaxCheck) blocks(ctx context.Context, blocks []syntax.Block) bool {
	for _, block := range blocks {
		if block.Kind == syntax.Quietly {
			if !k.blocks(ctx, block.Body) {
				return false
			}
			continue
		}
		statement, parsed, asked, err := k.statement(ctx, block)
		if err != nil {
			k.report(result.Outcome{Command: parsed.Name(), Failure: k.failure(ctx, statement, err)})
			return false
		}
		if block.Kind != syntax.Command && !k.inside(ctx, block, asked) {
			return false
		}
	}
	return true
}

func (k *syntaxCheck) inside(ctx context.Context, block syntax.Block, asked command.Flow) bool {
	outer := *k
	k.mayBeSkipped = true
	if asked.Values != nil {
		for first := range asked.Values {
			k.state, k.mayBeSkipped = state.Macros.Bind(k.state, asked.Macro, first), outer.mayBeSkipped
			break
		}
	}
	wellFormed := k.blocks(ctx, block.Body) && k.blocks(ctx, block.Else)
	k.state, k.mayBeSkipped, k.unsure = outer.state, outer.mayBeSkipped, k.unsure || k.definitions > outer.definitions
	return wellFormed
}

func (k *syntaxCheck) statement(ctx context.Context, block syntax.Block) (_ lang.Statement, _ *command.Invocation, asked command.Flow, _ error) {
	typed, hasMacro := block.Head, false
	statement, parsed, err := k.session.Catalog().Parse(typed, func(name string) (string, bool) {
		if hasMacro = true; k.unsure || k.mayBeSkipped {
			return "", false
		}
		return state.Macros.Peek(k.state, name)
	})
	if ctx.Err() != nil {
		return statement, parsed, asked, ctx.Err()
	}
	if hasMacro && (k.unsure || k.mayBeSkipped) {
		parsed, err = k.name(typed.Text)
		if parsed.Command == nil || parsed.Command.Script == command.DefinesMacro || parsed.Command.Script == command.RunsScript {
			k.unsure, k.definitions = true, k.definitions+1
		}
		return typed, parsed, asked, err
	}
	for _, call := range parsed.Calls {
		if err == nil {
			err = expr.CheckCall(call)
		}
	}
	if err != nil {
		return statement, parsed, asked, err
	}
	switch parsed.Command.Script {
	case command.RunsScript:
		k.unsure = true
	case command.DefinesMacro:
		var effect command.Effect
		effect, err = k.session.commands.Run(ctx, parsed, k.state, command.Site{File: k.file})
		k.state, k.definitions = effect.State, k.definitions+1
	case command.OpensBlock:
		// A loop over variables fails for want of data, and its values stay unknown.
		if block.Kind != syntax.If {
			effect, _ := k.session.commands.Run(ctx, parsed, k.state, command.Site{File: k.file})
			asked = effect.Flow
		}
	}
	return statement, parsed, asked, err
}

// name checks a command's name, unless a macro may be part of it.
func (k *syntaxCheck) name(text string) (*command.Invocation, error) {
	beforeMacro, _, _ := strings.Cut(text, "$")
	parsed, err := k.session.Catalog().ParseName(beforeMacro)
	if parsed.Command == nil && parsed.Name() != "" && !strings.HasSuffix(strings.ToLower(beforeMacro), parsed.Name()) &&
		k.session.Catalog().Subcommands(parsed.Name()) == nil {
		return parsed, err
	}
	return parsed, nil
}
