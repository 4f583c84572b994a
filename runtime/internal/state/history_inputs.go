package state

import (
	"context"
	"os"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// outside is what a step had to do with the world beyond the state, and with macros, which history writes out.
type outside struct {
	files []input
	// outputs pair each name that it wrote to with its path.
	outputs [][2]string
	// server is the address that it read from, or "".
	server string
	quoted Origins
}

// input is a file, a pattern or a folder that a step read.
type input struct {
	name string
	// beside is true when the command does not name it.
	beside bool
	// list gives the files that the name now stands for, and read is those as they were then.
	list func(context.Context) []string
	read []fileVersion
}

// fileVersion is a file as it once was.
type fileVersion struct {
	path string
	info os.FileInfo
	// writer is nil unless the session wrote that version.
	writer *step
}

func (v fileVersion) is(other fileVersion) bool { return plan.SameVersion(v.info, other.info) }

// Written holds the files that a session wrote, by their paths. It stands for the disk, and so is in no State.
type Written map[string]fileVersion

// NoteInput says that the command reads those files, which list would find again under that name.
func (d *Draft) NoteInput(name string, paths []string, list func(context.Context) []string, written Written) {
	read := versionsOf(paths...)
	for i, version := range read {
		if ours, found := written[version.path]; found && ours.is(version) {
			read[i] = ours
		}
	}
	d.step.files = append(d.step.files, input{name: name, list: list, read: read})
}

// NoteFoundBeside says that the latest input was not named, but found beside the one before it.
func (d *Draft) NoteFoundBeside() { d.step.files[len(d.step.files)-1].beside = true }

// NoteOutput says that the command has written the whole of a file.
func (d *Draft) NoteOutput(name, path string, written *Written) {
	if *written == nil {
		*written = Written{}
	}
	for _, version := range versionsOf(path) {
		version.writer = d.step
		(*written)[path] = version
	}
	d.step.outputs = append(d.step.outputs, [2]string{name, path})
}

// NoteServer says that the command reads from an address, which must hold no secret.
func (d *Draft) NoteServer(address string) { d.step.server = address }

func versionsOf(paths ...string) (versions []fileVersion) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			versions = append(versions, fileVersion{path: path, info: info})
		}
	}
	return versions
}

// ChangedInputs names what the dataset was read from, where that has since been changed or removed.
func (d *Dataset) ChangedInputs(ctx context.Context) (names []string) {
	for _, step := range d.step.withAncestors() {
		for _, in := range step.files {
			if !slices.Contains(names, in.name) && !slices.EqualFunc(in.read, versionsOf(in.list(ctx)...), fileVersion.is) {
				names = append(names, in.name)
			}
		}
	}
	return names
}
