package spark

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

func (t *translation) window(node *plan.Window, r request) relation {
	var numbers, others []plan.Output
	for _, output := range r.wanted(node.Outputs) {
		if output.NumbersAllRows() {
			numbers = append(numbers, output)
		} else {
			others = append(others, output)
		}
	}
	below := r.needing(slices.Concat(numbers, others)).ofAllFiles()
	if slices.ContainsFunc(others, func(output plan.Output) bool { return output.Expr.FollowsRowOrder() }) {
		below = below.needing(nil, node.Order.Exprs()...)
	}
	var input relation
	definitions := map[expr.Field]string{}
	if numbers == nil {
		input = t.rows(node.Input, below)
	} else {
		var offset string
		input, offset = t.numbered(node.Input, node.Order, below)
		for _, output := range numbers {
			definitions[output.Field] = "(" + offset + " + 1)"
		}
	}
	step := t.reduction()
	step.above.statistic = func(e *expr.Expr) string {
		if len(e.Over.Partition) > 0 || e.Op != expr.RowNumber && e.Op != expr.Rank {
			return step.windowed(e, node.Order)
		}
		// A window of all rows would be one task.
		l, offset := t.layers(), t.newName()
		keys := l.sortKeys(orderOf(e, node.Order))
		if input = counted(sorted(l.over(input), keys), offset); e.Op == expr.Rank {
			offset = step.column("min(" + offset + ")" + step.below.overSQL(e.Over.Order, nil, false, ""))
		}
		return "(" + offset + " + 1)"
	}
	for _, output := range others {
		definitions[output.Field] = step.above.scalar(output.Expr)
	}
	return t.selecting(step.above.over(extend(step.below.over(input), step.columns...)), r, definitions)
}

// overSQL writes a window. Backwards is the very opposite of the order, so missing values then come first.
func (l *layers) overSQL(partition []*expr.Expr, order []sortKey, backwards bool, frame string) string {
	var groups, keys []string
	for _, key := range partition {
		groups = append(groups, l.let(l.scalar(key)))
	}
	for _, key := range order {
		direction, missing := " ASC", " NULLS LAST"
		if key.descending != backwards {
			direction = " DESC"
		}
		if backwards {
			missing = " NULLS FIRST"
		}
		keys = append(keys, key.sql+direction+missing)
	}
	clause := ""
	if groups != nil {
		clause = "PARTITION BY " + strings.Join(groups, ", ")
	}
	if keys != nil {
		clause += " ORDER BY " + strings.Join(keys, ", ")
	}
	return " OVER (" + clause + " " + frame + ")"
}

const upToRow = "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"

// orderOf gives that of a statistic's window. The data's own order settles its ties.
func orderOf(e *expr.Expr, ofData plan.Order) (order plan.Order) {
	for _, key := range e.Over.Order {
		order = append(order, plan.SortKey{Expr: key})
	}
	if e.FollowsRowOrder() {
		order = append(order, ofData...)
	}
	return order
}

