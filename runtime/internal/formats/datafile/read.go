package datafile

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/delimited"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/feather"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/jsonfile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/python"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/xlsx"
)

// Options are the user's choices. Each format takes those that apply to it.
type Options struct {
	Cells     cells.Options
	Delimiter byte
	Fields    []delimited.Field
	cells.Layout
	Encoding string
	Sheet    string
	Range    *xlsx.Range
	LabelledOptions
	WriteOptions

	// Python is the interpreter for the formats that need one, or "" for the usual one.
	Python string
	// Scratch gives a path with that extension, for a private file.
	Scratch func(extension string) string
}

// Read opens a file and gives it to use, which must read all its rows, and may be called twice; see formats.Table.Use.
func Read(ctx context.Context, path string, format Format, o Options, use func(*formats.Table) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	before, err := file.Stat()
	if err != nil {
		return err
	}
	if before.Size() == 0 {
		return formats.Errorf("it is empty")
	}
	// A reader may keep scratch files until its context ends.
	ctx, done := context.WithCancel(ctx)
	defer done()
	table, err := read(ctx, file, before.Size(), format, o)
	if err == nil {
		err = table.Use(use)
	}
	if after, statErr := file.Stat(); statErr == nil && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
		return cmp.Or[error](ctx.Err(), formats.Errorf("it changed while it was being read"))
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return formats.Errorf("it is cut short")
	}
	return err
}

func read(ctx context.Context, file *os.File, size int64, format Format, o Options) (*formats.Table, error) {
	if err := CheckSignature(file, format); err != nil {
		return nil, err
	}
	encoding, err := formats.Encoding(cmp.Or(o.Encoding, "utf-8"))
	if err != nil {
		return nil, err
	}
	open := func() (io.Reader, error) {
		stream := bufio.NewReaderSize(io.NewSectionReader(file, 0, size), 1<<18)
		if !format.Gzipped {
			return stream, nil
		}
		unpacked, err := gzip.NewReader(stream)
		return formats.Unpacked(unpacked, func() int64 { return size }), err
	}
	sheet := xlsx.Options{Cells: o.Cells, Sheet: o.Sheet, Range: o.Range, Layout: o.Layout}
	switch format.Kind {
	case Stata, SPSS, SPSSPortable, SAS, SASTransport:
		return readLabelled(ctx, file, size, format.Kind, encoding, o)
	case Excel:
		return xlsx.Read(ctx, file, size, sheet)
	case OldExcel:
		return xlsx.ReadOld(ctx, python.Host{Interpreter: o.Python, Scratch: o.Scratch}, file.Name(), o.Encoding, sheet)
	case Feather:
		return feather.Read(ctx, file, size)
	case JSON, JSONLines:
		stream, err := open()
		if err != nil {
			return nil, err
		}
		return jsonfile.Read(ctx, stream, jsonfile.Options{Cells: o.Cells, Lines: format.Kind == JSONLines, NoHeader: o.NoHeader, Encoding: encoding})
	}
	return delimited.Read(ctx, open, delimited.Options{
		Cells: o.Cells, Delimiter: o.Delimiter, Tabs: format.Kind == TSV, Fields: o.Fields, Layout: o.Layout, Encoding: encoding,
	})
}
