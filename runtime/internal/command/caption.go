package command

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Caption is what a user writes above and beneath a paper's table.
type Caption struct {
	title   *syntax.Arg[syntax.Text]
	notes   *[][]string
	noNotes *bool
}

// notesForm reads one note without quotes, or any number in them.
var notesForm = syntax.Form[[]string]{Usage: "TEXT", Parse: func(p *syntax.Parser) []string {
	if !strings.HasPrefix(p.Remaining(), `"`) {
		return []string{p.Phrase().Text}
	}
	return syntax.List(func(p *syntax.Parser) string {
		if !strings.HasPrefix(p.Remaining(), `"`) {
			p.Expected("another note in quotes")
		}
		return p.Word("a note").Text
	})(p)
}}

// DeclareCaption declares title(), note() and nonotes.
func DeclareCaption(g *syntax.Grammar) Caption {
	return Caption{
		title:   syntax.Option(g, "title|caption", syntax.Phrase, "the table's caption"),
		notes:   syntax.RepeatedOption(g, "note|notes|addnote|addnotes", notesForm, "a note to add beneath the table, or several in quotes"),
		noNotes: g.Flag("nonotes", "leave out all notes but your own"),
	}
}

// On gives a table its caption and the user's notes.
func (c Caption) On(table *result.Table) *result.Table {
	if *c.noNotes {
		table.Notes = nil
	}
	table.Title, table.Notes = c.title.Value.Text, append(table.Notes, slices.Concat(*c.notes...)...)
	return table
}
