package state

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Limits on what undo can take back. The latest change is kept whatever its size.
const (
	MaxUndoSteps = 50
	MaxUndoBytes = 2 << 30
)

// remembering gives the history with one more dataset, less the oldest ones that pass the limits.
func (s State) remembering(previous *Dataset) []*Dataset {
	past := append(slices.Clone(s.Past[max(0, len(s.Past)-MaxUndoSteps+1):]), previous)
	bytesWith := func(kept []*Dataset, ofTables func([]*plan.Table) int64) int64 {
		tables, files := plan.Sources(State{Data: s.Data, Past: kept}.Plans()...)
		bytes := ofTables(tables)
		for _, file := range files {
			if file.Private {
				bytes += file.Info.Size()
			}
		}
		return bytes
	}
	allowed := min(MaxUndoBytes, cmp.Or(s.Settings.MemoryBytes, MaxUndoBytes))
	// Finding what tables share takes a look at each of their columns, and is seldom needed.
	if bytesWith(past, bytesApart) <= allowed {
		return past
	}
	for allowed += bytesWith(nil, plan.BytesOf); len(past) > 1 && bytesWith(past, plan.BytesOf) > allowed; {
		past = slices.Clone(past[1:])
	}
	return past
}

func bytesApart(tables []*plan.Table) (bytes int64) {
	for _, table := range tables {
		bytes += table.Bytes
	}
	return bytes
}

// Change is what some commands did to a state.
type Change struct{ Before, After State }

// TakenFrom gives the state without the change, which must be the latest to the data.
// What has been set since, such as a macro or a named table, stays.
func (change Change) TakenFrom(state State) State {
	state.Data, state.Past, state.LastOperation = change.Before.Data, change.Before.Past, change.Before.LastOperation
	keys := slices.Concat(slices.Collect(maps.Keys(change.Before.entries)), slices.Collect(maps.Keys(change.After.entries)))
	for _, key := range keys {
		was, became := change.Before.entries[key], change.After.entries[key]
		outlivesCell := key.family == string(AdviceGiven) || key.family == string(FilesSaved) || key.family == string(SetsMet)
		if was != became && state.entries[key] == became && !outlivesCell {
			state = state.withEntry(key, was)
		}
	}
	return state
}
