package notebook

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
)

// This file places cells of which a client tells only the identity.

// revision is the new text of a cell that only looks, which has since run on later data than those at its place.
// A cell below that goes back needs the r() that the new text gives at that place.
type revision struct {
	made bool
	// pending is the text until it has been rehearsed, and then results is what it saved, if it did.
	pending string
	results *state.Results
}

// Rehearser runs a text from a state, unseen and without writing files, and gives the state after it.
type Rehearser func(text string, from state.State) state.State

// placeByRuns starts a run where the cell last ran if it changes something, or did. Any other starts from the present.
func (r *Run) placeByRuns(rehearse Rehearser) error {
	n, last := r.notebook, r.last
	if last == nil || last.left || !last.changed() && !r.sketch.changes() {
		return r.goTo(len(n.chain))
	}
	position := last.from
	for position < len(n.chain) && n.chain[position].by == nil {
		position++
	}
	if err := r.goTo(position); err != nil {
		return err
	}
	at := slices.Index(n.runs, last)
	r.Start = r.Start.WithTraces(last.start.traces)
	if results, revised := r.revisedResults(n.runs[:at], rehearse); revised {
		r.Start = r.Start.WithResults(results)
	}
	r.later = slices.DeleteFunc(slices.Clone(n.runs[at+1:]), func(run *record) bool { return run.left })
	return nil
}

// revisedResults gives r() after some runs, if a revision of one of them bears on it.
func (r *Run) revisedResults(runs []*record, rehearse Rehearser) (_ state.Results, revised bool) {
	for _, run := range slices.Backward(runs) {
		switch revision := &run.revision; {
		case run.left:
		case revision.made:
			if revised = true; revision.pending != "" {
				from, kept := r.notebook.stateAfter(run.from, r.present)
				if !kept {
					return state.Results{}, true
				}
				from = from.WithTraces(run.start.traces)
				if saved := rehearse(revision.pending, from).Results(); saved != from.Results() {
					revision.results = &saved
				}
				revision.pending = ""
			}
			if revision.results != nil {
				return *revision.results, true
			}
		case run.setResults():
			return run.end.traces.Results(), revised
		}
	}
	return state.Results{}, revised
}

// keepsItsPlace handles a look that ran on the present data, away from the cell's place, and reports whether it was one.
func (r *Run) keepsItsPlace() bool {
	n, last := r.notebook, r.last
	if r.told || last == nil || r.rewritesChain() || !r.present.Settings.Rerun {
		return false
	}
	at := slices.Index(n.runs, last)
	outOfTurn := last.left && slices.ContainsFunc(n.runs[:at], func(run *record) bool { return run.left && run.changed() })
	switch {
	case outOfTurn:
	case last.left:
		return false
	case last.to == len(n.chain):
		n.runs[at] = r.record
	case last.sketch.text != r.sketch.text:
		last.sketch, last.revision = r.sketch, revision{made: true}
		if r.sketch.setsResults() {
			last.revision.pending = r.text
		}
	}
	return true
}
