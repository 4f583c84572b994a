// Package state holds all that a session knows, as one immutable value. A command works on a Draft, and
// the session takes the new State only when the command succeeds. Atomic failures, undo and safe
// re-runs all follow from that, and no command has rollback code.
package state

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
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

// Dataset is the active data. Its Rows are always known unless it is Lazy.
type Dataset struct {
	plan.Relation
	// Lazy data may read the user's files, and belong to any engine.
	Lazy bool
	// Source is the file or the query that the data came from, and Table the named table, if any.
	Source, Table string
	// Reason says why lazy data became eager, and is empty if they did not.
	Reason string
	Declarations
	// Bysorted holds the keys by which a bysort would have left the rows sorted in Stata.
	Bysorted []expr.Field
	// Passage is the last step by which the rows came. It is nil in a table that was only just read or made.
	Passage *Passage
	// step is the command that made these data. It tells versions apart: a change of mode keeps it.
	step *step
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

// PlansOf lists all the plans that some states reach.
func PlansOf(states ...State) (plans []plan.Node) {
	for _, s := range states {
		plans = append(plans, s.Plans()...)
	}
	return plans
}

// Keeper is a value in a Slot that has datasets which may become the active one.
type Keeper interface{ Datasets() []*Dataset }

// Datasets gives the dataset itself.
func (d *Dataset) Datasets() []*Dataset { return []*Dataset{d} }

// Relations lists the active data and those that wait in slots, but not what only undo can reach.
func (s State) Relations() (relations []plan.Relation) {
	if s.Data != nil {
		relations = append(relations, s.Data.Relation)
	}
	for _, entry := range s.entries {
		if keeper, keeps := entry.value.(Keeper); keeps {
			for _, data := range keeper.Datasets() {
				relations = append(relations, data.Relation)
			}
		}
	}
	return relations
}

// SameData reports whether two states have one version of the data.
func (s State) SameData(other State) bool { return s.version() == other.version() }

func (s State) version() *step {
	if s.Data == nil {
		return nil
	}
	return s.Data.step
}
