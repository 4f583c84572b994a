// Package archive takes one table out of a zip archive. No name in an archive becomes a path.
package archive

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
)

// Unpack copies the member of that name, or else the archive's only table, to a scratch path with the member's extension.
func Unpack(ctx context.Context, from, member string, scratch func(extension string) string, about *formats.Table) (string, error) {
	archive, files, err := open(from)
	if err != nil {
		return "", err
	}
	defer func() { _ = archive.Close() }()
	chosen, err := choose(files, member)
	if err != nil {
		return "", err
	}
	if others := slices.DeleteFunc(files, func(f *zip.File) bool { return f == chosen }); member == "" && len(others) > 0 {
		about.Note("Read %s from the archive, which also holds %s.", nameOf(chosen), list(others))
	}
	to := scratch(extensionOf(chosen))
	return to, extract(ctx, chosen, to)
}

// open gives an archive's files, without the clutter.
func open(from string) (io.Closer, []*zip.File, error) {
	archive, err := zip.OpenReader(from)
	if errors.Is(err, zip.ErrFormat) {
		return nil, nil, formats.Errorf("it is not a zip archive, or is cut short")
	} else if err != nil {
		return nil, nil, err
	}
	return archive, slices.DeleteFunc(slices.Clone(archive.File), isClutter), nil
}

// nameOf mends the names of archives from Windows, which may have backslashes and be in any encoding.
func nameOf(f *zip.File) string {
	return strings.ToValidUTF8(strings.ReplaceAll(f.Name, `\`, "/"), "?")
}

func extensionOf(f *zip.File) string {
	name := strings.ToLower(nameOf(f))
	inner := strings.TrimSuffix(name, ".gz")
	return path.Ext(inner) + name[len(inner):]
}

func list(files []*zip.File) string { return formats.List(namesOf(files)) }

func namesOf(files []*zip.File) []string {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = nameOf(f)
	}
	return names
}

// isClutter knows folders, and what macOS and Office leave beside files.
func isClutter(f *zip.File) bool {
	base := path.Base(nameOf(f))
	return strings.HasSuffix(nameOf(f), "/") || strings.HasPrefix(base, ".") || strings.HasPrefix(base, "~$")
}

func choose(files []*zip.File, member string) (*zip.File, error) {
	var tables, texts, named []*zip.File
	for _, f := range files {
		switch format, err := datafile.FormatOf(nameOf(f)); {
		case err != nil, format.Is(datafile.Zip):
			continue
		case extensionOf(f) == ".txt":
			texts = append(texts, f)
		default:
			tables = append(tables, f)
		}
		if member == nameOf(f) {
			return f, nil
		}
		if matches, _ := path.Match(member, path.Base(nameOf(f))); matches {
			named = append(named, f)
		}
	}
	// Beside a table of another format, a .txt file is its description or its licence.
	if tables == nil {
		tables = texts
	}
	if member != "" {
		tables = named
	}
	switch {
	case len(files) == 0:
		return nil, formats.Errorf("the archive is empty")
	case len(tables) == 0 && member != "":
		return nil, formats.Errorf("it holds no table named %s", member).WithHint("it holds %s", list(files))
	case len(tables) == 0:
		return nil, formats.Errorf("it holds no table in a known format").WithHint("it holds %s", list(files))
	case len(tables) > 1:
		largest := slices.MaxFunc(tables, func(a, b *zip.File) int { return cmp.Compare(a.UncompressedSize64, b.UncompressedSize64) })
		return nil, formats.Errorf("it holds several tables: %s", list(tables)).WithHint("choose one, as in member(%q)", nameOf(largest))
	}
	return tables[0], nil
}

// extract trusts the declared size, since archive/zip fails a member that passes it.
func extract(ctx context.Context, f *zip.File, to string) (err error) {
	const encrypted, piece = 0x1, 8 << 20
	if f.Flags&encrypted != 0 {
		return formats.Errorf("%s is protected by a password", nameOf(f)).WithHint("unpack it first")
	}
	if err := formats.CheckUnpacked(f.CompressedSize64, f.UncompressedSize64); err != nil {
		return err
	}
	content, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return formats.Errorf("%s is packed by a method other than deflate", nameOf(f)).WithHint("unpack it first")
	} else if err != nil {
		return damaged(f, err)
	}
	target, err := os.Create(to)
	if err != nil {
		return errors.Join(err, content.Close())
	}
	defer func() { err = cmp.Or(err, target.Close(), content.Close()) }()
	for err == nil && ctx.Err() == nil {
		_, err = io.CopyN(target, content, piece)
	}
	if _, fromDisk := errors.AsType[*os.PathError](err); fromDisk {
		return err
	}
	if err == nil || err == io.EOF {
		return ctx.Err()
	}
	return damaged(f, err)
}

func damaged(f *zip.File, cause error) error {
	return formats.Errorf("its member %s is damaged: %v", nameOf(f), cause)
}
