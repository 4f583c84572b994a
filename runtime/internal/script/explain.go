package script

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// explain checks a text's syntax and, if that is sound, says what each of its statements is. It runs none.
func (x *execution) explain(ctx context.Context, text string) {
	x.keepGoing = false
	if blocks, wellFormed := x.read(ctx, text, x.session.state); wellFormed {
		x.explainBlocks(x.session.Catalog().In(x.session.state.WithProgramsIn(blocks)), blocks)
	}
}

func (x *execution) explainBlocks(catalog *command.Catalog, blocks []syntax.Block) {
	for _, block := range blocks {
		if !block.Kind.IsPrefix() {
			parsed, _ := catalog.ParseName(block.Head.Text)
			row := []result.Value{parsed.Name(), string(catalog.PurposeOf(parsed.Command)), nil}
			if parsed.Command != nil {
				row[2] = parsed.Command.Summary
			}
			table := &result.Table{Columns: []result.Column{{Name: "command", Key: true}, {Name: "effect"}, {Name: "summary"}}, Rows: [][]result.Value{row}, Notes: []string{"Parsed, and not run."}}
			x.report(result.Outcome{Command: parsed.Name(), Blocks: []result.Block{table}})
		}
		x.explainBlocks(catalog, block.Body)
		x.explainBlocks(catalog, block.Else)
	}
}
