package command

import (
	"time"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// commonUnit refuses durations that count different units, as two versions of pandas write them.
func commonUnit(name syntax.Text, sources []Source) (time.Duration, error) {
	var finest, coarsest Source
	for _, source := range sources {
		if !source.hasType() || source.Unit == 0 {
			continue
		}
		if finest.Column == nil || source.Unit < finest.Unit {
			finest = source
		}
		if coarsest.Column == nil || source.Unit > coarsest.Unit {
			coarsest = source
		}
	}
	switch {
	case finest.Column == nil:
		return 0, nil
	case finest.Unit == coarsest.Unit:
		return finest.Unit, nil
	}
	return 0, lang.Errorf(lang.TypeMismatch, "%s counts %s in %s, but %s in %s",
		lang.QuoteName(name.Text), expr.UnitName(coarsest.Unit), coarsest.Place, expr.UnitName(finest.Unit), finest.Place).At(name.Span).
		Hintf("convert it in %s first, with transform (%[2]s = %[2]s * %d)", coarsest.Place, lang.QuoteName(coarsest.Name), int64(coarsest.Unit/finest.Unit))
}
