package runtime

import (
	"context"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

// read parses a cell or a script and checks its syntax, and reports the first mistake.
func (x *execution) read(ctx context.Context, text string) (blocks []lang.Block, wellFormed bool) {
	blocks, malformed := lang.ParseScript(text)
	if malformed != nil {
		name := x.session.catalog.parseHead(lang.NewParser(malformed.Statement.Text)).name()
		x.report(result.Outcome{Command: name, Failure: x.failure(ctx, malformed.Statement, malformed)})
		return nil, false
	}
	check := syntaxCheck{execution: x, state: x.session.state}
	return blocks, x.keepGoing || check.blocks(ctx, blocks)
}

// syntaxCheck parses every statement before any is run. It follows let, so that it can expand
// macros; a statement whose macros depend on what runs has only its command's name checked.
type syntaxCheck struct {
	*execution
	state State
	// unsure is true once macros may have values that the check has not seen.
	unsure bool
}

func (k *syntaxCheck) blocks(ctx context.Context, blocks []lang.Block) bool {
	for _, block := range blocks {
		if block.Kind != lang.Quietly {
			if statement, parsed, err := k.statement(ctx, block.Head); err != nil {
				k.report(result.Outcome{Command: parsed.name(), Failure: k.failure(ctx, statement, err)})
				return false
			}
			k.unsure = k.unsure || block.Kind != lang.Command
		}
		if !k.blocks(ctx, block.Body) || !k.blocks(ctx, block.Else) {
			return false
		}
	}
	return true
}

func (k *syntaxCheck) statement(ctx context.Context, typed lang.Statement) (lang.Statement, *invocation, error) {
	if beforeMacro, _, hasMacro := strings.Cut(typed.Text, "$"); hasMacro && k.unsure {
		p := lang.NewParser(beforeMacro)
		parsed := k.session.catalog.parseHead(p)
		if parsed.command == nil && parsed.word != "" && !strings.HasSuffix(strings.ToLower(beforeMacro), parsed.word) &&
			k.session.catalog.Subcommands(parsed.word) == nil {
			return typed, parsed, p.Err()
		}
		return typed, parsed, nil
	}
	statement, parsed, err := k.session.prepare(typed, func(name string) (string, bool) { return Macros.Peek(k.state, name) })
	if err != nil {
		return statement, parsed, err
	}
	switch parsed.command.Script {
	case RunsScript:
		k.unsure = true
	case DefinesMacro:
		call := k.session.newCall(k.state, parsed, statement, k.file)
		err = call.perform(ctx)
		k.state = call.State
	}
	return statement, parsed, err
}
