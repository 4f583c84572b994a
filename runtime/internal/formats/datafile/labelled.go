package datafile

import (
	"context"
	"os"

	"golang.org/x/text/encoding"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/dta"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/python"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/statfile"
)

// LabelledOptions are the user's choices for the statistical packages' formats.
type LabelledOptions struct {
	// Reasons adds a variable for each whose missing values say why.
	Reasons bool
	Catalog statfile.Catalog
	// Dataset chooses among those of a SAS transport file.
	Dataset string
}

func readLabelled(ctx context.Context, file *os.File, size int64, kind Kind, from encoding.Encoding, o Options) (*formats.Table, error) {
	options := statfile.Options{
		Encoding: from, Encoded: o.Encoding != "", Reasons: o.Reasons, Catalog: o.Catalog, Member: o.Dataset,
		Host: python.Host{Interpreter: o.Python, Scratch: o.Scratch},
	}
	switch kind {
	case SPSS:
		return statfile.Read(ctx, file.Name(), statfile.SPSS, options)
	case SPSSPortable:
		return statfile.ReadPortable(ctx, file, size, options)
	case SAS:
		return statfile.Read(ctx, file.Name(), statfile.SAS, options)
	case SASTransport:
		return statfile.Read(ctx, file.Name(), statfile.SASTransport, options)
	}
	return dta.Read(ctx, file, size, dta.Options{Encoding: from, Encoded: options.Encoded, Reasons: o.Reasons})
}
