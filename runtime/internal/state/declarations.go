package state

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// Declarations say what some of a dataset's variables stand for. Each that is set lasts while its
// variables keep their values, and the rows stay those of the same observations.
type Declarations struct {
	// Panel names the id and the time that lag and lead go by.
	Panel    *Panel
	Survival *Survival
	Survey   *Survey
}

// Declaration is any one of them.
type Declaration interface {
	// Words gives what messages call it, the command that makes it, and what they call any of its variables.
	Words() (title, command, variable string)
	// fields gives the places of its variables, which are empty for those left out.
	fields() []*expr.Field
}

// Survival declares right-censored times. Without a Failure every row fails.
type Survival struct {
	Time, Failure expr.Field
	// FailsAt holds the values of Failure that are failures, each a float64 or a string. If there are none, all but 0 are.
	FailsAt []any
}

// MostFailureValues bounds FailsAt.
const MostFailureValues = 100

// Survey declares a design of one stage. Any part may be absent; without a Unit each row is one.
type Survey struct {
	Unit, Weight, Strata expr.Field
	// Correction holds each stratum's population of units or, if at most 1, its sampling fraction.
	Correction expr.Field
	// Thinned says that rows were dropped since, and that the user was told what that does.
	Thinned bool
}

// Words implements Declaration.
func (p *Panel) Words() (title, command, variable string) {
	return "panel", p.DeclaredBy, "its id or its time"
}

// Words implements Declaration.
func (*Survival) Words() (title, command, variable string) {
	return "survival outcome", "stset", "its time or its failure"
}

// Words implements Declaration.
func (*Survey) Words() (title, command, variable string) {
	return "survey design", "svyset", "one of its variables"
}

func (p *Panel) fields() []*expr.Field    { return []*expr.Field{&p.ID, &p.Time} }
func (s *Survival) fields() []*expr.Field { return []*expr.Field{&s.Time, &s.Failure} }
func (s *Survey) fields() []*expr.Field {
	return []*expr.Field{&s.Unit, &s.Weight, &s.Strata, &s.Correction}
}

// All lists those that are set.
func (d Declarations) All() (all []Declaration) {
	d.Revised(func(one Declaration) bool {
		all = append(all, one)
		return true
	})
	return all
}

// Revised gives copies of the declarations, less those that keep refuses. It may alter the copy that it is given.
func (d Declarations) Revised(keep func(Declaration) bool) Declarations {
	return Declarations{revised(d.Panel, keep), revised(d.Survival, keep), revised(d.Survey, keep)}
}

func revised[T any, P interface {
	*T
	Declaration
}](old P, keep func(Declaration) bool) P {
	if old == nil {
		return nil
	}
	if copied := P(new(*old)); keep(copied) {
		return copied
	}
	return nil
}

// Moved gives the declarations of data whose variables all got new fields, and kept their places.
func (d Declarations) Moved(from, to expr.Schema) Declarations {
	before := from.Fields()
	return d.Revised(func(one Declaration) bool {
		for _, field := range one.fields() {
			if at := slices.Index(before, *field); at >= 0 {
				*field = to[at].Field
			}
		}
		return true
	})
}

// Declared gives the variable that a declaration names, unless it names none there.
func (d *Dataset) Declared(field expr.Field) (column expr.Column, named bool) {
	if found := d.columnsOf(field); found != nil {
		return found[0], true
	}
	return column, false
}

// DeclaredColumns gives the variables that any declaration names.
func (d *Dataset) DeclaredColumns() (columns expr.Schema) {
	for _, one := range d.All() {
		for _, field := range one.fields() {
			columns = append(columns, d.columnsOf(*field)...)
		}
	}
	return columns
}

// Bears reports whether the data have all the variables that a declaration names.
func (d *Dataset) Bears(one Declaration) bool {
	return !slices.ContainsFunc(one.fields(), func(field *expr.Field) bool { return *field != "" && d.columnsOf(*field) == nil })
}

// Failed is true in a row that ends in a failure, and missing where the variable, which is the declared one, is.
func (s *Survival) Failed(failure expr.Column) *expr.Expr {
	value := failure.Ref().Number()
	if s.FailsAt == nil {
		return expr.Relate(expr.NotEqual, value, expr.Int(0))
	}
	matches := make([]*expr.Expr, len(s.FailsAt))
	for i, code := range s.FailsAt {
		switch code := code.(type) {
		case string:
			matches[i] = expr.Relate(expr.Equal, value, expr.String(code))
		case float64:
			matches[i] = expr.Relate(expr.Equal, value, expr.Real(code))
		}
	}
	return expr.Any(matches...)
}
