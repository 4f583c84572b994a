package runtime

import (
	"context"
	"time"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/assist"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// This file has what an editor asks while a cell is being typed. None of it changes the session.

// Completion is what could replace the bytes of a cell from Start to End.
type Completion struct {
	Start, End int
	Matches    []Match
}

// Match is one text to put there. Its Kind is a variable's type, or a word such as command, option or file.
type Match struct{ Text, Kind string }

// completionPatience stays well within the second after which JupyterLab stops waiting.
const completionPatience = 500 * time.Millisecond

// Complete offers what the command's grammar could take at the cursor, which counts bytes and must be within the code.
// To learn the names that the cell's earlier lines make, it tries those lines on a few rows, for half a second at most.
func (s *Session) Complete(code string, cursor int) Completion {
	ctx, cancel := context.WithTimeout(context.Background(), completionPatience)
	defer cancel()
	start, end, matches := assist.Complete(ctx, s.script, code, cursor)
	completion := Completion{start, end, make([]Match, len(matches))}
	for i, match := range matches {
		completion.Matches[i] = Match(match)
	}
	return completion
}

// Explain gives a page on the name at the cursor, or else on the function or the command around it, or "".
// For a variable it counts the missing values, unless ctx ends first.
func (s *Session) Explain(ctx context.Context, code string, cursor int) string {
	return assist.Explain(ctx, s.script, code, cursor)
}

// Evaluate gives an expression's value as display prints it.
func (s *Session) Evaluate(ctx context.Context, expression string) (string, *result.Failure) {
	return assist.Evaluate(ctx, s.script, expression)
}

// CheckBlocks gives the first mistake in the shape of a cell, or nil. It is Unfinished if the text
// stops within a block, a comment or a query, so that more lines must follow.
func CheckBlocks(text string) *lang.ScriptError {
	_, err := syntax.ParseScript(text)
	return err
}

// Words are those of the language, in lower case, for an editor to highlight.
type Words struct {
	// Commands has the first word of every spelling of every command.
	Commands []string
	// Prefixes are the commands that another command follows.
	Prefixes           []string
	Options, Functions []string
}

// Vocabulary gathers the words from the declarations of the commands and functions.
func Vocabulary() Words { return Words(assist.Vocabulary(commands.Catalog())) }
