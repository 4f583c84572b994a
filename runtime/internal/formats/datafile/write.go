package datafile

import (
	"bufio"
	"cmp"
	"compress/gzip"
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
}

// Write writes a table to path, which should be the temporary file of atomicfile.Replace.
// Of the options, Delimiter and Sheet apply.
func Write(path string, format Format, o Options, table *formats.Table) (err error) {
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
		return cmp.Or(write(packed, format.Kind, o, table), packed.Close(), buffered.Flush())
	}
	return cmp.Or(write(buffered, format.Kind, o, table), buffered.Flush())
}

func write(to io.Writer, kind Kind, o Options, table *formats.Table) error {
	switch kind {
	case Excel:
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
