package plan

import (
	"os"
	"time"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// Owner is the engine that a source belongs to. Package engine gives it its meaning.
type Owner any

// Table is a write-once table that an engine has stored.
type Table struct {
	Owner Owner
	// Handle is how its engine finds the table, and means nothing to anyone else.
	Handle  any
	Columns expr.Schema
	// Position is a BIGINT field that rises with the order in which the rows were stored. It may be
	// among the Columns or, in an engine that keeps rows in place, be worked out from their places.
	Position expr.Field
	Rows     int64
	// Bytes estimates the memory that the table takes. Shares, unless nil, splits that into parts that other tables may have too.
	Bytes  int64
	Shares []Share
	// Files are those that it still reads: private ones in which some of its columns lie, or on a cluster those that it is made from.
	Files []*File
	// Remade is true of a table that can be read even after it is freed, since its engine then makes it again.
	Remade bool
}

// Share is memory that several tables may use. Of those with one Of, the largest includes the others.
type Share struct {
	Of    *byte
	Bytes int64
}

// BytesOf estimates the memory that some tables take together.
func BytesOf(tables []*Table) (bytes int64) {
	counted := map[*byte]int64{}
	for _, table := range tables {
		if table.Shares == nil {
			bytes += table.Bytes
		}
		for _, share := range table.Shares {
			if more := share.Bytes - counted[share.Of]; more > 0 {
				bytes, counted[share.Of] = bytes+more, share.Bytes
			}
		}
	}
	return bytes
}

// File is a Parquet file that plans read. Its bytes never change, but Path moves to a private
// copy when the data become eager or the original is about to be replaced.
type File struct {
	// Path is absolute, or is the address of a file that only a cluster sees.
	Path string
	// Info is the file at Path as it was when first read. It is nil if only a cluster sees the file.
	Info os.FileInfo
	// Private is true when the session owns the file at Path.
	Private bool
	// Listed is set on a file that a cluster reads.
	Listed *Listing
}

// Listing is a file as a cluster saw it.
type Listing struct {
	// URI is percent-encoded, as the cluster spells it.
	URI      string
	Size     int64
	Modified time.Time
	// Rows is UnknownRows unless the file's footer was read. FirstGroupRows counts those of its first row group, and is otherwise 0.
	Rows, FirstGroupRows int64
}

// Verify fails when the file is no longer the one that was opened. A cluster checks those that only it sees.
func (f *File) Verify() error {
	if f.Info == nil {
		return nil
	}
	const hint = "use the file again; without lazy, use keeps a private copy"
	now, err := os.Stat(f.Path)
	if err != nil {
		return lang.Errorf(lang.FileError, "the data's source is gone: %w", err).Hintf(hint)
	}
	if !SameVersion(now, f.Info) {
		return lang.Errorf(lang.FileError, "%s has changed since it was opened", f.Path).Hintf(hint)
	}
	return nil
}

// SameVersion reports whether a file was neither replaced nor written to between two looks at it.
func SameVersion(a, b os.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// ColumnsOf gives those that a source has of its own.
func ColumnsOf(scan Node) expr.Schema {
	if stored, isStored := scan.(*ScanStored); isStored {
		return stored.Table.Columns
	}
	return scan.(*ScanFiles).Columns
}

// Sources lists the stored tables and the files that plans read.
func Sources(roots ...Node) (tables []*Table, files []*File) {
	seen := map[any]bool{}
	Walk(func(node Node) {
		var read []*File
		switch scan := node.(type) {
		case *ScanStored:
			if !seen[scan.Table] {
				tables, seen[scan.Table], read = append(tables, scan.Table), true, scan.Table.Files
			}
		case *ScanFiles:
			read = scan.Files
		}
		for _, file := range read {
			if !seen[file] {
				files, seen[file] = append(files, file), true
			}
		}
	}, roots...)
	return tables, files
}
