package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/archive"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/statfile"
)

// findCatalog finds the value labels of SAS data, given the file as it was named, which may be an archive.
func (l *loader) findCatalog(ctx context.Context, named source, dataset string) (catalog statfile.Catalog, err error) {
	catalog = l.options.Catalog
	member := l.options.member
	if dataset != "" {
		member = ""
	}
	if named.format.Is(datafile.Zip) {
		unpacked, name, err := archive.UnpackCompanion(ctx, named.path, member, l.c.Files.Workspace.NewPath, func(data string, names []string) int {
			if !catalog.Chosen {
				return statfile.CatalogBeside(data, names)
			}
			if at := slices.Index(names, catalog.Name); at >= 0 {
				return at
			}
			return slices.Index(names, path.Join(path.Dir(data), catalog.Name))
		})
		if err != nil || unpacked != "" {
			return statfile.Catalog{Path: unpacked, Name: name, Chosen: catalog.Chosen}, err
		}
	}
	switch {
	case catalog.Chosen:
		catalog.Path, err = l.chosenCatalog(catalog.Name)
	case named.downloaded:
		return named.catalog, nil
	case !named.format.Is(datafile.Zip):
		catalog = catalogBeside(ctx, named.path)
	}
	if paths := []string{catalog.Path}; catalog.Path != "" {
		l.c.Files.NoteRead(catalog.Name, paths, func(context.Context) []string { return paths })
		if !catalog.Chosen {
			l.c.State.NoteFoundBeside()
		}
	}
	return catalog, err
}

func (l *loader) chosenCatalog(name string) (string, error) {
	full, err := l.c.Files.Path(name)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(full)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return "", formats.Errorf("there is no file %s for its catalogue", name).WithHint("catalog() takes a file on this computer, or in the data's archive")
	}
	return full, err
}

func catalogBeside(ctx context.Context, data string) statfile.Catalog {
	folder, base := filepath.Split(data)
	names, _ := diskFolder(folder).list(ctx, "", "") // a folder that cannot be listed shows no catalogue
	at := statfile.CatalogBeside(base, names)
	if at < 0 {
		return statfile.Catalog{}
	}
	return statfile.Catalog{Path: filepath.Join(folder, names[at]), Name: names[at]}
}
