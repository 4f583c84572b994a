package files

import (
	"context"
	"io/fs"
	"path"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/bucket"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/statfile"
)

// bucketFolder is the tree under a key that is "" or ends in a slash.
type bucketFolder struct {
	bucket   *bucket.Bucket
	top, key string
	// listed spares the second request for each folder that ** would make.
	listed map[[2]string][]string
}

func (f *bucketFolder) pathOf(name string) string { return f.top + f.key + name }

func (f *bucketFolder) list(ctx context.Context, folder, prefix string) (_ []string, err error) {
	request := [2]string{f.key + folder, prefix}
	names, known := f.listed[request]
	if !known {
		if names, err = f.bucket.List(ctx, f.key+folder, prefix); err == nil {
			f.listed[request] = names
		}
	}
	return names, err
}

func (*bucketFolder) modeOf(name string) (fs.FileMode, error) {
	if strings.HasSuffix(name, "/") {
		return fs.ModeDir, nil
	}
	return 0, nil
}

// bucketCatalogs fetches the catalogues of SAS data, each once.
type bucketCatalogs struct {
	loader  *loader
	top     *bucketFolder
	fetched map[string]statfile.Catalog
}

func (c bucketCatalogs) beside(ctx context.Context, key string, format datafile.Format) (_ statfile.Catalog, err error) {
	if !format.Is(sasKinds...) || c.loader.options.Catalog.Chosen {
		return statfile.Catalog{}, nil
	}
	folder, base := path.Split(key)
	// As on a disk, a folder that cannot be listed shows no catalogue, and a note says that none was found.
	names, _ := c.top.list(ctx, folder, "")
	at := statfile.CatalogBeside(base, names)
	if at < 0 {
		return statfile.Catalog{}, nil
	}
	key = folder + names[at]
	if _, known := c.fetched[key]; !known {
		c.fetched[key] = statfile.Catalog{Path: c.loader.c.Files.Workspace.NewPath(".download"), Name: names[at]}
		err = get(ctx, c.top.bucket, key, c.fetched[key].Path)
	}
	return c.fetched[key], err
}
