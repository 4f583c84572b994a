package expr

// Loss is a way in which an expression makes a missing value out of values that were there.
type Loss int

// The losses that commands count and report.
const (
	Overflow Loss = iota
	UnreadNumber
	UnreadDate
)

var lossOps = map[Op]Loss{
	CheckedAdd: Overflow, CheckedSubtract: Overflow, CheckedMultiply: Overflow,
	ParseNumber: UnreadNumber, ParseExact: UnreadNumber, ParseDate: UnreadDate,
}

// Suffers gives a condition that is true in the rows where the expression suffers that loss,
// or nil when it cannot. A branch that a row does not take does not count.
func (e *Expr) Suffers(loss Loss) *Expr {
	var within []*Expr
	switch kind, lossy := lossOps[e.Op]; {
	case e.Op == If:
		taken := e.Args[0].IsTrue()
		within = append(within, e.Args[0].Suffers(loss))
		for _, branch := range e.Args[1:] {
			if suffered := branch.Suffers(loss); suffered != nil {
				within = append(within, All(taken, suffered))
			}
			taken = taken.Not()
		}
	case lossy && kind == loss && loss == Overflow:
		var present []*Expr
		for _, operand := range e.operands(nil) {
			present, within = append(present, operand.hasInput()), append(within, operand.Suffers(loss))
		}
		within = append(within, All(e.Missing(), All(present...)))
	case lossy && kind == loss:
		text := e.Args[0]
		within = append(within, text.Suffers(loss), All(e.Missing(), Relate(NotEqual, text, String(""))))
	default:
		for _, arg := range e.Args {
			within = append(within, arg.Suffers(loss))
		}
	}
	return Any(within...)
}

// hasInput is Present, but is also true of a total that is missing only because it is too large.
func (e *Expr) hasInput() *Expr {
	switch e.Op {
	case Sum:
		return Relate(Greater, statistic(Count, e.Args[0], e.Over), Int(0))
	case RunningSum:
		return e.Args[0].Present()
	}
	return e.Present()
}

// operands lists what a stretch of checked arithmetic is made from.
func (e *Expr) operands(found []*Expr) []*Expr {
	if loss, lossy := lossOps[e.Op]; !lossy || loss != Overflow {
		return append(found, e)
	}
	return e.Args[1].operands(e.Args[0].operands(found))
}
