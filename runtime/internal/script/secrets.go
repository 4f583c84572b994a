package script

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// withoutSecrets gives the blocks with no password or signature in their prose. Tables hold the user's data, and stay as they are.
func withoutSecrets(blocks []result.Block) []result.Block {
	blocks = slices.Clone(blocks)
	for i, block := range blocks {
		switch shown := block.(type) {
		case result.Note:
			blocks[i] = result.Note{Text: secrets.Hide(shown.Text), Tone: shown.Tone}
		case result.Listing:
			blocks[i] = result.Listing{Text: secrets.Hide(shown.Text)}
		}
	}
	return blocks
}

// hideIn gives a statement without its secrets, and the mistake as it lies in that text.
func hideIn(statement lang.Statement, mistake *lang.Error) (lang.Statement, *lang.Error) {
	places, span := secrets.In(statement.Text), mistake.Span
	if places.Cut(span.Start, span.End) {
		// The message would quote a piece of the secret, as an unknown option or macro.
		mistake = lang.Errorf(mistake.Kind, "the command cannot be read at the address's password or signature").
			Hintf("put the address in double quotes, and write a quote in it as %%22 and a $ that starts no macro as %%24")
	}
	statement.Text = places.Hide(statement.Text)
	return statement, mistake.At(lang.Span{Start: places.Moved(span.Start), End: places.Moved(span.End)})
}
