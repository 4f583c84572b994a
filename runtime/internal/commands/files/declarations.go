package files

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/models"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// declarations gives what all the files that were read declare.
func (l *loader) declarations() (formats.Declarations, error) {
	switch distinct := slices.Compact(slices.Clone(l.declared)); {
	case len(distinct) > 1:
		return formats.Declarations{}, formats.Errorf("its files do not all have the same declarations")
	case len(distinct) == 0 || distinct[0] == "":
		return formats.Declarations{}, nil
	}
	return formats.DecodeDeclarations(l.declared[0])
}

// noteDeclarations is silent about those that cannot be read, since they were not asked for.
func (l *loader) noteDeclarations() {
	if stored, err := l.declarations(); err == nil && described(stored) != "" {
		l.notef(result.Quiet, "Saved with the file, and put in force only by the option declared: %s.", described(stored))
	}
}

// declare carries out the option declared. A named table has kept its own.
func (l *loader) declare(ctx context.Context, data *state.Dataset, name syntax.Text) error {
	stored, err := l.declarations()
	if data.Table != "" {
		stored = storedOf(data)
	} else if err == nil {
		if data.Declarations, err = declarationsOf(stored, data.Columns); err == nil {
			// Another program may have changed the rows and kept the metadata.
			err = models.CheckDeclarations(ctx, l.c, data)
		}
	}
	if err == nil && described(stored) == "" {
		return lang.Errorf(lang.FileError, "%s has no declarations", name.Text).At(name.Span).
			Hintf("leave out declared; save keeps those of panel, xtset, tsset, stset and svyset, in Parquet and Feather")
	}
	_, isOfFormat := errors.AsType[*formats.Error](err)
	if _, isOfData := errors.AsType[*lang.Error](err); isOfFormat || isOfData && ctx.Err() == nil {
		return lang.Errorf(lang.FileError, "cannot declare %s: %w", name.Text, err).At(name.Span).Hintf("leave out declared to load the data alone")
	}
	l.notef(result.Quiet, "Declared: %s.", described(stored))
	return err
}

// described is empty if nothing is declared.
func described(stored formats.Declarations) string {
	var parts []string
	switch p := stored.Panel; {
	case p == nil:
	case p.ID == "":
		parts = append(parts, "a series over "+p.Time)
	case p.Time == "":
		parts = append(parts, "a panel of "+p.ID)
	default:
		parts = append(parts, "a panel of "+p.ID+" over "+p.Time)
	}
	if stored.Survival != nil {
		parts = append(parts, "survival times in "+stored.Survival.Time)
	}
	if stored.Survey != nil {
		parts = append(parts, "a survey design")
	}
	return strings.Join(parts, ", ")
}
