package state

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
)

// step is one command in the making of a dataset or of a value in a Slot.
type step struct {
	order int64
	text  string
	// zone is the session's as the command ran.
	zone zone.Zone
	// input made the data that the command read, and is nil when it read none.
	input *step
	// needs lists the other values that it read, and writes those that it set.
	needs     []need
	writes    []slotKey
	makesData bool
	files     []input
}

// need is a value that a step read. Its maker is nil when the value had never been set.
type need struct {
	key   slotKey
	maker *step
}

// ChangeFrom gives the command that put the dataset in the place of the one before it.
func (d *Dataset) ChangeFrom(before *Dataset) string {
	if d.step.order < before.step.order {
		return "restore"
	}
	return d.step.text
}

// History gives the commands that made the dataset, as a script that makes it again. It holds
// what they depended on, such as named tables, seeds and summaries, and nothing that was undone.
// It sets each command's time zone, unless all of those and the present one are UTC.
func (d *Dataset) History(present zone.Zone) []string {
	replay := replay{makers: map[slotKey]*step{}, kept: map[*step]string{}, leftAt: map[*step]int{}, storedAt: map[int]string{}}
	steps := d.step.withAncestors()
	replay.setsZones = present != zone.UTC || slices.ContainsFunc(steps, func(s *step) bool { return s.zone != zone.UTC })
	for _, step := range steps {
		replay.add(step)
	}
	var script []string
	for i, line := range replay.lines {
		if name := replay.storedAt[i]; name != "" {
			script = append(script, "store "+name)
		}
		script = append(script, line)
	}
	return script
}

// replay is a script being put together, and what would hold once it had run.
type replay struct {
	lines  []string
	active *step
	makers map[slotKey]*step
	// kept names the tables that hold data to which the script must go back, as after undo or restore.
	kept map[*step]string
	// leftAt is the latest line to have replaced some data. They are stored just before it, and
	// not as they are made, since a model may mark its sample in between.
	leftAt   map[*step]int
	storedAt map[int]string
	// zoneLine is the latest line that sets a zone.
	zoneLine  string
	setsZones bool
}

func (r *replay) add(next *step) {
	for _, need := range next.needs {
		switch maker, set := r.makers[need.key]; {
		case need.maker == nil && need.key.family == string(Random) && (maker != nil || !set):
			r.lines, r.makers[need.key] = append(r.lines, "seed 0"), nil
		case need.maker != nil && need.maker != maker:
			// Cells that ran out of their order have put a later step's value in the place of this one.
			r.add(need.maker)
		}
	}
	if line := fmt.Sprintf("set timezone %q", next.zone); r.setsZones && line != r.zoneLine {
		r.lines, r.zoneLine = append(r.lines, line), line
	}
	if earlier := next.input; earlier != nil && earlier != r.active {
		name := cmp.Or(r.kept[earlier], fmt.Sprintf("_history%d", len(r.kept)+1))
		r.kept[earlier], r.storedAt[r.leftAt[earlier]] = name, name
		r.activate(earlier)
		r.lines = append(r.lines, "use "+name)
	}
	if next.makesData {
		r.activate(next)
	}
	r.lines = append(r.lines, next.text)
	for _, key := range next.writes {
		r.makers[key] = next
	}
}

// activate notes that the next line brings those data.
func (r *replay) activate(data *step) { r.leftAt[r.active], r.active = len(r.lines), data }

func (s *step) withAncestors() []*step {
	found := map[*step]bool{}
	for pending := []*step{s}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next != nil && !found[next] {
			found[next], pending = true, append(pending, next.input)
			for _, need := range next.needs {
				pending = append(pending, need.maker)
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b *step) int { return cmp.Compare(a.order, b.order) })
}
