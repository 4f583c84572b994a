package runtime

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// step is one command in the making of a dataset or of a value in a Slot.
type step struct {
	order int64
	text  string
	// input made the data that the command read, and is nil when it read none.
	input *step
	// needs made the other values that it read.
	needs     []*step
	makesData bool
}

// History gives the commands that made the dataset, as a script that makes it again. It holds
// what they depended on, such as named tables, seeds and summaries, and nothing that was undone.
func (d *Dataset) History() []string {
	steps := d.step.withAncestors()
	// A step may read data that a later one replaced, as after undo or restore. The script
	// keeps such data in a named table, and goes back to it.
	returnTo, kept := map[*step]*step{}, map[*step]string{}
	var active *step
	for _, step := range steps {
		if step.input != nil && step.input != active {
			active, returnTo[step] = step.input, step.input
			kept[active] = cmp.Or(kept[active], fmt.Sprintf("_history%d", len(kept)+1))
		}
		if step.makesData {
			active = step
		}
	}
	var script []string
	for _, step := range steps {
		if earlier := returnTo[step]; earlier != nil {
			script = append(script, "use "+kept[earlier])
		}
		script = append(script, step.text)
		if kept[step] != "" {
			script = append(script, "store "+kept[step])
		}
	}
	return script
}

func (s *step) withAncestors() []*step {
	found := map[*step]bool{}
	for pending := []*step{s}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next != nil && !found[next] {
			found[next] = true
			pending = append(append(pending, next.input), next.needs...)
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b *step) int { return cmp.Compare(a.order, b.order) })
}