// windowed writes a statistic for each row.
func (r *reduction) windowed(e *expr.Expr, ofData plan.Order) string {
	l := r.below
	keys := l.sortKeys(orderOf(e, ofData))
	if len(keys) == 0 {
		keys = []sortKey{{sql: "0"}}
	}
	over := func(frame string) string { return l.overSQL(e.Over.Partition, keys, false, frame) }
	first := func() string { return l.scalar(e.Args[0]) }
	switch e.Op {
	case expr.RowNumber, expr.Rank:
		return r.column(string(e.Op) + "()" + over(""))
	case expr.RunningSum:
		return r.statistic(expr.Sum, e.Args, over(upToRow))
	case expr.Shift:
		return r.column(fmt.Sprintf("lead(%s, %d)%s", first(), withinInt(e.Args[1]), over("")))
	case expr.FillDown, expr.FillUp:
		return r.column("last(" + first() + ", true)" + l.overSQL(e.Over.Partition, keys, e.Op == expr.FillUp, upToRow))
	case expr.ShiftInTime:
		bound := boundSQL(e.Args[1].Bounds().Low.Int64())
		return r.column("first(" + first() + ")" + l.overTime(e, bound, bound))
	case expr.CountDistinct:
		// Spark has no such window. A value's rank from below and from above, with no gaps, add up to one more than their number.
		values := l.sortKeys(plan.Order{{Expr: e.Args[0]}})
		rank := func(backwards bool) string {
			return r.column("dense_rank()" + l.overSQL(e.Over.Partition, values, backwards, ""))
		}
		return "(BIGINT(" + rank(false) + ") + " + rank(true) + " - 1 - " + r.column("max(INT("+values[0].sql+" IS NULL))"+l.overSQL(e.Over.Partition, nil, false, "")) + ")"
	}
	switch {
	case !e.Op.Rolls():
		return r.statistic(e.Op, e.Args, l.overSQL(e.Over.Partition, nil, false, ""))
	case !e.RollsInTime():
		return r.rolling(e, over(fmt.Sprintf("ROWS BETWEEN %d PRECEDING AND CURRENT ROW", withinInt(e.Args[1]))))
	case e.Args[1].ReadsRows():
		return l.decline("take a rolling window whose length varies, as that of months or of days in a time zone does")
	}
	return r.rolling(e, l.overTime(e, boundSQL(-l.valueOf(e.Args[1])), "CURRENT ROW"))
}

// valueOf has the server work out a whole number that is the same in all rows, since a window's bound must be a literal. That takes no job.
func (t *translation) valueOf(e *expr.Expr) int64 {
	if value, isLiteral := e.Value.(int64); isLiteral || t.ask == nil {
		return value
	}
	values, err := t.ask(project(valuesTable([]string{"present"}, [][]string{{"true"}}), t.inlined(e)))
	if err != nil {
		t.err = err
		return 0
	}
	return values[0]
}

// withinInt bounds a constant number of rows, which Spark takes as an INT. It counts a group's rows in one too.
func withinInt(rows *expr.Expr) int64 {
	return max(-math.MaxInt32/2, min(math.MaxInt32/2, rows.Bounds().Low.Int64()))
}

func boundSQL(distance int64) string {
	if distance < 0 {
		return fmt.Sprintf("%dL PRECEDING", -distance)
	}
	return fmt.Sprintf("%dL FOLLOWING", distance)
}

// overTime takes the time as a decimal, so that no bound wraps around.
func (l *layers) overTime(e *expr.Expr, from, to string) string {
	time := l.scalar(e.Over.Order[0])
	if t := e.Over.Order[0].Type; t == expr.Date {
		time = "unix_date(" + time + ")"
	} else if !t.Integral() {
		return l.overSQL(e.Over.Partition, []sortKey{{sql: l.let(time)}}, false, "RANGE BETWEEN "+from+" AND "+to)
	}
	return l.overSQL(e.Over.Partition, []sortKey{{sql: l.let("CAST(" + time + " AS " + widest + ")")}}, false, "RANGE BETWEEN "+from+" AND "+to)
}

// rolling computes each window afresh, so a value that has left it leaves no trace.
func (r *reduction) rolling(e *expr.Expr, window string) string {
	plain := r.statistic(e.Op.Unrolled(), e.Args[:1], window)
	if e.Op != expr.RollingSD {
		return plain
	}
	// The errors of the means swamp the deviations of numbers that lie close together and far from zero.
	// Those round to one FLOAT, from which they are measured. If they lie across the border of two, a nudge takes them off it.
	x, sql := r.below.let(r.below.scalar(e.Args[0])), "CASE"
	least, most := r.column("min("+x+")"+window), r.column("max("+x+")"+window)
	for _, nudge := range []float64{1, 1 + 0x1p-25} {
		rough := func(value string) string { return "DOUBLE(FLOAT(" + value + " * " + realSQL(nudge) + "))" }
		sql += " WHEN " + least + " < " + most + " AND abs(" + most + ") < 1e38D AND " + rough(least) + " = " + rough(most) +
			" THEN " + r.column("stddev_samp("+x+" - "+rough(x)+")"+window)
	}
	return sql + " ELSE " + plain + " END"
}

// inlined writes an expression with no step beneath it.
func (t *translation) inlined(e *expr.Expr) string {
	l := t.layers()
	l.inline = true
	return l.scalar(e)
}
