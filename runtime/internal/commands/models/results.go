package models

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Result is a fitted model, as others may see it.
type Result struct {
	*stats.Fit
	// Name is the one that it is stored under, or "" for the last model.
	Name             string
	Command, Outcome string
	// Statistics are by their names in e().
	Statistics map[string]result.Value
}

// Results gives the stored models by name and then the last one, and makes the command depend on them in that order.
func Results(d *state.Draft) (results []Result) {
	add := func(name string, m *model) {
		results = append(results, Result{m.Fit, name, m.command, m.outcome().Name, m.statistics().saveIn(map[string]result.Value{})})
	}
	for _, name := range stored.Names(d) {
		entry, _ := stored.Get(d, name)
		add(name, entry.fitted)
	}
	// After by there is no one last model.
	if _, isOne := latest.Peek(d, ""); isOne {
		m, _ := latest.Get(d, "")
		add("", m)
	}
	return results
}
