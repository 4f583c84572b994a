package state

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
)

// ChangeFrom gives the first line of the command that put the dataset in the place of the one before it.
func (d *Dataset) ChangeFrom(before *Dataset) string {
	if d.step.order < before.step.order {
		return "restore"
	}
	line, _, _ := strings.Cut(d.step.text, "\n")
	return line
}

// History gives the commands that made the dataset, as a script that makes it again. It holds
// what they depended on, such as named tables, seeds and summaries, and nothing that was undone.
// It sets each command's time zone, unless all of those and the present one are UTC.
func (d *Dataset) History(present zone.Zone) []string {
	return scriptOf(d.step.withAncestors(), present)
}

func scriptOf(steps []*step, present zone.Zone) []string {
	replay := replay{makers: map[slotKey]*step{}, kept: map[*step]string{}, leftAt: map[*step]int{}, storedAt: map[int]string{}}
	replay.setsZones = present != zone.UTC || slices.ContainsFunc(steps, func(s *step) bool { return s.zone != zone.UTC })
	for _, step := range steps {
		replay.add(step)
	}
	var script []string
	if slices.ContainsFunc(steps, func(s *step) bool { return s.needsNoData }) {
		script = append(script, clearLine)
	}
	for i, line := range replay.lines {
		if name := replay.storedAt[i]; name != "" {
			script = append(script, "store "+name)
		}
		script = append(script, line)
	}
	return script
}

// clearLine also stands for clear all, which would take the tables in which a script keeps data that it goes back to.
const clearLine = "clear"

// NoteCleared says that the command leaves no data.
func (d *Draft) NoteCleared() { d.step.clears = true }

// NoteNoData says that the command's result depends on there being no data yet.
func (d *Draft) NoteNoData() { d.step.needsNoData = true }

// parents gives the steps that made what this one read of the state. Some may be nil.
func (s *step) parents() []*step {
	parents := []*step{s.input}
	for _, need := range s.needs {
		parents = append(parents, need.maker)
	}
	return parents
}

func (s *step) withAncestors() []*step { return s.reaching((*step).parents) }

// reaching gives the step and all that those links lead to, in the order in which they ran.
func (s *step) reaching(links func(*step) []*step) []*step {
	found := map[*step]bool{}
	for pending := []*step{s}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next != nil && !found[next] {
			found[next], pending = true, append(pending, links(next)...)
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b *step) int { return cmp.Compare(a.order, b.order) })
}
