package files

import (
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/statfile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var (
	sasKinds      = []datafile.Kind{datafile.SAS, datafile.SASTransport}
	labelledKinds = append([]datafile.Kind{datafile.Stata, datafile.SPSS, datafile.SPSSPortable}, sasKinds...)
)

// labelledOptions are those of the statistical packages' formats.
func labelledOptions(g *syntax.Grammar, o *formatOptions) {
	declareFlag(g, o, "reasons", "add VAR_reason for each variable with .a to .z or user-missing values, holding their labels", labelledKinds, &o.Reasons)
	declare(g, o, "catalog", syntax.Path, "the .sas7bcat file with the value labels of SAS data; by default the one beside them", sasKinds,
		func(name syntax.Text) { o.Catalog = statfile.Catalog{Name: name.Text, Chosen: true} })
}
