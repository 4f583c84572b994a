package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/bucket"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/download"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/statfile"
)

const downloadsAtOnce = 8

// inBucket is an object, a pattern or a folder at an s3 address.
type inBucket struct{ address }

// open gives the bucket, and the key as it was typed: AWS's own tools decode no %20 in it either.
func (a inBucket) open(ctx context.Context) (_ *bucket.Bucket, key string, _ error) {
	name, key, _ := strings.Cut(a.typed[len("s3://"):], "/")
	if name == "" || a.typed != a.name.Text || strings.ContainsAny(name, wildcards+"@:") {
		return nil, "", formats.Errorf("an address in S3 is s3://BUCKET/PATH, with no credentials in it").
			WithHint("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or AWS_PROFILE, and AWS_ENDPOINT_URL for another server than Amazon's")
	}
	b, err := bucket.Open(ctx, name, download.Patience)
	return b, key, err
}

// fetch takes a key for a pattern or a folder only if no object has it.
func (a inBucket) fetch(ctx context.Context, l *loader) ([]source, error) {
	b, key, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	catalogs := bucketCatalogs{l, a.root(b, ""), map[string]statfile.Catalog{}}
	if key != "" && !strings.HasSuffix(key, "/") {
		s := source{path: l.c.Files.Workspace.NewPath(".download"), name: a.name, downloaded: true}
		if err := get(ctx, b, key, s.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		} else if info, _ := os.Stat(s.path); err == nil && (info.Size() > 0 || !holdsAny(ctx, b, key+"/")) {
			if err = l.settleFormat(&s, download.Reply{Names: []string{key}}); err == nil {
				s.catalog, err = catalogs.beside(ctx, key, s.format)
			}
			return []source{s}, err
		}
	}
	sources, err := a.search(ctx, l, b, key)
	if err != nil {
		return nil, err
	}
	for i, s := range sources {
		if sources[i].catalog, err = catalogs.beside(ctx, strings.TrimPrefix(s.path, a.top()), s.format); err != nil {
			return nil, err
		}
	}
	downloads, ctx := errgroup.WithContext(ctx)
	downloads.SetLimit(downloadsAtOnce)
	for i := range sources {
		s := &sources[i]
		key := strings.TrimPrefix(s.path, a.top())
		s.path, s.downloaded = l.c.Files.Workspace.NewPath(".download"), true
		downloads.Go(func() error {
			if err := get(ctx, b, key, s.path); err != nil {
				return cannot("read", s.name, err)
			}
			if s.format.Gzipped {
				// Its Content-Encoding may have had it unpacked already.
				content, _ := datafile.Sniff(s.path)
				s.format.Gzipped = content.Gzipped
			}
			return nil
		})
	}
	return sources, downloads.Wait()
}

// top gives the address of the bucket itself, with its slash.
func (a inBucket) top() string {
	name, _, _ := strings.Cut(a.typed[len("s3://"):], "/")
	return "s3://" + name + "/"
}

func (a inBucket) root(b *bucket.Bucket, key string) *bucketFolder {
	return &bucketFolder{bucket: b, top: a.top(), key: key, listed: map[[2]string][]string{}}
}

// search gives sources whose paths are their addresses.
func (a inBucket) search(ctx context.Context, l *loader, b *bucket.Bucket, key string) ([]source, error) {
	root := a.root(b, strings.TrimPrefix(strings.TrimSuffix(key, "/")+"/", "/"))
	switch entries, err := root.list(ctx, "", ""); {
	case err != nil:
		return nil, err
	case entries != nil:
		return l.inFolder(ctx, a.name, root)
	case !strings.ContainsAny(key, wildcards):
		return nil, lang.Errorf(lang.FileError, "there is no file %s", a.name.Text).At(a.name.Span)
	}
	root.key = key[:strings.LastIndexByte(key[:strings.IndexAny(key, wildcards)], '/')+1]
	return matching(ctx, a.name, root, key[len(root.key):])
}

func get(ctx context.Context, b *bucket.Bucket, key, path string) error {
	return fill(path, func(to io.Writer) error { return b.Get(ctx, key, to) })
}

func holdsAny(ctx context.Context, b *bucket.Bucket, folder string) bool {
	names, _ := b.List(ctx, folder, "")
	return names != nil
}

func (a inBucket) put(ctx context.Context, w *writer, replace bool) error {
	format, err := datafile.FormatOf(a.name.Text)
	if format.Is(datafile.SQLite) {
		return formats.Errorf("a SQLite file in a bucket cannot take a table in one transaction").WithHint("save as .parquet")
	} else if err := cmp.Or(err, format.CheckWritable(), w.options.check(format)); err != nil {
		return err
	}
	b, key, err := a.open(ctx)
	if err != nil {
		return err
	}
	defer b.Close()
	if w.options.Modify {
		existing := w.c.Files.Workspace.NewPath(".download")
		if err := get(ctx, b, key, existing); err == nil {
			w.options.Existing, replace = existing, true
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	} else if !replace && b.Has(ctx, key) {
		return errExists(a.name, format)
	}
	path := w.c.Files.Workspace.NewPath(".upload")
	if err := w.write(ctx, path, format); err != nil {
		return err
	}
	if err = b.Put(ctx, key, path, replace); errors.Is(err, fs.ErrExist) {
		return errExists(a.name, format)
	}
	return err
}
