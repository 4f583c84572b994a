package command

import (
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Output gathers what a command shows.
type Output struct {
	blocks []result.Block
	// overflow counts the rows whose exact result did not fit.
	overflow int64
	settings *state.Settings
	// saved is true when the command's tables also go to a file.
	saved bool
	// storing is nil unless they also become named tables.
	storing *storing
	// notebook is true when a browser must lay the tables out.
	notebook bool
	// quiet is true when only warnings will be shown.
	quiet bool
	view  *View
}

// Quiet reports whether only warnings will be shown, as under quietly and across. Work that serves only a note can then be skipped.
func (o *Output) Quiet() bool { return o.quiet }

// Show adds to the command's output. Tables are cut to the session's limits afterwards.
func (o *Output) Show(blocks ...result.Block) { o.blocks = append(o.blocks, blocks...) }

// Apart gives what some work shows, and leaves it out of the command's output.
func (o *Output) Apart(work func() error) ([]result.Block, error) {
	earlier := o.blocks
	o.blocks = nil
	err := work()
	shown := o.blocks
	o.blocks = earlier
	return shown, err
}

// Notef says what the command did.
func (o *Output) Notef(format string, args ...any) {
	o.Show(result.Note{Text: fmt.Sprintf(format, args...)})
}

// Asidef adds a quiet remark.
func (o *Output) Asidef(format string, args ...any) {
	o.Show(result.Note{Text: fmt.Sprintf(format, args...), Tone: result.Quiet})
}

// Warnf points out what the user may not have meant. It is shown even under quietly.
func (o *Output) Warnf(format string, args ...any) {
	o.Show(result.Note{Text: fmt.Sprintf(format, args...), Tone: result.Warning})
}

// Limits on a table that saving() writes, and on one that into() stores cell by cell.
const (
	MaxSavedRows    = 100_000
	MaxSavedColumns = 10_000
)

// RowLimit gives the number of rows worth fetching for a table: more when it is also being saved or stored.
func (o *Output) RowLimit() int64 { return o.rowLimitFor(1) }

// rowLimitFor is RowLimit for a table that is known to have so many columns.
func (o *Output) rowLimitFor(columns int) int64 {
	switch {
	case o.saved || o.Stores():
		return max(MaxSavedRows, o.settings.MaxRows)
	case o.notebook:
		// The row that is too many has the table cut for its size, which more max_rows would not mend.
		return min(o.settings.MaxRows, int64(tabular.MaxCells/max(1, columns)+1))
	}
	return o.settings.MaxRows
}

// ColumnLimit is RowLimit for columns.
func (o *Output) ColumnLimit() int {
	if o.saved || o.Stores() {
		return int(max(MaxSavedColumns, o.settings.MaxColumns))
	}
	return int(o.settings.MaxColumns)
}

// tables gives those that the command has shown, uncut.
func (o *Output) tables() (tables []*result.Table) {
	for _, block := range o.blocks {
		if table, isTable := block.(*result.Table); isTable {
			tables = append(tables, table)
		}
	}
	return tables
}

// shown gives what the command shows: its blocks cut to the session's limits, or under quietly its warnings alone.
func (o *Output) shown() []result.Block {
	var shown []result.Block
	for _, block := range o.blocks {
		if table, isTable := block.(*result.Table); isTable && o.notebook {
			block = tabular.CutToFit(tabular.Cut(table, o.settings.MaxRows))
		} else if isTable {
			block = tabular.Cut(table, o.settings.MaxRows)
		}
		shown = append(shown, block)
	}
	if o.quiet {
		shown = warningsOf(shown)
	}
	if o.overflow > 0 {
		shown = append(shown, result.Note{Text: fmt.Sprintf("overflow rows: %d (results beyond 38 digits are missing)", o.overflow), Tone: result.Warning})
	}
	return shown
}

func warningsOf(blocks []result.Block) []result.Block {
	return slices.DeleteFunc(slices.Clone(blocks), func(block result.Block) bool {
		note, isNote := block.(result.Note)
		return !isNote || note.Tone != result.Warning
	})
}
