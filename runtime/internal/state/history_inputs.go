package state

import (
	"context"
	"os"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// input is a file, a pattern or a folder that a step read.
type input struct {
	name string
	// list gives the files that the name now stands for, and read is those as they were then.
	list func(context.Context) []string
	read []os.FileInfo
}

// NoteInput says that the command reads those files, which list would find again under that name.
func (d *Draft) NoteInput(name string, paths []string, list func(context.Context) []string) {
	d.step.files = append(d.step.files, input{name, list, statAll(paths)})
}

func statAll(paths []string) (infos []os.FileInfo) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			infos = append(infos, info)
		}
	}
	return infos
}

// ChangedInputs names what the dataset was read from, where that has since been changed or removed.
func (d *Dataset) ChangedInputs(ctx context.Context) (names []string) {
	for _, step := range d.step.withAncestors() {
		for _, in := range step.files {
			if !slices.Contains(names, in.name) && !slices.EqualFunc(in.read, statAll(in.list(ctx)), plan.SameVersion) {
				names = append(names, in.name)
			}
		}
	}
	return names
}
