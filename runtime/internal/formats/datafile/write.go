package datafile

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"io"
	"os"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/delimited"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/dta"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/feather"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/jsonfile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/xlsx"
)

// WriteOptions are the user's choices for writing alone.
type WriteOptions struct {
	// Modify keeps a workbook's other sheets. Existing is then the workbook's path, if there is one.
	Modify   bool
	Existing string
	// BOM starts a text file with a byte-order mark, without which Excel does not take it for UTF-8.
	BOM bool
}

// Write writes a table to path, which should be the temporary file of atomicfile.Replace.
// Of the options, Delimiter, Sheet and the WriteOptions apply.
func Write(ctx context.Context, path string, format Format, o Options, table *formats.Table) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	if format.Kind == Stata {
		return dta.Write(file, table)
	}
	buffered := bufio.NewWriterSize(file, 1<<18)
	if format.Gzipped {
		packed := gzip.NewWriter(buffered)
		return cmp.Or(write(ctx, packed, format.Kind, o, table), packed.Close(), buffered.Flush())
	}
	return cmp.Or(write(ctx, buffered, format.Kind, o, table), buffered.Flush())
}

func write(ctx context.Context, to io.Writer, kind Kind, o Options, table *formats.Table) error {
	if o.BOM {
		if _, err := io.WriteString(to, "\ufeff"); err != nil {
			return err
		}
	}
	switch kind {
	case Excel:
		if o.Existing != "" {
			return modifyWorkbook(ctx, to, o, table)
		}
		return xlsx.Write(to, table, o.Sheet)
	case Feather:
		return feather.Write(to, table)
	case JSON, JSONLines:
		return jsonfile.Write(to, table, kind == JSONLines)
	case TSV:
		return delimited.Write(to, table, cmp.Or(o.Delimiter, '\t'))
	}
	return delimited.Write(to, table, cmp.Or(o.Delimiter, ','))
}

func modifyWorkbook(ctx context.Context, to io.Writer, o Options, table *formats.Table) error {
	existing, err := os.Open(o.Existing)
	if err != nil {
		return err
	}
	defer func() { _ = existing.Close() }()
	info, err := existing.Stat()
	if err != nil {
		return err
	}
	return xlsx.Modify(ctx, to, existing, info.Size(), table, o.Sheet)
}
