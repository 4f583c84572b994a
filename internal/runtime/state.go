package runtime

import (
	"cmp"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/plan"
)

// State is all that a session knows. It is a value: nothing that it reaches is ever altered.
type State struct {
	// Data is the active dataset, or nil.
	Data *Dataset
	// Past holds the datasets that undo goes back to, oldest first.
	Past []*Dataset
	// LastOperation names the last command that read or changed the data and succeeded.
	LastOperation string
	Settings      Settings
	entries       map[slotKey]*entry
}

// Mode is how the active data are computed.
type Mode int

// The execution modes.
const (
	Eager Mode = iota
	DuckDBLazy
	PolarsLazy
)

// The reasons for which lazy data became eager.
const (
	EagerOperation = "eager operation"
	PolarsFallback = "polars fallback"
)

// Dataset is the active data. Its Rows are always known in eager mode.
type Dataset struct {
	plan.Relation
	Mode Mode
	// Source is the file or the query that the data came from, and Table the named table, if any.
	Source, Table string
	// Reason says why lazy data became eager, and is empty if they did not.
	Reason string
	// Panel, when set, names the id and the time that lag and lead go by.
	Panel *Panel
	// step is the command that made these data. It tells versions apart: a change of mode keeps it.
	step *step
}

// Panel identifies rows by an id and a time, which is a whole number or a date.
type Panel struct{ ID, Time expr.Field }

// PanelColumns gives the panel's id and time, if the data have a panel.
func (d *Dataset) PanelColumns() (id, time expr.Column, declared bool) {
	if d.Panel == nil {
		return id, time, false
	}
	fields := d.Columns.Fields()
	idAt, timeAt := slices.Index(fields, d.Panel.ID), slices.Index(fields, d.Panel.Time)
	if idAt < 0 || timeAt < 0 {
		return id, time, false
	}
	return d.Columns[idAt], d.Columns[timeAt], true
}

// Holder is a value in a Slot that keeps stored tables or private files alive.
type Holder interface{ Plans() []plan.Node }

// Plans gives the dataset's plan.
func (d *Dataset) Plans() []plan.Node {
	if d == nil {
		return nil
	}
	return []plan.Node{d.Node}
}

// Plans lists all the plans that the state reaches.
func (s State) Plans() []plan.Node {
	plans := s.Data.Plans()
	for _, past := range s.Past {
		plans = append(plans, past.Plans()...)
	}
	for _, entry := range s.entries {
		if holder, holds := entry.value.(Holder); holds {
			plans = append(plans, holder.Plans()...)
		}
	}
	return plans
}

func (s State) version() *step {
	if s.Data == nil {
		return nil
	}
	return s.Data.step
}

// Limits on what undo can take back. The latest change is kept whatever its size.
const (
	MaxUndoSteps = 50
	MaxUndoBytes = 2 << 30
)

// remembering gives the history with one more dataset, less the oldest ones that pass the limits.
func (s State) remembering(previous *Dataset) []*Dataset {
	past := append(slices.Clone(s.Past[max(0, len(s.Past)-MaxUndoSteps+1):]), previous)
	bytesWith := func(kept []*Dataset) (bytes int64) {
		tables, files := plan.Sources(State{Data: s.Data, Past: kept}.Plans()...)
		for _, table := range tables {
			bytes += table.Bytes
		}
		for _, file := range files {
			if file.Private {
				bytes += file.Info.Size()
			}
		}
		return bytes
	}
	for allowed := bytesWith(nil) + min(MaxUndoBytes, cmp.Or(s.Settings.MemoryBytes, MaxUndoBytes)); len(past) > 1 && bytesWith(past) > allowed; {
		past = slices.Clone(past[1:])
	}
	return past
}
