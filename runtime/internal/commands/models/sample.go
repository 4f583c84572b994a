package models

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// variable is a column as a model reads it: as a quantity or, if it has levels, as categories.
type variable struct {
	expr.Column
	value  *expr.Expr
	levels *plan.Levels
	// factor is set on a variable that is made into indicators. Its codes follow the order of its values.
	*factor
	// admit, when set, refuses a value that the model cannot take. Of remote rows it sees only the extremes, NaN and one fraction.
	admit func(float64) error
	// lack says why a row has no value.
	lack string
	// needed, when set, is true in the rows that must have a value. In the others, one that is missing is read as 0.
	needed *expr.Expr
	// pair, when set, has the positions of two categorical variables, whose combinations are this one's levels.
	pair []int
}

// require adds a rule for the values, beside any that the variable has in another role.
func (v *variable) require(rule func(float64) error) {
	if earlier := v.admit; earlier == nil {
		v.admit = rule
	} else {
		v.admit = func(value float64) error { return cmp.Or(earlier(value), rule(value)) }
	}
}

// sample is an estimation sample: those of some rows in which all of some variables have values.
type sample struct {
	rows       plan.Relation
	variables  []*variable
	operations []operation
}

// complete is the condition that a row has every value.
func (s sample) complete() *expr.Expr {
	conditions := make([]*expr.Expr, len(s.variables))
	for i, v := range s.variables {
		conditions[i] = v.sufficient()
	}
	return expr.All(conditions...)
}

// sufficient is the condition that a row has a value, or needs none.
func (v *variable) sufficient() *expr.Expr {
	if v.needed == nil {
		return v.value.Present()
	}
	return expr.Any(v.value.Present(), v.needed.IsTrue().Not())
}

// leftOut counts the rows that one scan passed over, and marks the variables to blame.
type leftOut struct {
	rows    int
	lacking []bool
}

// source is scan, but brings remote rows here only once, as each pass would be a job. The engine refuses to send too many.
func (s sample) source(c *command.Call, left *leftOut) stats.Source {
	if c.Query.IsRemote(s.rows) {
		return stats.Remembered(s.scan(c, left))
	}
	return s.scan(c, left)
}

// scan streams the sample. Incomplete rows are dropped here and not by the engine, so that the
// same scan can count them into left.
func (s sample) scan(c *command.Call, left *leftOut) stats.Source {
	// deciding has, for each variable, the column whose being missing leaves a row out.
	values, deciding := make([]plan.Named, len(s.variables)), everyRow(nil, len(s.variables))
	for i, v := range s.variables {
		if values[i].Expr = v.value; v.needed != nil {
			deciding[i], values = len(values), append(values, plan.Named{Expr: expr.Bool(true).Only(v.sufficient())})
		}
	}
	relation := s.rows.Project(values...)
	// Exact whole numbers then arrive as the machine integers that hold them.
	relation.Columns = relation.Columns.AsHeld()
	return func(ctx context.Context, yield func([][]float64) error) error {
		*left = leftOut{lacking: make([]bool, len(s.variables))}
		var kept []int
		chunk, buffers := make([][]float64, len(s.variables)), make([]buffer, len(s.variables))
		return c.Query.Stream(ctx, relation, func(batch *plan.Batch) error {
			kept = left.keep(kept, batch, deciding)
			for j, v := range s.variables {
				if v.pair != nil {
					chunk[j] = v.readPair(&buffers[j], chunk)
					continue
				}
				chunk[j] = v.read(&buffers[j], &batch.Vectors[j], kept, batch.Rows)
				for i := 0; v.admit != nil && i < len(kept); i++ {
					if err := v.admit(chunk[j][i]); err != nil {
						return err
					}
				}
			}
			return yield(chunk)
		})
	}
}

// buffer is the room in which one variable's values are read.
type buffer struct {
	codes   []int
	numbers []float64
	pairs   plan.Vector
	rows    []int
}

func (v *variable) read(room *buffer, vector *plan.Vector, kept []int, rows int) []float64 {
	switch room.numbers = room.numbers[:0]; {
	case v.needed != nil && slices.ContainsFunc(kept, vector.IsMissing):
		room.rows = slices.DeleteFunc(append(room.rows[:0], kept...), vector.IsMissing)
		present := slices.Clone(v.read(room, vector, room.rows, rows))
		room.numbers = room.numbers[:0]
		for _, row := range kept {
			if room.numbers = append(room.numbers, 0); !vector.IsMissing(row) {
				room.numbers[len(room.numbers)-1], present = present[0], present[1:]
			}
		}
	case v.levels != nil:
		room.codes = v.levels.Meet(room.codes[:0], vector, kept)
		for _, code := range room.codes {
			room.numbers = append(room.numbers, float64(code))
		}
	case len(kept) == rows:
		return vector.Floats[:rows]
	default:
		for _, row := range kept {
			room.numbers = append(room.numbers, vector.Floats[row])
		}
	}
	return room.numbers
}

