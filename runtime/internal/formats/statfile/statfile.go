// Package statfile reads the files of SPSS and SAS, with pyreadstat but for SPSS's portable format.
//
// Both programs store only doubles and text, so a first pass over the values chooses each column's type.
package statfile

import (
	"context"
	"io"
	"math"

	"golang.org/x/text/encoding"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/python"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Kind is a format, under the name by which the Python reader knows it.
type Kind string

// The formats of Read.
const (
	SPSS         Kind = "sav"
	SAS          Kind = "sas7bdat"
	SASTransport Kind = "xport"
)

// Options are the user's choices.
type Options struct {
	// Encoding replaces the file's own when Encoded is set. Nil is UTF-8.
	Encoding encoding.Encoding
	Encoded  bool
	// Reasons adds a variable for each that has user-missing or special missing values.
	Reasons bool
	Catalog Catalog
	// Member chooses among the datasets of a transport file.
	Member string
	Host   python.Host
}

// dictionary is all of a file but its rows.
type dictionary struct {
	Variables []variable
	Sets      map[string][]valueLabel
}

type variable struct {
	Name, Label string
	// Format is the display format's name, in capitals and with no width.
	Format string
	// Set names its value labels.
	Set    string
	IsText bool
	// Missing are SPSS's user-missing values, each as its least and greatest.
	Missing [][2]value
}

// value is a cell or a code. Its Number is NaN if it is missing, and then its last byte is SAS's letter, if it has one.
type value struct {
	Number double
	Text   string
}

type double float64

func (d double) tag() byte {
	if !math.IsNaN(float64(d)) {
		return 0
	}
	return byte(math.Float64bits(float64(d)))
}

// systemMissing is a NaN with no letter.
var systemMissing = double(math.Float64frombits(0x7ff8 << 48))

// chunk is some rows, by variable.
type chunk []cells

// cells holds numbers or texts.
type cells struct {
	numbers []double
	texts   []string
}

func (c *cells) len() int { return len(c.numbers) + len(c.texts) }

func (c *cells) at(row int) value {
	if len(c.texts) > 0 {
		return value{Text: c.texts[row]}
	}
	return value{Number: c.numbers[row]}
}

// dataset is a file of any of the formats.
type dataset struct {
	dictionary
	program *program
	// chunks may be called again.
	chunks func(yield func(chunk) error) error
}

// Read opens a file through pyreadstat. The table's rows can be read until ctx ends.
func Read(ctx context.Context, path string, kind Kind, o Options) (*formats.Table, error) {
	data, err := convert(ctx, path, kind, o)
	if err != nil {
		return nil, err
	}
	table := &formats.Table{}
	if kind != SPSS {
		if data.Sets, err = o.catalogSets(ctx, data.Variables, table); err != nil {
			return nil, err
		}
	}
	return table, data.become(table, o.Reasons)
}

// ReadPortable opens an SPSS portable file.
func ReadPortable(ctx context.Context, from io.ReaderAt, size int64, o Options) (*formats.Table, error) {
	data, err := openPortable(ctx, from, size, o.Encoding)
	if err != nil {
		return nil, err
	}
	table := &formats.Table{}
	return table, data.become(table, o.Reasons)
}

func (d *dataset) become(table *formats.Table, withReasons bool) error {
	columns := make([]column, len(d.Variables))
	for i, v := range d.Variables {
		columns[i] = column{variable: v, program: d.program, clock: d.program.clockOf(v)}
	}
	err := d.chunks(func(rows chunk) error {
		for i := range columns {
			columns[i].survey(&rows[i])
		}
		return nil
	})
	if err != nil {
		return err
	}
	describe(columns, table)
	d.attachLabels(columns, table)
	table.SettleNames()
	marked := make([]bool, len(columns))
	for i := range columns {
		marked[i] = columns[i].hasReasons
	}
	if withReasons {
		table.AddReasons(d.program.missingCodes, marked)
	} else {
		table.OfferReasons(d.program.missingCodes, marked)
	}
	table.Rows = func(yield func(*plan.Batch) error) error {
		return d.chunks(func(rows chunk) error {
			batch := formats.NewBatch(table.Schema, rows[0].len())
			for i, to := 0, batch.Vectors; i < len(columns); i, to = i+1, to[1:] {
				if columns[i].fill(&to[0], &rows[i]); withReasons && marked[i] {
					to = to[1:]
					formats.FillReasons(&to[0], func(row int) string { return columns[i].reason(rows[i].at(row)) })
				}
			}
			return yield(batch)
		})
	}
	return nil
}

func checkVariables(count int) error {
	if count == 0 {
		return formats.Errorf("it has no variables")
	}
	return formats.CheckWidth(count)
}
