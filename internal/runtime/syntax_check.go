package runtime

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

// read parses a cell or a script that will start from that state, checks its syntax, and reports the first mistake.
func (x *execution) read(ctx context.Context, text string, start State) (blocks []lang.Block, wellFormed bool) {
	blocks, malformed := lang.ParseScript(text)
	if malformed != nil {
		name := x.session.catalog.parseHead(lang.NewParser(malformed.Statement.Text)).name()
		x.report(result.Outcome{Command: name, Failure: x.failure(ctx, malformed.Statement, malformed)})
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
	state State
	// unsure is true once macros may have values that the check has not seen.
	unsure bool
	// mayBeSkipped is true in a block that might not run, where a macro may rightly be empty or undefined.
	mayBeSkipped bool
	// definitions counts the statements so far that may have defined a macro.
	definitions int
}

func (k *syntaxCheck) blocks(ctx context.Context, blocks []lang.Block) bool {
	for _, block := range blocks {
		if block.Kind == lang.Quietly {
			if !k.blocks(ctx, block.Body) {
				return false
			}
			continue
		}
		statement, parsed, asked, err := k.statement(ctx, block)
		if err != nil {
			k.report(result.Outcome{Command: parsed.name(), Failure: k.failure(ctx, statement, err)})
			return false
		}
		if block.Kind != lang.Command && !k.inside(ctx, block, asked) {
			return false
		}
	}
	return true
}

func (k *syntaxCheck) inside(ctx context.Context, block lang.Block, asked flow) bool {
	outer := *k
	k.mayBeSkipped = true
	if asked.values != nil {
		for first := range asked.values {
			k.state, k.mayBeSkipped = k.state.withEntry(slotKey{string(Macros), asked.macro}, &entry{value: first}), outer.mayBeSkipped
			break
		}
	}
	wellFormed := k.blocks(ctx, block.Body) && k.blocks(ctx, block.Else)
	k.state, k.mayBeSkipped, k.unsure = outer.state, outer.mayBeSkipped, k.unsure || k.definitions > outer.definitions
	return wellFormed
}

func (k *syntaxCheck) statement(ctx context.Context, block lang.Block) (_ lang.Statement, _ *invocation, asked flow, _ error) {
	typed, hasMacro := block.Head, false
	statement, parsed, err := k.session.prepare(typed, func(name string) (string, bool) {
		if hasMacro = true; k.unsure || k.mayBeSkipped {
			return "", false
		}
		return Macros.Peek(k.state, name)
	})
	if ctx.Err() != nil {
		return statement, parsed, asked, ctx.Err()
	}
	if hasMacro && (k.unsure || k.mayBeSkipped) {
		parsed, err = k.name(typed.Text)
		if parsed.command == nil || parsed.command.Script == DefinesMacro || parsed.command.Script == RunsScript {
			k.unsure, k.definitions = true, k.definitions+1
		}
		return typed, parsed, asked, err
	}
	for _, call := range parsed.calls {
		if err == nil {
			err = expr.CheckCall(call)
		}
	}
	if err != nil {
		return statement, parsed, asked, err
	}
	switch parsed.command.Script {
	case RunsScript:
		k.unsure = true
	case DefinesMacro:
		call := k.session.newCall(k.state, parsed, statement, k.file)
		err = call.perform(ctx)
		k.state, k.definitions = call.State, k.definitions+1
	case OpensBlock:
		// A loop over variables fails for want of data, and its values stay unknown.
		if call := k.session.newCall(k.state, parsed, statement, k.file); block.Kind != lang.If && call.perform(ctx) == nil {
			asked = call.flow
		}
	}
	return statement, parsed, asked, err
}

// name checks a command's name, unless a macro may be part of it.
func (k *syntaxCheck) name(text string) (*invocation, error) {
	beforeMacro, _, _ := strings.Cut(text, "$")
	p := lang.NewParser(beforeMacro)
	parsed := k.session.catalog.parseHead(p)
	if parsed.command == nil && parsed.word != "" && !strings.HasSuffix(strings.ToLower(beforeMacro), parsed.word) &&
		k.session.catalog.Subcommands(parsed.word) == nil {
		return parsed, p.Err()
	}
	return parsed, nil
}
