package files

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/parquet"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/statfile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Open gives a named table or a file of any format, as an eager table that never changes, and shows the file's notes.
// Beside data on a cluster, Parquet files that are not small and here are read there.
func Open(ctx context.Context, c *command.Call, name syntax.Text) (*state.Dataset, error) {
	l := loader{c: c, options: &formatOptions{}}
	if active := c.State.Data; active != nil && !l.namesTable(name) && c.Query.IsRemote(active.Relation) && !isSmallAndHere(ctx, c, name.Text) {
		l.cluster, l.orHere = c.Engines.RemoteOf(active.Relation), true
	}
	data, err := l.open(ctx, name)
	if err != nil {
		return nil, err
	}
	c.Out.Show(l.notes...)
	return &data, nil
}

func isSmallAndHere(ctx context.Context, c *command.Call, name string) bool {
	// A file this small is likely to be within what may be sent to a cluster, once it is unpacked.
	left, paths := int64(1<<20), lister(c.Files.Folder, name)(ctx)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			left -= info.Size()
		}
	}
	return paths != nil && left >= 0
}

// loader reads what one name stands for.
type loader struct {
	c       *command.Call
	options *formatOptions
	// lazy leaves Parquet files where they are.
	lazy bool
	// cluster, unless nil, is to read them. With orHere, what it does not see is read here.
	cluster   engine.Remote
	orHere    bool
	notes     []result.Block
	fileNotes []fileNote
	// declared has the declarations of each file that was read, as it keeps them.
	declared []string
}

// source is one file to read.
type source struct {
	path string
	// name is what messages call the file.
	name   syntax.Text
	format datafile.Format
	// folders are those between the file and the root of its pattern or folder.
	folders    []string
	downloaded bool
	// fetched is the rows that a database server sent, which have no path.
	fetched *formats.Table
	// listed is set on a file that a cluster reads. The path then has just its footer or, with sharesFooter, that of a file like it.
	listed       *plan.File
	sharesFooter bool
	// catalog and dataset are for SAS.
	catalog statfile.Catalog
	dataset string
}

func (l *loader) open(ctx context.Context, name syntax.Text) (state.Dataset, error) {
	if l.namesTable(name) {
		return l.table(name)
	}
	sources, err := l.find(ctx, &name)
	if err != nil {
		return state.Dataset{}, cannot("read", name, err)
	}
	if err := l.identify(ctx, sources); err != nil {
		return state.Dataset{}, err
	}
	l.lazy = l.lazy && !slices.ContainsFunc(sources, func(s source) bool { return !s.format.Is(datafile.Parquet) })
	data := state.Dataset{Source: l.options.naming(name.Text), Lazy: l.lazy}
	parts, err := l.readAll(ctx, sources)
	if err == nil {
		err = l.warnOfNonFinite(ctx, parts)
	}
	if err == nil {
		data.Relation, err = l.stack(ctx, parts)
		l.noteZones(data.Relation)
	}
	if slices.ContainsFunc(sources, func(s source) bool { return s.sharesFooter }) {
		data.Rows = plan.UnknownRows
	}
	return data, cannot("read", name, err)
}

// find gives the files that a name stands for, and takes what may be secret out of it.
func (l *loader) find(ctx context.Context, name *syntax.Text) ([]source, error) {
	if l.cluster != nil && (suitsCluster(name.Text) || isAddress(name.Text) && !l.orHere) {
		if !suitsCluster(name.Text) {
			name.Text = secrets.Bare(name.Text)
			return nil, formats.Errorf("a cluster reads only Parquet, from its own file systems").WithHint("leave out engine= to load it here")
		}
		there := *name
		sources, err := l.onCluster(ctx, &there)
		if sources == nil && err == nil && !l.orHere {
			err = errNotOnCluster(there, l.c.Files.Has(there.Text))
		}
		if sources != nil || err != nil {
			*name, l.lazy = there, true
			l.c.State.NoteServer(name.Text)
			return sources, err
		}
	}
	remote, err := remoteOf(l.c, name)
	if err != nil {
		return nil, err
	} else if remote != nil {
		l.c.State.NoteServer(name.Text)
		return remote.fetch(ctx, l)
	}
	sources, err := l.locate(ctx, l.c.Files.Folder, name)
	if err == nil {
		l.c.Files.NoteRead(name.Text, pathsOf(sources), lister(l.c.Files.Folder, name.Text))
	}
	return sources, err
}

