package state

import (
	"maps"
	"slices"
)

// This file parts a state in three, for a notebook that goes back: the traces that mere looking
// leaves, what lasts because it stands for the world outside, and all the rest.

// Traces are what commands that only look leave in a state: r(), the advice that was given and the last operation.
type Traces struct {
	lastOperation string
	entries       map[slotKey]*entry
}

// Results are r() as one command saved it. They are equal only to themselves.
type Results struct{ entry *entry }

var resultsKey = slotKey{string(Saved), "r"}

func (k slotKey) isTrace() bool {
	return k == resultsKey || k.family == string(AdviceGiven) || k.family == string(ChartFiles)
}

func (k slotKey) lasts() bool { return k.family == string(FilesSaved) }

// Traces gives those in the state.
func (s State) Traces() Traces {
	return Traces{s.LastOperation, entriesWhere(s.entries, slotKey.isTrace)}
}

// WithTraces gives the state with other traces.
func (s State) WithTraces(traces Traces) State {
	s.LastOperation = traces.lastOperation
	return s.replacing(slotKey.isTrace, traces.entries)
}

// Results gives r().
func (s State) Results() Results { return Results{s.entries[resultsKey]} }

// Results gives r().
func (t Traces) Results() Results { return Results{t.entries[resultsKey]} }

// WithResults gives the state with another r().
func (s State) WithResults(results Results) State {
	if results == s.Results() {
		return s
	}
	return s.withEntry(resultsKey, results.entry)
}

// WithLasting gives the state with what is never taken back as another has it: which files were
// written, the engines' limits, and whether cells are taken back at all.
func (s State) WithLasting(from State) State {
	s.Settings = s.Settings.withLasting(from.Settings)
	return s.replacing(slotKey.lasts, entriesWhere(from.entries, slotKey.lasts))
}

func (s Settings) withLasting(from Settings) Settings {
	s.Rerun, s.MemoryBytes, s.Threads, s.Cluster = from.Rerun, from.MemoryBytes, from.Threads, from.Cluster
	return s
}

// ChangedSince reports whether the state differs from an earlier one in more than its traces and what lasts.
func (s State) ChangedSince(earlier State) bool {
	if !s.SameData(earlier) || !slices.Equal(s.Past, earlier.Past) || s.Settings != earlier.Settings.withLasting(s.Settings) {
		return true
	}
	differs := func(these, those map[slotKey]*entry) bool {
		for key, value := range these {
			if !key.isTrace() && !key.lasts() && those[key] != value {
				return true
			}
		}
		return false
	}
	return differs(s.entries, earlier.entries) || differs(earlier.entries, s.entries)
}

func entriesWhere(entries map[slotKey]*entry, chosen func(slotKey) bool) map[slotKey]*entry {
	found := map[slotKey]*entry{}
	for key, value := range entries {
		if chosen(key) {
			found[key] = value
		}
	}
	return found
}

// replacing gives the state with those entries in the place of all the chosen ones.
func (s State) replacing(chosen func(slotKey) bool, entries map[slotKey]*entry) State {
	kept := entriesWhere(s.entries, func(key slotKey) bool { return !chosen(key) })
	maps.Copy(kept, entries)
	s.entries = kept
	return s
}
