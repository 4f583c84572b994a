package rowwise

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// register is an operation's result. Its Vector points into its own room, or into an argument.
type register struct {
	plan.Vector
	room, spare plan.Vector
}

// operation fills a register. Rows that are missing may hold any value, and must not make it fail.
type operation func(r *register, rows int, args []*plan.Vector)

func sized[T any](room *[]T, length int) []T {
	if cap(*room) < length {
		*room = make([]T, length)
	}
	return (*room)[:length]
}

// bit is 1 for true. Logic on it has no branches, which on data in random order would be mispredicted.
func bit(flag bool) (n uint8) {
	if flag {
		n = 1
	}
	return n
}

// missingIfEither is the rule of most operations on two arguments.
func (r *register) missingIfEither(rows int, a, b *plan.Vector) {
	switch {
	case a.Missing == nil:
		r.Missing = b.Missing
	case b.Missing == nil:
		r.Missing = a.Missing
	default:
		missing, first, second := sized(&r.room.Missing, rows), a.Missing[:rows], b.Missing[:rows]
		for i := range missing {
			missing[i] = bit(first[i])|bit(second[i]) != 0
		}
		r.Missing = missing
	}
}

// noneMissing stands for a nil Missing. Nothing writes to it.
var noneMissing [1 << 12]bool

func missingOf(v *plan.Vector, rows int) []bool {
	switch {
	case v.Missing != nil:
		return v.Missing[:rows]
	case rows <= len(noneMissing):
		return noneMissing[:rows]
	}
	return make([]bool, rows)
}

func isPlainConstant(e *expr.Expr) bool {
	if e.Op != expr.Const {
		return false
	}
	switch value := e.Value.(type) {
	case nil:
		return plan.LayoutOf(e.Type) != plan.InLists
	case bool:
		return true
	case int64:
		return plan.IsMachineInteger(e.Type) || e.Type == expr.Date || e.Type == expr.Timestamp || e.Type == expr.TimestampTZ
	case float64:
		return e.Type == expr.Double || e.Type == expr.Float && float64(float32(value)) == value
	}
	return e.Type == expr.Varchar
}

func constant(e *expr.Expr, rows int) *plan.Vector {
	v := &plan.Vector{}
	if e.Value == nil {
		v.Missing = slices.Repeat([]bool{true}, rows)
	}
	switch plan.LayoutOf(e.Type) {
	case plan.InBools:
		v.Bools = repeated[bool](e.Value, rows)
	case plan.InInts:
		v.Ints = repeated[int64](e.Value, rows)
	case plan.InFloats:
		v.Floats = repeated[float64](e.Value, rows)
	case plan.InWides:
		v.Wides = repeated[plan.Wide](e.Value, rows)
	default:
		v.Texts = repeated[string](e.Value, rows)
	}
	return v
}

func repeated[T any](value any, rows int) []T {
	one, _ := value.(T)
	return slices.Repeat([]T{one}, rows)
}
