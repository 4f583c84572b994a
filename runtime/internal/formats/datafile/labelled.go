package datafile

import (
	"context"
	"os"

	"golang.org/x/text/encoding"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/dta"
)

// LabelledOptions are the user's choices for the statistical packages' formats.
type LabelledOptions struct{}

func readLabelled(ctx context.Context, file *os.File, size int64, _ Kind, from encoding.Encoding, o Options) (*formats.Table, error) {
	return dta.Read(ctx, file, size, dta.Options{Encoding: from, Encoded: o.Encoding != ""})
}
