package state

import (
	"cmp"
	"slices"
	"sort"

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
	allowed := s.undoBytes()
	// Finding what tables share takes a look at each of their columns, and is seldom needed.
	if bytesOf(bytesApart, State{Data: s.Data, Past: past}) <= allowed {
		return past
	}
	allowed += bytesOf(plan.BytesOf, State{Data: s.Data})
	for len(past) > 1 && bytesOf(plan.BytesOf, State{Data: s.Data, Past: past}) > allowed {
		past = slices.Clone(past[1:])
	}
	return past
}

// Affordable gives those of some earlier states, newest first, that may be kept beside this one under undo's limits.
// The newest always may. Where memory is short they first forget the part of their own past that this state has forgotten.
func (s State) Affordable(earlier []State) []State {
	versions := map[*step]bool{}
	for i, kept := range earlier {
		if versions[kept.version()] = true; len(versions) > MaxUndoSteps {
			earlier = earlier[:i]
			break
		}
	}
	with := func(kept []State) []State { return append([]State{s}, kept...) }
	if len(earlier) == 0 || bytesOf(bytesApart, with(earlier)...) <= s.undoBytes() {
		return earlier
	}
	now := s
	now.Past = nil
	allowed := s.undoBytes() + bytesOf(plan.BytesOf, now)
	if bytesOf(plan.BytesOf, with(earlier)...) <= allowed {
		return earlier
	}
	earlier = slices.Clone(earlier)
	for i := range earlier {
		earlier[i] = earlier[i].WithPast(func(data *Dataset) bool { return slices.Contains(s.Past, data) })
	}
	allowed = max(allowed, bytesOf(plan.BytesOf, with(earlier[:1])...))
	return earlier[:sort.Search(len(earlier), func(i int) bool { return bytesOf(plan.BytesOf, with(earlier[:i+1])...) > allowed })]
}

// WithPast gives the state in which undo goes back only while the datasets are available.
func (s State) WithPast(available func(*Dataset) bool) State {
	first := len(s.Past)
	for first > 0 && available(s.Past[first-1]) {
		first--
	}
	s.Past = slices.Clone(s.Past[first:])
	return s
}

func (s State) undoBytes() int64 {
	return min(MaxUndoBytes, cmp.Or(s.Settings.MemoryBytes, MaxUndoBytes))
}

// bytesOf adds up the stored tables and the private files that some states reach.
func bytesOf(ofTables func([]*plan.Table) int64, states ...State) int64 {
	tables, files := plan.Sources(PlansOf(states...)...)
	bytes := ofTables(tables)
	for _, file := range files {
		if file.Private {
			bytes += file.Info.Size()
		}
	}
	return bytes
}

func bytesApart(tables []*plan.Table) (bytes int64) {
	for _, table := range tables {
		bytes += table.Bytes
	}
	return bytes
}
