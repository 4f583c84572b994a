package runtime

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/formats/atomicfile"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/result"
)

type savingOption struct {
	path    lang.Text
	replace bool
}

var savingForm = lang.Form[savingOption]{Usage: "FILE", Offer: lang.OfferPaths, Parse: func(p *lang.Parser) savingOption {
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
	if !slices.Contains([]string{".html", ".tex", ".md", ".csv", ".xlsx"}, saving.extension()) {
		p.Failf(saving.path.Span, "a table is saved as .html, .tex, .md, .csv or .xlsx, and %s is none of these", saving.path.Text)
	}
	return saving
}}

func (s savingOption) extension() string { return strings.ToLower(filepath.Ext(s.path.Text)) }

// ExpandPath gives the absolute path that a user means, with ~ for the home folder.
func ExpandPath(typed string) (string, error) {
	if typed == "~" || strings.HasPrefix(typed, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", lang.Errorf(lang.FileError, "cannot resolve %s: %w", typed, err)
		}
		typed = filepath.Join(home, typed[1:])
	}
	path, err := filepath.Abs(typed)
	if err != nil {
		return "", lang.Errorf(lang.FileError, "cannot resolve %s: %w", typed, err)
	}
	return path, nil
}

// SaveBlocks writes tables or a chart to a file, in the format of its extension, replacing it in one step.
func (c *Call) SaveBlocks(ctx context.Context, typed string, blocks ...result.Block) error {
	path, err := ExpandPath(typed)
	if err == nil {
		err = c.Release(ctx, path)
	}
	if err != nil {
		return err
	}
	err = atomicfile.Replace(path, func(temporary string) error {
		file, err := os.Create(temporary)
		if err != nil {
			return err
		}
		return errors.Join(c.Host().Save(blocks, path, file), file.Close())
	})
	if err != nil {
		return lang.Errorf(lang.FileError, "cannot write %s: %w", typed, err)
	}
	return nil
}

// saveTables carries out the option saving().
func (c *Call) saveTables(ctx context.Context, saving savingOption) error {
	var tables []result.Block
	for _, block := range c.blocks {
		if table, isTable := block.(*result.Table); isTable {
			if table.Truncated {
				return lang.Errorf(lang.LimitExceeded, "saving() writes at most %s and %s", Plural(MaxSavedRows, "row"), Plural(MaxSavedColumns, "column")).
					At(saving.path.Span).Hintf("export writes data of any size")
			}
			tables = append(tables, table)
		}
	}
	if tables == nil {
		return lang.Errorf(lang.ExecutionError, "there is no table to save").At(saving.path.Span)
	}
	path, err := ExpandPath(saving.path.Text)
	if err != nil {
		return err
	}
	// A file that could be someone's data is not overwritten unasked, unless this session wrote it.
	_, ours := filesSaved.Peek(c.State, path)
	if _, err := os.Stat(path); err == nil && !ours && !saving.replace && (saving.extension() == ".csv" || saving.extension() == ".xlsx") {
		return lang.Errorf(lang.FileError, "%s already exists", saving.path.Text).At(saving.path.Span).
			Hintf("overwrite it with saving(%s, replace)", saving.path.Text)
	}
	filesSaved.Set(c, path, true)
	c.Asidef("Saved %s.", saving.path.Text)
	return c.SaveBlocks(ctx, saving.path.Text, tables...)
}

// output gives what the command shows: its blocks cut to the session's limits, or under quietly its warnings alone.
func (c *Call) output(quiet bool) []result.Block {
	var shown []result.Block
	for _, block := range c.blocks {
		if table, isTable := block.(*result.Table); isTable {
			block = cutRows(table, c.State.Settings.MaxRows)
		}
		shown = append(shown, block)
	}
	if quiet {
		shown = warningsOf(shown)
	}
	if c.overflow > 0 {
		shown = append(shown, result.Note{Text: fmt.Sprintf("overflow rows: %d (results beyond 38 digits are missing)", c.overflow), Tone: result.Warning})
	}
	return shown
}

func cutRows(table *result.Table, limit int64) *result.Table {
	if int64(len(table.Rows)) <= limit {
		return table
	}
	cut := *table
	cut.Rows, cut.Notes = table.Rows[:limit], slices.Clone(table.Notes)
	NoteCutRows(&cut, int64(len(table.Rows))-limit, "row")
	return &cut
}
