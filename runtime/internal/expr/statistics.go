package expr

import (
	"math"
	"math/big"
	"slices"
)

// mostRows is far above the length of any table, and bounds counts and sums.
const mostRows = 1 << 44

// Statistic makes Count, CountDistinct, Sum, Mean, SD, Min or Max of x, to make groups into rows.
// A boolean counts as 0 or 1 in the sum, the mean and the standard deviation.
func Statistic(op Op, x *Expr) *Expr { return statistic(op, x, nil) }

// RowCount counts the rows of a group.
func RowCount() *Expr { return Apply(CountRows, BigInt).as(BigInt, Between(0, mostRows)) }

// CountWhere counts the rows of a group in which a condition is true.
func CountWhere(condition *Expr) *Expr { return Statistic(Count, Bool(true).Only(condition)) }

// QuantileOf makes the quantile of a number at share p, by Stata's definition.
func QuantileOf(x *Expr, p float64) *Expr { return quantile(x, p, nil) }

// ValueAtLeast makes the value of x, missing or not, in the row of a group where position is least.
func ValueAtLeast(x, position *Expr) *Expr {
	return Apply(AtLeastOf, x.Type, x, position).as(x.declared, x.bounds)
}

// Windowed makes a Statistic, or a RunningSum, for each row from the rows that over gives it.
func Windowed(op Op, x *Expr, over Over) *Expr { return statistic(op, x, &over) }

// RowID numbers the rows from 1, within the partitions of over.
func RowID(over Over) *Expr {
	return windowed(&over, RowNumber, BigInt).as(BigInt, Between(1, mostRows))
}

func windowed(over *Over, op Op, t Type, args ...*Expr) *Expr {
	e := Apply(op, t, args...)
	e.Over = over
	return e
}

func statistic(op Op, x *Expr, over *Over) *Expr {
	switch op {
	case Count, CountDistinct:
		return windowed(over, op, BigInt, x).as(BigInt, Between(0, mostRows))
	case Min, Max:
		return windowed(over, op, x.Type, x).as(x.declared, x.bounds)
	case Sum, RunningSum:
		return total(op, x.Number(), over)
	case Mean:
		// Whole numbers are added exactly before the one division.
		if x = x.Number(); isIntegral(x) && machineTypeFor(x.Bounds()) == BigInt {
			return windowed(over, op, Double, x)
		}
	case SD:
		return deviation(x, over)
	}
	return finite(windowed(over, op, Double, x.Number().CastTo(Double)))
}

func deviation(x *Expr, over *Over) *Expr {
	sd := windowed(over, SD, Double, Relative(x))
	if over != nil && !sd.IsOfWholeColumn() {
		// Such a window holds all its rows anyway, so a second look at them costs little.
		spread := sd.Args[0].spread
		sd = spread.Centre(sd, spread.Origin(over.Partition))
	}
	return finite(sd)
}

var unrolled = map[Op]Op{RollingCount: Count, RollingSum: Sum, RollingMean: Mean, RollingSD: SD, RollingMin: Min, RollingMax: Max}

// Unrolled gives the statistic that a rolling one takes of each window.
func (op Op) Unrolled() Op { return unrolled[op] }

// Rolls reports whether a statistic is one of a window that ends with the row.
func (op Op) Rolls() bool { return op.Unrolled() != "" }

// RollsInTime reports whether a statistic Rolls by a time, and not by rows.
func (e *Expr) RollsInTime() bool { return e.Op.Rolls() && len(e.Args) == 3 }

// FollowsRowOrder reports whether the data's own order settles the ties of a statistic's window.
func (e *Expr) FollowsRowOrder() bool {
	switch e.Op {
	case RowNumber, RunningSum, Shift, FillDown, FillUp:
		return true
	}
	return e.Op.Rolls() && !e.RollsInTime()
}

// total makes a sum. A RollingSum has a frame, which is its further arguments.
func total(op Op, x *Expr, over *Over, frame ...*Expr) *Expr {
	sum := func(t Type, x *Expr) *Expr { return windowed(over, op, t, append([]*Expr{x}, frame...)...) }
	if isIntegral(x) {
		bounds := x.Bounds().times(Between(0, mostRows))
		if exactRange.contains(bounds) {
			return sum(machineTypeFor(bounds), x).as(Exact, bounds)
		}
		return Apply(CheckedAdd, HugeInt, sum(HugeInt, x), Int(0).CastTo(HugeInt)).as(Exact, exactRange)
	}
	if _, scale, decimal := x.Type.Decimal(); decimal {
		return sum(DecimalType(MaxDigits, scale), x)
	}
	return finite(sum(Double, x.CastTo(Double)))
}

// SafeDigits is the length of numbers that cannot add up to 38 digits in any table.
const SafeDigits = 25

// SumCanOverflow reports whether the values of an exact number may be longer than SafeDigits.
func (e *Expr) SumCanOverflow() bool {
	if e.Type.Integral() {
		digits := func(bound *big.Int) int { return len(new(big.Int).Abs(bound).String()) }
		return max(digits(e.Bounds().Low), digits(e.Bounds().High)) > SafeDigits
	}
	precision, _, _ := e.Type.Decimal()
	return precision > SafeDigits
}

func quantile(x *Expr, p float64, over *Over) *Expr {
	return finite(windowed(over, Quantile, Double, x.Number().CastTo(Double), Real(p)))
}

// FromRanks gives the same as a Quantile, within groups of those keys or else its own window.
// The kth value is the largest that has fewer than k below it.
func (e *Expr) FromRanks(keys []*Expr) *Expr {
	if e.Over != nil {
		keys = e.Over.Partition
	}
	// In billionths the share is whole, so that n * p is exact.
	const whole = 1e9
	x, share := e.Args[0], Int(int64(math.Round(e.Args[1].Value.(float64)*whole)))
	rank := windowed(&Over{keys, []*Expr{x}}, Rank, BigInt).as(BigInt, Between(1, mostRows))
	below := Arithmetic(Multiply, Arithmetic(Subtract, rank, Int(1)), Int(whole))
	reach := Arithmetic(Multiply, Windowed(Count, x, Over{Partition: keys}), share)
	low := statistic(Max, x.Only(Any(Relate(Less, below, reach), Relate(Equal, rank, Int(1)))), e.Over)
	high := statistic(Max, x.Only(Relate(LessOrEqual, below, reach)), e.Over)
	half := func(value *Expr) *Expr { return Apply(Divide, Double, value, Real(2)) }
	return Apply(If, Double, Relate(Equal, low, high), low, Apply(Add, Double, half(low), half(high)))
}

// ofWholeGroup lists the statistics that have one value for all rows of a group.
var ofWholeGroup = []Op{Count, CountDistinct, Sum, Mean, SD, Min, Max, Quantile}

// IsOfWholeColumn reports whether the expression is a statistic that has one value for all rows,
// and has no other statistic inside it, unless it is a subscript's.
func (e *Expr) IsOfWholeColumn() bool {
	if e.Over == nil || len(e.Over.Partition) > 0 || !slices.Contains(ofWholeGroup, e.Op) {
		return false
	}
	innermost := true
	e.Walk(func(part *Expr) { innermost = innermost && (part == e || part.Over == nil) })
	return innermost || e.picksRow
}

// OverAllRows gives a statistic of a whole column as one that makes the column into one row.
func (e *Expr) OverAllRows() *Expr {
	total := *e
	total.Over = nil
	return &total
}
