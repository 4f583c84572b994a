package command

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// Stack is Merge for sources that are put one under another. Text without a value takes the type of the others,
// since that is how an empty column of a text file or a workbook loads.
func (c *Checker) Stack(ctx context.Context, name syntax.Text, sources ...Source) (expr.Column, []*expr.Expr, error) {
	sources, err := c.MarkEmpty(ctx, sources, func(t expr.Type) bool { return t == expr.Varchar })
	if err != nil {
		return expr.Column{}, nil, err
	}
	return c.Merge(ctx, name, sources...)
}

// MarkEmpty sets Empty on the sources that have no value and a type that mayYield. It reads nothing if the domains agree.
func (c *Checker) MarkEmpty(ctx context.Context, sources []Source, mayYield func(expr.Type) bool) ([]Source, error) {
	if _, _, clash := Clash(sources); !clash {
		return sources, nil
	}
	sources = slices.Clone(sources)
	for i, source := range sources {
		if !source.hasType() || !mayYield(source.Type) {
			continue
		}
		hasValue := source.Ref().Present()
		if source.Type == expr.Varchar {
			// A file that quotes its cells has "" for each one of an empty column.
			hasValue = expr.Relate(expr.NotEqual, source.Ref(), expr.String(""))
		}
		present, err := c.query.Counts(ctx, *source.Rows, expr.CountWhere(hasValue))
		if err != nil {
			return nil, err
		}
		sources[i].Empty = present[0] == 0
	}
	return sources, nil
}

// Clash finds two sources of different domains.
func Clash(sources []Source) (first, other Source, found bool) {
	for _, source := range sources {
		switch {
		case !source.hasType():
		case first.Column == nil:
			first = source
		case source.Type.Domain() != first.Type.Domain():
			return first, source, true
		}
	}
	return first, other, false
}

func (s Source) hasType() bool { return s.Column != nil && !s.Empty }
