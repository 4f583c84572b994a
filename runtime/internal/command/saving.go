package command

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

type savingOption struct {
	path    syntax.Text
	replace bool
}

var savingForm = syntax.Form[savingOption]{Usage: "FILE", Offer: syntax.OfferPaths, Parse: func(p *syntax.Parser) savingOption {
	const replaceSuffix = "replace"
	var saving savingOption
	if p.Ahead().Word("a file's name").Quoted {
		saving.path = p.Word("a file's name")
		saving.replace = p.Accept(",")
		if saving.replace {
			p.Expect(replaceSuffix)
		}
	} else {
		saving.path = p.Rest()
		if before, after, found := strings.Cut(saving.path.Text, ","); found && strings.EqualFold(strings.TrimSpace(after), replaceSuffix) {
			saving.path.Text, saving.replace = strings.TrimSpace(before), true
		}
	}
	if !slices.Contains([]string{".html", ".tex", ".md", ".docx", ".csv", ".xlsx"}, saving.extension()) {
		p.Failf(saving.path.Span, "a table is saved as .html, .tex, .md, .docx, .csv or .xlsx, and %s is none of these", saving.path.Text)
	}
	return saving
}}

func (s savingOption) extension() string { return strings.ToLower(filepath.Ext(s.path.Text)) }

// saveTables carries out the option saving().
func (c *Call) saveTables(ctx context.Context, saving savingOption) error {
	var tables []result.Block
	for _, table := range c.Out.tables() {
		if table.Truncated {
			return lang.Errorf(lang.LimitExceeded, "saving() writes at most %s and %s", wording.Plural(MaxSavedRows, "row"), wording.Plural(MaxSavedColumns, "column")).
				At(saving.path.Span).Hintf("export writes data of any size")
		}
		tables = append(tables, table)
	}
	if tables == nil {
		return lang.Errorf(lang.ExecutionError, "there is no table to save").At(saving.path.Span)
	}
	path, err := c.Files.Path(saving.path.Text)
	if err != nil {
		return err
	}
	// A file that could be someone's data or manuscript is not overwritten unasked, unless this session wrote it.
	_, ours := state.FilesSaved.Peek(c.State, path)
	if _, err := os.Stat(path); err == nil && !ours && !saving.replace && slices.Contains([]string{".docx", ".csv", ".xlsx"}, saving.extension()) {
		return lang.Errorf(lang.FileError, "%s already exists", saving.path.Text).At(saving.path.Span).
			Hintf("overwrite it with saving(%s, replace)", saving.path.Text)
	}
	state.FilesSaved.Set(c.State, path, true)
	c.Out.Asidef("Saved %s.", saving.path.Text)
	return c.Files.SaveBlocks(ctx, saving.path.Text, tables...)
}
