package resident

import (
	"maps"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// equalities splits a condition into keys of each side, and reports whether it is no more than that they are equal.
func equalities(condition *expr.Expr, ofRight map[expr.Field]bool, left, right *[]*expr.Expr) bool {
	if condition.Op == expr.And {
		return equalities(condition.Args[0], ofRight, left, right) && equalities(condition.Args[1], ofRight, left, right)
	}
	if condition.Op != expr.Equal || condition.Args[0].Type != condition.Args[1].Type {
		return false
	}
	readsOnly := func(e *expr.Expr, right bool) bool {
		for field := range fieldsOf(e) {
			if ofRight[field] != right {
				return false
			}
		}
		return true
	}
	for i, key := range condition.Args {
		if other := condition.Args[1-i]; readsOnly(key, false) && readsOnly(other, true) {
			*left, *right = append(*left, key), append(*right, other)
			return true
		}
	}
	return false
}

// join gives the left rows in their order, each with its matches in theirs. With unique keys on the
// right, a left join thus adds one Index to the data.
func (x *evaluation) join(node *plan.Join) (*rowSet, error) {
	ofRight := map[expr.Field]bool{}
	for _, field := range node.RightFields {
		ofRight[field] = true
	}
	matches, rows, err := x.match(node, ofRight)
	if err != nil {
		return nil, err
	}
	keepsLeft, keepsRight := node.Kind == plan.LeftJoin || node.Kind == plan.OuterJoin, node.Kind == plan.RightJoin || node.Kind == plan.OuterJoin
	var left, right *columns.Index
	switch most := matches.Pairs + rows; {
	case node.Kind == plan.SemiJoin || node.Kind == plan.AntiJoin:
		left = matches.Left(node.Kind == plan.SemiJoin)
	case most > columns.MaxRows || x.spend(8*most) != nil:
		return nil, errNoRoom
	default:
		if left, right, err = x.Pair(matches, keepsLeft, keepsRight); err != nil {
			return nil, err
		}
	}
	set := &rowSet{inherit: func(x *evaluation, wanted fields) (map[expr.Field]columns.Column, error) {
		ofLeft, others := fields{}, fields{}
		for field, t := range wanted {
			if ofRight[field] {
				others[field] = t
			} else {
				ofLeft[field] = t
			}
		}
		lefts, err := x.frame(node.Left, ofLeft)
		if err != nil {
			return nil, err
		}
		rights, err := x.frame(node.Right, others)
		all := picked(lefts.Columns, columns.NewPicker(left))
		maps.Copy(all, picked(rights.Columns, columns.NewPicker(right)))
		return all, err
	}}
	if left != nil {
		set.rows = left.Len()
	} else {
		set.rows = right.Len()
	}
	return set, nil
}

// match also gives how many rows the two sides have together.
func (x *evaluation) match(node *plan.Join, ofRight map[expr.Field]bool) (*columns.Matches, int, error) {
	var leftKeys, rightKeys []*expr.Expr
	if !equalities(node.Condition, ofRight, &leftKeys, &rightKeys) {
		return nil, 0, errDeclined
	}
	left, err := x.values(node.Left, leftKeys...)
	if err != nil {
		return nil, 0, err
	}
	right, err := x.values(node.Right, rightKeys...)
	if err != nil {
		return nil, 0, err
	}
	if err := x.afford(4*left[0].Len() + 2*bytesForRow*len(right)*right[0].Len()); err != nil {
		return nil, 0, err
	}
	matches, err := x.Match(left, right)
	return matches, left[0].Len() + right[0].Len(), err
}
