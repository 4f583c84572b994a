// Package formats holds what the readers and writers of data files share. Each format has a subpackage.
//
// A reader never rounds a value or drops a row to fit a guess, and notes what it assumed. A writer
// refuses a value or a name that its format cannot hold, and notes what will read back differently.
package formats

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// MaxColumns is the width of the widest file that is read. Stata's own limit is the same.
const MaxColumns = 120_000

// Table is data on the way from a file or to one.
type Table struct {
	// Schema may be a guess until Rows has run to its end; see Use.
	Schema expr.Schema
	// Rows may be called again. A batch, with the bytes of its texts, is valid only until yield returns.
	Rows plan.Rows
	// Notes is complete once the rows have been read or written.
	Notes []result.Note
	// Pandas is what pandas recorded about the table, in a Parquet or Feather file.
	Pandas string
	// Declarations is the value under DeclarationsKey, in a Parquet or Feather file.
	Declarations string
}

// ErrRevised ends Rows when the whole file shows that the rows so far were misread. The Table has then been put right.
var ErrRevised = errors.New("the table's columns were revised")

// Use gives the table to use, and gives it once more if it was revised. A use that fails must leave nothing behind.
func (t *Table) Use(use func(*Table) error) error {
	err := use(t)
	if errors.Is(err, ErrRevised) {
		return use(t)
	}
	return err
}

// Note records something that was assumed or skipped.
func (t *Table) Note(format string, args ...any) { t.add(result.Quiet, format, args) }

// Warn records something that the user may have to act on.
func (t *Table) Warn(format string, args ...any) { t.add(result.Warning, format, args) }

func (t *Table) add(tone result.Tone, format string, args []any) {
	if note := (result.Note{Text: fmt.Sprintf(format, args...), Tone: tone}); !slices.Contains(t.Notes, note) {
		t.Notes = append(t.Notes, note)
	}
}

// Error is a fault in a file, or a value that a format cannot hold.
type Error struct {
	Message, Hint string
	// Limit is set when the file may be sound but is past a stated limit.
	Limit bool
}

func (e *Error) Error() string { return e.Message }

// Errorf gives an Error without a hint.
func Errorf(format string, args ...any) *Error { return &Error{Message: fmt.Sprintf(format, args...)} }

// WithHint adds the remedy.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// PastLimit marks the error as one of size.
func (e *Error) PastLimit() *Error {
	e.Limit = true
	return e
}

// CheckWidth refuses more than MaxColumns.
func CheckWidth(columns int) error {
	if columns > MaxColumns {
		return Errorf("it has more than %d columns", MaxColumns).PastLimit()
	}
	return nil
}

// CannotHold refuses the value in a row, counted from 0, and says why.
func CannotHold(column string, row int64, value, reason string) error {
	return Errorf("%s is %s in row %d, and %s", column, Excerpt(value), row+1, reason).
		WithHint("change or drop %s, or save as .parquet, which holds every value", column)
}

// Excerpt quotes the start of a text from a file.
func Excerpt(text string) string {
	const most = 60
	if utf8.RuneCountInString(text) > most {
		text = fmt.Sprintf("%.*s…", most, text)
	}
	return strings.ReplaceAll(strconv.Quote(text), `\"`, `"`)
}

// List joins the first few names and counts the others.
func List(names []string) string {
	const most = 6
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Count gives "1 row" or "2 rows".
func Count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// SettleNames gives each column a name of its own: v3 for a third column without one, x_2 for a second x.
func (t *Table) SettleNames() {
	given := make(map[string]bool, len(t.Schema))
	for _, column := range t.Schema {
		given[column.Name] = true
	}
	uses := make(map[string]int, len(t.Schema))
	var changed []string
	for i := range t.Schema {
		old := t.Schema[i].Name
		if uses[old]++; old != "" && uses[old] == 1 {
			continue
		}
		stem, n := old, uses[old]
		if old == "" {
			stem, n = "v"+strconv.Itoa(i+1), 2
		}
		name := stem
		for ; given[name]; n++ {
			name = stem + "_" + strconv.Itoa(n)
		}
		given[name], t.Schema[i].Name = true, name
		changed = append(changed, name)
	}
	if len(changed) > 0 {
		t.Note("Columns with no name, or a repeated one, are called %s.", List(changed))
	}
}

// NoteLostLabels is for writers of formats that have no place for labels.
func (t *Table) NoteLostLabels() {
	if slices.ContainsFunc(t.Schema, func(c expr.Column) bool { return c.Label != "" || c.Values != nil }) {
		t.Note("This format has no labels, so codes were written. Parquet, Feather and .dta files keep labels; decode turns them into text.")
	}
}

// NoteWrittenAsText names the columns, other than text, for which a format has no type.
func (t *Table) NoteWrittenAsText(asText func(expr.Type) bool) {
	var names []string
	for _, column := range t.Schema {
		if column.Type != expr.Varchar && asText(column.Type) {
			names = append(names, fmt.Sprintf("%s (%s)", column.Name, column.Type))
		}
	}
	if len(names) > 0 {
		t.Warn("Written as text, since this format has no such type: %s.", List(names))
	}
}
