package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// maxFiles is how many files a pattern or a folder may stand for.
const maxFiles = 20_000

// locate lists the files that a path stands for. A name that exists is never taken for a pattern.
func (l *loader) locate(ctx context.Context, name *syntax.Text) ([]source, error) {
	path, err := command.ExpandPath(name.Text)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return l.inFolder(ctx, *name, path)
	case err == nil && !info.Mode().IsRegular():
		return nil, formats.Errorf("it is not a regular file")
	case err == nil:
		format, err := datafile.FormatOf(path)
		return []source{{path: path, name: *name, format: format}}, err
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case strings.Contains(name.Text, "://"):
		return nil, errUnknownScheme()
	case strings.ContainsAny(name.Text, "*?["):
		return matching(ctx, *name, path)
	}
	folder, base := filepath.Split(path)
	absent := lang.Errorf(lang.FileError, "there is no file %s", name.Text).At(name.Span)
	if !filepath.IsAbs(name.Text) {
		absent = absent.Hintf("looked in %s", filepath.Clean(folder))
	}
	return nil, absent.Suggest(base, dataFilesIn(folder))
}

// NoteInput has history watch the data files that a name stands for, if there are any.
func NoteInput(ctx context.Context, c *command.Call, name string) {
	if paths := lister(name)(ctx); paths != nil {
		c.State.NoteInput(name, paths, lister(name))
	}
}

// lister gives a function that lists the files for which a name stands when it is called.
func lister(name string) func(context.Context) []string {
	return func(ctx context.Context) []string {
		sources, _ := new(loader).locate(ctx, &syntax.Text{Text: name})
		return pathsOf(sources)
	}
}

func pathsOf(sources []source) (paths []string) {
	for _, s := range sources {
		paths = append(paths, s.path)
	}
	return paths
}

func dataFilesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if _, err := datafile.FormatOf(entry.Name()); err == nil {
			names = append(names, entry.Name())
		}
	}
	return names
}

func matching(ctx context.Context, name syntax.Text, pattern string) ([]source, error) {
	root := pattern
	for _, err := os.Stat(root); err != nil && root != filepath.Dir(root); _, err = os.Stat(root) {
		root = filepath.Dir(root)
	}
	below, _ := filepath.Rel(root, pattern)
	sources, err := search(ctx, name.Span, root, strings.Split(below, "/"))
	if err == nil && sources == nil {
		return nil, lang.Errorf(lang.FileError, "no file matches %s", name.Text).At(name.Span)
	}
	for i := 0; err == nil && i < len(sources); i++ {
		sources[i].format, err = datafile.FormatOf(sources[i].path)
		err = cannot("read", sources[i].name, err)
	}
	return sources, err
}

func (l *loader) inFolder(ctx context.Context, name syntax.Text, root string) ([]source, error) {
	// Such tables keep the files of deleted and rewritten rows, which only their logs tell apart.
	for _, log := range []string{"_delta_log", ".hoodie", "metadata/*.metadata.json"} {
		if found, _ := fs.Glob(os.DirFS(root), log); found != nil {
			return nil, formats.Errorf("it is a Delta, Hudi or Iceberg table, whose files may hold rows that were deleted").
				WithHint("export it as plain Parquet first")
		}
	}
	all, err := search(ctx, name.Span, root, []string{"**", "*"})
	if err != nil {
		return nil, err
	}
	var sources []source
	var skipped []string
	for _, s := range all {
		// Spark and its kin start the names of their own files and folders with an underscore.
		if slices.ContainsFunc(strings.Split(s.name.Text, "/"), func(step string) bool { return step[0] == '_' && !strings.Contains(step, "=") }) {
			continue
		}
		if s.format, err = datafile.FormatOf(s.path); err == nil && s.format.Is(datafile.Parquet) {
			sources = append(sources, s)
		} else {
			skipped = append(skipped, s.name.Text)
		}
	}
	if sources == nil {
		return nil, formats.Errorf("it is a folder with no .parquet files").WithHint("other formats need a pattern, such as %q", filepath.Join(name.Text, "*.csv"))
	}
	if skipped != nil {
		l.notef(result.Warning, "Skipped what is not named .parquet: %s.", formats.List(skipped))
	}
	return sources, nil
}

// search finds the files under root that match a pattern's steps, where ** stands for any number of folders.
// They are named from the root, and come in the order of their names, in which part2 precedes part10.
func search(ctx context.Context, span lang.Span, root string, steps []string) ([]source, error) {
	s := searcher{root: root, found: map[string]source{}, span: span}
	if err := s.visit(ctx, nil, steps); err != nil {
		return nil, err
	}
	var sources []source
	for _, key := range slices.Sorted(maps.Keys(s.found)) {
		sources = append(sources, s.found[key])
	}
	return sources, nil
}

type searcher struct {
	root string
	span lang.Span
	// found holds each file under its sort key.
	found map[string]source
}

var digitRun = regexp.MustCompile(`[0-9]+`)

func (s *searcher) visit(ctx context.Context, folders, steps []string) error {
	folder := filepath.Join(folders...)
	entries, err := os.ReadDir(filepath.Join(s.root, folder))
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return cannot("read", syntax.Text{Text: filepath.Join(s.root, folder), Span: s.span}, err)
	}
	if steps[0] == "**" && len(steps) == 1 {
		steps = []string{"**", "*"}
	}
	step, rest := steps[0], steps[1:]
	if step == "**" {
		rest, err = steps, s.visit(ctx, folders, rest)
	}
	for _, entry := range entries {
		matches, _ := filepath.Match(step, entry.Name())
		if hidden := entry.Name()[0] == '.' && step[0] != '.'; err != nil || hidden || !matches && step != entry.Name() {
			continue
		}
		name := filepath.Join(folder, entry.Name())
		path := filepath.Join(s.root, name)
		switch info, failure := os.Stat(path); {
		case failure != nil:
			err = cannot("read", syntax.Text{Text: name, Span: s.span}, failure)
		case info.IsDir() && len(rest) > 0:
			err = s.visit(ctx, append(slices.Clip(folders), entry.Name()), rest)
		case info.Mode().IsRegular() && len(rest) == 0:
			key := digitRun.ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%020s", digits) })
			if s.found[key+"\x00"+name] = (source{path: path, name: syntax.Text{Text: name, Span: s.span}, folders: folders}); len(s.found) > maxFiles {
				err = formats.Errorf("it stands for more than %s files", wording.Grouped(maxFiles)).PastLimit()
			}
		}
	}
	return err
}
