package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Set is a session's engines, and the tables that they have stored for it.
type Set struct {
	// engines starts with the home.
	engines []Engine
	stored  map[*plan.Table]bool
	// retained are the datasets of the last Retain.
	retained []plan.Relation
	// reported is how far the running command says that it has come, or nil.
	reported atomic.Pointer[float64]
}

// NewSet takes over engines, of which the home must decline nothing.
func NewSet(home Engine, others ...Engine) *Set {
	return &Set{engines: append([]Engine{home}, others...), stored: map[*plan.Table]bool{}}
}

// Keyword gives the word by which users choose an engine.
func Keyword(e Engine) string { return strings.ToLower(e.Name()) }

// Home gives the engine that holds eager data.
func (s *Set) Home() Engine { return s.engines[0] }

// Named gives the engine with that Keyword, or else the home.
func (s *Set) Named(keyword string) Engine {
	return s.engines[max(0, slices.IndexFunc(s.engines, func(e Engine) bool { return Keyword(e) == keyword }))]
}

// Of gives the engine that a relation belongs to. That is the home only if no source belongs to another.
func (s *Set) Of(relation plan.Relation) Engine {
	for _, source := range sourcesOf(relation) {
		if source.owner != s.Home() {
			return source.owner
		}
	}
	return s.Home()
}

// Limit bounds every engine.
func (s *Set) Limit(ctx context.Context, limits Limits) error {
	for _, e := range s.engines {
		if err := e.Limit(ctx, limits); err != nil {
			return err
		}
	}
	return nil
}

// Report is for a command whose long work is no query. Progress gives the figure until the next Job. It may be called from any goroutine.
func (s *Set) Report(percent float64) { s.reported.Store(&percent) }

// Progress gives how far the running query has come. It may be called from any goroutine.
func (s *Set) Progress() Progress {
	if reported := s.reported.Load(); reported != nil {
		return Progress{Percent: *reported}
	}
	furthest := Progress{Percent: -1}
	for _, e := range s.engines {
		if progress := e.Progress(); progress.Percent > furthest.Percent {
			furthest = progress
		}
	}
	return furthest
}

// StillPlanning gives an engine that is at work on a query that was interrupted, or nil.
func (s *Set) StillPlanning() Engine {
	for _, e := range s.engines {
		if e.Progress().StillPlanning {
			return e
		}
	}
	return nil
}

// StoredCount gives the number of stored tables.
func (s *Set) StoredCount() int { return len(s.stored) }

// Retain tells every engine which datasets later plans will start from.
func (s *Set) Retain(datasets []plan.Relation) {
	s.retained = datasets
	for _, e := range s.engines {
		e.Retain(datasets)
	}
}

// RetainAlso adds a dataset that a command is about to make, so that what the command computes of it is not computed again.
func (s *Set) RetainAlso(dataset plan.Relation) { s.Retain(append(slices.Clip(s.retained), dataset)) }

// Sweep frees every stored table but those.
func (s *Set) Sweep(live []*plan.Table) error {
	dead := maps.Clone(s.stored)
	for _, table := range live {
		delete(dead, table)
	}
	var failures []error
	for table := range dead {
		delete(s.stored, table)
		failures = append(failures, table.Owner.(Engine).Free(table))
	}
	return errors.Join(failures...)
}

// Close ends the engines, and their tables with them.
func (s *Set) Close() {
	for _, e := range slices.Backward(s.engines) {
		e.Close()
	}
}

// adopt notes that an engine has stored a table, which lasts until a Sweep does not name it.
func (s *Set) adopt(owner Engine, table *plan.Table) *plan.Table {
	table.Owner, s.stored[table] = owner, true
	return table
}