// namesTable takes a bare word for a table, unless there is none and a folder has that name.
func (l *loader) namesTable(name syntax.Text) bool {
	if _, isTable := state.Tables.Peek(l.c.State, name.Text); isTable {
		return true
	}
	return !name.Quoted && lang.IsBareName(name.Text) && !l.c.Files.Has(name.Text)
}

func (l *loader) table(name syntax.Text) (state.Dataset, error) {
	table, err := l.c.Data.Table(name)
	if mistake, unknown := errors.AsType[*lang.Error](err); unknown {
		here, _ := l.c.Files.Path(".")
		for _, file := range dataFilesIn(here) {
			if strings.HasPrefix(file, name.Text+".") {
				return state.Dataset{}, mistake.Hintf("a file needs its extension, as in %s", file)
			}
		}
		return state.Dataset{}, err
	}
	return *table, l.options.check(datafile.Format{})
}

// part is the rows of one file, or of a run of Parquet files that one scan can read.
type part struct {
	plan.Relation
	source
	// scan and footer are set for Parquet.
	scan   *plan.ScanFiles
	footer parquet.Footer
}

func (l *loader) readAll(ctx context.Context, sources []source) ([]part, error) {
	var parts []part
	for _, s := range sources {
		err := l.options.check(s.format)
		if err == nil && s.format.Is(datafile.Parquet) {
			parts, err = l.addParquet(ctx, parts, s)
		} else if err == nil {
			parts = append(parts, part{source: s})
			parts[len(parts)-1].Relation, err = l.store(ctx, s)
		}
		if err != nil {
			return nil, cannot("read", s.name, err)
		}
	}
	if len(sources) > 1 {
		l.notef(result.Quiet, "Stacked %s, in the order of their names.", wording.Plural(len(sources), "file"))
	}
	for _, note := range l.fileNotes {
		if len(note.files) < len(sources) {
			note.Text = "In " + formats.List(note.files) + ": " + note.Text
		}
		l.notes = append(l.notes, note.Note)
	}
	return parts, addPartitions(parts, sources)
}

// store may load a file twice, if its columns are revised. A load that fails leaves nothing behind.
func (l *loader) store(ctx context.Context, s source) (relation plan.Relation, err error) {
	options := l.options.Options
	options.Python, options.Scratch = l.c.Files.Python, l.c.Files.Workspace.NewPath
	options.Catalog, options.Dataset = s.catalog, s.dataset
	load := func(table *formats.Table) error {
		if relation, err = l.c.Engines.Load(ctx, table.Schema, table.Rows); err == nil {
			relation = asFrame(relation, table)
			l.noteOn(s, table.Notes)
			l.declared = append(l.declared, table.Declarations)
		}
		return err
	}
	switch {
	case s.fetched != nil:
		err = load(s.fetched)
	case s.format.Is(datafile.SQLite):
		err = l.readSQLite(ctx, s, load)
	default:
		err = datafile.Read(ctx, s.path, s.format, options, load)
	}
	return relation, err
}

// noteOn keeps a file's notes, each once however many files it applies to.
func (l *loader) noteOn(s source, notes []result.Note) {
	for _, note := range notes {
		at := slices.IndexFunc(l.fileNotes, func(earlier fileNote) bool { return earlier.Note == note })
		if at < 0 {
			at, l.fileNotes = len(l.fileNotes), append(l.fileNotes, fileNote{Note: note})
		}
		l.fileNotes[at].files = append(l.fileNotes[at].files, s.name.Text)
	}
}

type fileNote struct {
	result.Note
	files []string
}

func (l *loader) notef(tone result.Tone, format string, args ...any) {
	l.notes = append(l.notes, result.Note{Text: fmt.Sprintf(format, args...), Tone: tone})
}
