package stats

import (
	"context"
	"errors"
	"fmt"
)

// Reducer totals formulas over an estimation sample whose rows are too many to scan here. Its variables are the Source's.
//
// It is given only Number, Variable, Add, Subtract, Multiply, Divide, Power, Exp, Ln, Abs, Floor, Equals, Below,
// Choice and SumWithin, and equal parts are one pointer. It may give NaN in the place of an infinity, but a sum
// must never pass over a row. Only a factor is read as a Variable; other categorical variables only make groups.
type Reducer interface {
	// Totals makes one pass. Over no rows, each total is 0 or NaN.
	Totals(ctx context.Context, totals []Total) ([]float64, error)
	// AcrossGroups takes totals within each group of some variables, and gives totals of those, which it reads as Variables.
	AcrossGroups(ctx context.Context, by []int, within, across []Total) ([]float64, error)
	// Groups has a row for each group of some variables, with their codes and then its totals.
	Groups(by []int, totals []Total) Source
	// Levels counts those of a factor, and is 0 for any other variable.
	Levels(variable int) int
	// Sample has a fair part of the rows, of about so many numbers, out of that many rows in all. It is whole if they fit.
	Sample(cells, rows int) (sample Source, whole bool)
}

// Total is a statistic of a formula of one row.
type Total struct {
	Kind TotalKind
	Of   *Formula
}

// TotalKind says which statistic a Total is.
type TotalKind int

// The kinds of Total.
const (
	SumOf TotalKind = iota
	LeastOf
	MostOf
)

// MaxTotals bounds those of one pass. They are asked for TotalsInQuery at a time where that can be done,
// since a cluster compiles no wider query, and is then many times as slow for each total.
const (
	MaxTotals     = 2000
	TotalsInQuery = 45
)

// ErrNeedsRows says that a Reducer will not do, though a Source would. ErrTooWide is one reason.
var (
	ErrNeedsRows = errors.New("this needs the rows themselves")
	ErrTooWide   = fmt.Errorf("%w, as it takes more than %d totals", ErrNeedsRows, MaxTotals)
)

// Rows is a Source, or a Reducer in its place. What takes Rows may give ErrNeedsRows of the latter.
type Rows interface{ rows() frame }

func (s Source) rows() frame { return frame{source: s} }

// Reduced makes Rows of a Reducer.
type Reduced struct{ Reducer }

// rows gives a frame in which any pass that is not stated as totals fails.
func (r Reduced) rows() frame {
	return frame{reducer: r.Reducer, source: func(context.Context, func([][]float64) error) error { return ErrNeedsRows }}
}

// FitReduced gives the same as the model's own Fit, to within rounding, or else ErrNeedsRows.
func FitReduced(ctx context.Context, model Model, r Reducer) (*Fit, error) {
	// A method would pass to the models that embed these, and fit the wrong one.
	switch m := model.(type) {
	case Linear:
		return m.fitOver(ctx, m.reducing(r))
	case Likelihood:
		return m.fitOver(ctx, m.reducing(r))
	case Panel:
		return m.fitOver(ctx, m.reducing(r))
	case Means:
		return m.fitOver(ctx, m.reducing(r))
	case TwoStage:
		return m.fitOver(ctx, m.reducing(r))
	case TwoStepGMM:
		return m.fitOver(ctx, m.reducing(r))
	}
	return nil, ErrNeedsRows
}

// reducing leaves the Reducer out under a survey's design, whose variance is not stated as totals, so that the first pass fails and not the last.
func (s Spec) reducing(r Reducer) frame {
	if s.Design != nil {
		r = nil
	}
	return Reduced{r}.rows()
}

// with gives a frame of the same rows.
func (f frame) with(terms []Term, weight *Weight) frame {
	return frame{source: f.source, reducer: f.reducer, terms: terms, weight: weight}
}

// reduces reports whether passes are made as totals.
func (f frame) reduces() bool { return f.reducer != nil && (f.adjust == nil || f.adjusted != nil) }

// formulas gives the columns, not yet weighted.
func (f frame) formulas() []*Formula {
	columns := make([]*Formula, len(f.terms))
	for j, term := range f.terms {
		columns[j] = term.formula()
	}
	if f.adjusted != nil {
		f.adjusted(columns)
	}
	return columns
}

func (t Term) formula() *Formula {
	product := Constant(1)
	for _, part := range t.Parts {
		product = product.times(part.formula())
	}
	return product
}

func (p Part) formula() *Formula {
	if p.Indicator {
		return variableOf(p.Variable).is(float64(p.Level))
	}
	return variableOf(p.Variable)
}

func (w *Weight) formula() *Formula {
	if w == nil {
		return Constant(1)
	}
	return w.Term.formula()
}

func (o *Offset) formula() *Formula {
	switch {
	case o == nil:
		return Constant(0)
	case o.Logged:
		return o.Term.formula().ln()
	}
	return o.Term.formula()
}
