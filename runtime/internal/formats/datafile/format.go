// Package datafile chooses a file's format by its name, and reads or writes it with that format's package.
// Parquet is named here, but engines read and write it themselves.
package datafile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// Kind is a format, under the name by which messages call it.
type Kind string

// The formats.
const (
	Parquet   Kind = "Parquet"
	CSV       Kind = "CSV"
	TSV       Kind = "TSV"
	Stata     Kind = "Stata"
	Excel     Kind = "Excel"
	Feather   Kind = "Feather"
	JSON      Kind = "JSON"
	JSONLines Kind = "JSON Lines"

	OldExcel     Kind = "old Excel"
	SPSS         Kind = "SPSS"
	SPSSPortable Kind = "SPSS portable"
	SAS          Kind = "SAS"
	SASTransport Kind = "SAS transport"
	SQLite       Kind = "SQLite"
	Zip          Kind = "zip"
)

// Format is what a file's name says about it.
type Format struct {
	Kind    Kind
	Gzipped bool
}

var kindOfExtension = map[string]Kind{
	".parquet": Parquet, ".pq": Parquet, ".csv": CSV, ".txt": CSV, ".tsv": TSV, ".tab": TSV, ".dta": Stata, ".xlsx": Excel,
	".feather": Feather, ".arrow": Feather, ".ipc": Feather, ".json": JSON, ".jsonl": JSONLines, ".ndjson": JSONLines,
	".dat": CSV, ".prn": CSV, ".fwf": CSV, ".asc": CSV, ".xls": OldExcel, ".sav": SPSS, ".zsav": SPSS, ".por": SPSSPortable, ".sas7bdat": SAS, ".xpt": SASTransport,
	".sqlite": SQLite, ".sqlite3": SQLite, ".db": SQLite, ".zip": Zip,
}

// Is reports whether the format is one of those kinds.
func (f Format) Is(kinds ...Kind) bool { return slices.Contains(kinds, f.Kind) }

// CheckWritable refuses a format that is only read.
func (f Format) CheckWritable() error {
	switch {
	case f.Is(OldExcel):
		return formats.Errorf(".xls is Excel's old format, which is only read").WithHint("write .xlsx")
	case f.Is(SPSS, SPSSPortable, SAS, SASTransport):
		return formats.Errorf("%s files are only read", f.Kind).WithHint("write .dta, which SPSS and SAS read with its labels")
	case f.Is(Zip):
		return formats.Errorf("zip archives are only read").WithHint("write .csv.gz or .parquet, which are compressed")
	}
	return nil
}

// FormatOf reads a name's extension, in any case.
func FormatOf(name string) (Format, error) {
	name, gzipped := strings.CutSuffix(strings.ToLower(name), ".gz")
	extension := filepath.Ext(name)
	format := Format{kindOfExtension[extension], gzipped}
	const hint = "the extensions are .parquet, .csv, .tsv, .txt, .dta, .xlsx, .feather, .json, .jsonl and .sqlite, and for reading " +
		".xls, .sav, .zsav, .por, .sas7bdat, .xpt and .zip; text formats may add .gz"
	switch {
	case extension == "":
		return format, formats.Errorf("its name has no extension to tell its format").WithHint(hint)
	case format.Kind == "":
		return format, formats.Errorf("%s is not a known format", extension).WithHint(hint)
	case gzipped && !format.Is(CSV, TSV, JSON, JSONLines):
		return format, formats.Errorf("%s files cannot be gzipped", format.Kind).WithHint(hint)
	}
	return format, nil
}
