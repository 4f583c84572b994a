package notebook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Opening gives what is to be said before the cell runs.
func (r *Run) Opening() []result.Block {
	if !r.takesBackOwn() {
		return nil
	} else if len(r.later) == 0 {
		return append([]result.Block{quiet("Took back this cell's last run before running it again.")}, r.consoleWarning()...)
	}
	return append([]result.Block{quiet("Took back this cell's last run, so %s.", r.mustRunAgain())}, r.consoleWarning()...)
}

// Closing gives what is to be said after the cell has run, and before Finish. Only then is it
// certain whether a cell changes anything, if it has not before.
func (r *Run) Closing(usedData bool) (notes []result.Block) {
	switch {
	case r.takesBackOwn():
	case r.HasChanged() && r.WentBack() && len(r.later) == 0:
		notes = append([]result.Block{quiet("Went back to this cell's place in the notebook.")}, r.consoleWarning()...)
	case r.HasChanged() && (r.WentBack() || slices.ContainsFunc(r.later, func(run *record) bool { return !run.left })):
		notes = append([]result.Block{quiet("This cell ran at its place in the notebook, so %s.", r.mustRunAgain())}, r.consoleWarning()...)
	case usedData && !r.Start.SameData(r.present) && slices.ContainsFunc(r.dropped(), func(l link) bool { return !r.notebook.isGone(l) }):
		notes = []result.Block{quiet("These are the data as at this cell; they have since changed.")}
	}
	if r.told && (r.start.made != r.expected.made || r.readResults && r.start.results != r.expected.results) {
		notes = append(notes, quiet("A cell above is stale or has not run, so a fresh run may give another result."))
	}
	return notes
}

// Restored is what is to be said of a run that went back, and is given up.
func (r *Run) Restored() []result.Block {
	if r.takesBackOwn() {
		return []result.Block{quiet("The data are again those of this cell's last run.")}
	} else if r.HasChanged() {
		return []result.Block{quiet("The data are again as they were before this cell ran.")}
	}
	return nil
}

func (r *Run) mustRunAgain() string {
	return wording.Plural(len(r.later), "later cell") + " must run again"
}

// consoleWarning names the commands that leave the chain and that no cell of the notebook holds, since nothing will run them again.
func (r *Run) consoleWarning() []result.Block {
	var commands []string
	count := 0
	for _, l := range r.dropped() {
		if r.isFromConsole(l) {
			commands, count = append(commands, l.commands...), count+l.count
		}
	}
	if count == 0 {
		return nil
	}
	if count > maxListed {
		commands = append(commands[:maxListed], "…")
	}
	text := fmt.Sprintf("That also took back %s from a console:\n%s", wording.Plural(count, "command"), strings.Join(commands, "\n"))
	return []result.Block{result.Note{Text: text, Tone: result.Warning}}
}

// JupyterLab's console gives each command a cell's identity, so only an outline tells them apart.
func (r *Run) isFromConsole(l link) bool {
	if l.by == nil {
		return true
	}
	_, outlined := r.notebook.outline.index[l.by.id]
	return r.told && !l.by.told && !outlined
}

func quiet(format string, args ...any) result.Block {
	return result.Note{Text: fmt.Sprintf(format, args...), Tone: result.Quiet}
}
