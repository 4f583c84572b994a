package replication

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// Limits on what a package unpacks to. It may always come to leastRoom, and beyond that to mostExpansion times its own size.
const (
	maxEntries    = 50_000
	leastRoom     = 256 << 20
	mostRoom      = 64 << 30
	mostExpansion = 200
)

func isPlainName(name string) bool {
	return fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, "\\\x00")
}

// checkEntries goes by the archive's directory alone. The reader then holds each entry to the size that is stated there.
func checkEntries(entries []*zip.File, size int64) error {
	if len(entries) > maxEntries {
		return refusal("it has more than %s entries", wording.Grouped(maxEntries))
	}
	allowed := min(mostRoom, max(leastRoom, mostExpansion*size))
	room := uint64(allowed)
	for _, entry := range entries {
		switch mode := entry.Mode(); {
		case !isPlainName(strings.TrimSuffix(entry.Name, "/")):
			return refusal("its entry %q is not within the package", entry.Name)
		case !mode.IsRegular() && !mode.IsDir():
			return refusal("its entry %q is a link or a device", entry.Name)
		case entry.UncompressedSize64 > room:
			return refusal("it would unpack to more than %s MiB", wording.Grouped(allowed>>20))
		}
		room -= entry.UncompressedSize64
	}
	return nil
}

// unpack fills an empty folder from an archive, and gives the files that it made.
func unpack(ctx context.Context, archive string, into *os.Root) (files []file, err error) {
	info, err := os.Stat(archive)
	if err != nil {
		return nil, refusal("%w", err)
	} else if !info.Mode().IsRegular() {
		return nil, refusal("%s is not a file", archive)
	}
	opened, err := zip.OpenReader(archive)
	if err != nil {
		return nil, refusal("%s is not a zip archive, or is damaged: %w", archive, err)
	}
	defer func() { _ = opened.Close() }()
	if err := checkEntries(opened.File, info.Size()); err != nil {
		return nil, err
	}
	for _, entry := range opened.File {
		var content io.ReadCloser
		var made file
		if entry.Mode().IsDir() {
			err = into.MkdirAll(entry.Name, 0o700)
		} else if content, err = entry.Open(); err == nil {
			made, err = create(ctx, into, entry.Name, content)
			files, err = append(files, made), errors.Join(err, content.Close())
		}
		if err != nil {
			return nil, refusal("its entry %q cannot be unpacked: %w", entry.Name, err)
		}
	}
	return files, nil
}

func create(ctx context.Context, in *os.Root, name string, content io.Reader) (file, error) {
	if err := in.MkdirAll(path.Dir(name), 0o700); err != nil {
		return file{}, err
	}
	to, err := in.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return file{}, err
	}
	made, err := copyAs(ctx, name, to, content)
	return made, errors.Join(err, to.Close())
}

// copyAs copies a file's content, and describes it under that name.
func copyAs(ctx context.Context, name string, to io.Writer, content io.Reader) (file, error) {
	// Copying in pieces lets an interrupt through.
	const piece = 16 << 20
	sum, size := sha256.New(), int64(0)
	for ctx.Err() == nil {
		copied, err := io.CopyN(io.MultiWriter(to, sum), content, piece)
		if size += copied; errors.Is(err, io.EOF) {
			return file{name, size, hex.EncodeToString(sum.Sum(nil))}, nil
		} else if err != nil {
			return file{}, err
		}
	}
	return file{}, ctx.Err()
}

// reading hands a file's content to use.
func reading(path string, use func(io.Reader) (file, error)) (file, error) {
	opened, err := os.Open(path)
	if err != nil {
		return file{}, err
	}
	defer func() { _ = opened.Close() }()
	return use(opened)
}

// pack adds an entry to an archive. A name that ends in a slash is a folder's.
func pack(ctx context.Context, archive *zip.Writer, name string, content io.Reader) (file, error) {
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
	if err != nil {
		return file{}, err
	}
	return copyAs(ctx, name, entry, content)
}