// keep lists a batch's complete rows, in the room of an earlier list.
func (l *leftOut) keep(kept []int, batch *plan.Batch, deciding []int) []int {
	kept = everyRow(kept, batch.Rows)
	for j, column := range deciding {
		if vector := batch.Vectors[column]; slices.Contains(vector.Missing, true) {
			l.lacking[j] = true
			kept = slices.DeleteFunc(kept, func(row int) bool { return vector.Missing[row] })
		}
	}
	l.rows += batch.Rows - len(kept)
	return kept
}

func everyRow(room []int, rows int) []int {
	room = slices.Grow(room[:0], rows)[:rows]
	for row := range room {
		room[row] = row
	}
	return room
}

// selection is a sample in the making. It keeps its first error, so a command can add all of its
// variables and check once.
type selection struct {
	sample
	call *command.Call
	// condition is the command's if and in, or nil.
	condition *expr.Expr
	left      leftOut
	err       error
	// inGroup is true for one group's part of a selection under by, whose results are shown but not saved.
	inGroup bool
	// unchosen is the rows before the condition, among which L.x finds its values.
	unchosen plan.Relation
}

func newSelection(ctx context.Context, c *command.Call, rows *syntax.Rows) (*selection, error) {
	condition, err := c.Check.Condition(ctx, rows)
	if err != nil {
		return nil, err
	}
	return &selection{sample: sample{rows: c.State.Data.Where(condition)}, call: c, condition: condition, unchosen: c.State.Data.Relation}, nil
}

func (s *selection) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *selection) columns(list syntax.VarList) expr.Schema {
	columns, err := s.rows.Columns.Resolve(list)
	s.fail(err)
	return columns
}

func (s *selection) column(name syntax.Text) expr.Column {
	var operator expr.TimeOperator
	operator, name.Text = expr.CutTimeOperator(name.Text, s.rows.Columns.Has)
	column, err := s.rows.Columns.Find(name)
	s.fail(err)
	return s.operated(operator, column, name.Span)
}

// position gives the place of a column among the variables, and adds it if it is new.
func (s *selection) position(column expr.Column, categorical bool) int {
	known := slices.IndexFunc(s.variables, func(v *variable) bool { return v.Field == column.Field && (v.levels != nil) == categorical })
	if known >= 0 {
		return known
	}
	added := &variable{Column: column, value: asNumber(column), lack: "missing"}
	if categorical {
		added.value, added.levels = column.Ref(), plan.NewLevels(column.Held())
	}
	s.variables = append(s.variables, added)
	return len(s.variables) - 1
}

// asNumber takes a FLOAT as it is stored, so that estimates agree with those of Stata and R.
func asNumber(column expr.Column) *expr.Expr { return column.Ref().Number().Stored() }

func isQuantity(column expr.Column) bool {
	return column.Type.Domain() == expr.Numeric || column.Type.Domain() == expr.Logical
}

// quantity adds a number, or a boolean as 0 or 1. The hint is for a variable that is neither.
func (s *selection) quantity(column expr.Column, span lang.Span, hint string) int {
	if !isQuantity(column) {
		s.fail(lang.Errorf(lang.TypeMismatch, "%s needs a number, but %s is %s", s.call.Name, lang.QuoteName(column.Name), column.Type.Domain()).
			At(span).Hintf("%s", hint))
	}
	return s.position(column, false)
}

// measured adds the quantity of that name, and gives it as a term.
func (s *selection) measured(name syntax.Text) stats.Term {
	position := s.quantity(s.column(name), name.Span, "generate a number or a true-or-false variable from it")
	return s.term(stats.Part{Variable: position})
}

// made adds a number that is computed from the data. Its field is new, so that a term of the variable that it is named after gets its own values.
func (s *selection) made(name string, value *expr.Expr) stats.Term {
	s.variables = append(s.variables, &variable{Column: expr.NewColumn(name, expr.Double), value: value, lack: "missing"})
	return s.term(stats.Part{Variable: len(s.variables) - 1})
}

// grouping adds a variable whose values are categories.
func (s *selection) grouping(column expr.Column, span lang.Span) stats.Grouping {
	if err := requireCategories(column, span); err != nil {
		s.fail(err)
	}
	return stats.Grouping{Name: column.Name, Variable: s.position(column, true)}
}

func requireCategories(column expr.Column, span lang.Span) error {
	if domain := column.Type.Domain(); !isQuantity(column) && domain != expr.Text && domain != expr.Temporal {
		return lang.Errorf(lang.TypeMismatch, "%s is %s, and cannot be taken as categories", lang.QuoteName(column.Name), domain).
			At(span).Hintf("string() writes any value as text")
	}
	return nil
}

func (s *selection) stream() stats.Source { return s.source(s.call, &s.left) }

// leftOutNotes says how many rows the last scan passed over, if any, and why.
func (s *selection) leftOutNotes() []string {
	if s.left.rows == 0 {
		return nil
	}
	var reasons []string
	for _, lack := range []string{"missing", zeroWeight, noTimeAtRisk} {
		var names []string
		for j, v := range s.variables {
			if s.left.lacking[j] && v.lack == lack && !slices.Contains(names, v.Name) {
				names = append(names, v.Name)
			}
		}
		if names != nil {
			reasons = append(reasons, lack+" values of "+wording.Listed(names))
		}
	}
	return []string{fmt.Sprintf("Left out %s for %s.", wording.Plural(s.left.rows, "row"), strings.Join(reasons, " and "))}
}
