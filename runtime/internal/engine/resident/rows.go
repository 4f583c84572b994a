package resident

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/columns"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// This file has the nodes whose rows are some of their inputs'.

// cutChain has a dataset that is filtered twice know all its variables. Else each filter of a loop would keep its list of rows for their sake.
func (x *evaluation) cutChain(rowSource plan.Node) error {
	if filter, once := rowSource.(*plan.Filter); once {
		_, twice := plan.RowSource(filter.Input).(*plan.Filter)
		if data := x.engine.memory.datasetOn(filter); twice && data != nil && holdsAll(data.Columns) {
			_, err := x.frame(data.Node, variablesOf(data))
			return err
		}
	}
	return nil
}

func (x *evaluation) filter(node *plan.Filter) (*rowSet, error) {
	if err := x.cutChain(plan.RowSource(node.Input)); err != nil {
		return nil, err
	}
	values, err := x.values(node.Input, node.Condition)
	if err != nil {
		return nil, err
	}
	condition := values[0]
	count, err := x.CountTrue(condition)
	// The rows are listed only when a column is wanted, which for a count it never is.
	var index *columns.Index
	listed := count == condition.Len()
	return &rowSet{rows: count, inherit: func(x *evaluation, wanted fields) (_ map[expr.Field]columns.Column, err error) {
		if !listed {
			if err := x.spend(4 * count); err != nil {
				return nil, err
			}
			if index, err = x.Where(condition, count); err != nil {
				return nil, err
			}
			listed, condition = true, columns.Column{}
		}
		frame, err := x.frame(node.Input, wanted)
		return input{Frame: frame}.pick(index).Columns, err
	}}, err
}

func (x *evaluation) slice(node *plan.Slice) (*rowSet, error) {
	// DuckDB finds the first few rows of a file by any order, as sample needs, without holding the others.
	const few = 100_000
	if node.Offset < few && node.Limit < few && !plan.InPlace(node.Input, node.Order, disturbs) && x.streams(node.Input, nil) {
		return nil, errDeclined
	}
	all, err := x.rowsOf(node.Input)
	if err != nil {
		return nil, err
	}
	order, err := x.sorted(node.Input, nil, node.Order)
	if err != nil {
		return nil, err
	}
	first := int(min(node.Offset, int64(all.rows)))
	rows := int(max(0, min(node.Limit, int64(all.rows-first))))
	if node.Picks != nil {
		rows = len(node.Picks)
	}
	if err := x.spend(4 * rows); err != nil {
		return nil, err
	}
	places := make([]int32, rows)
	for i := range places {
		if places[i] = int32(first + i); node.Picks != nil {
			places[i] = int32(node.Picks[i])
		}
		if order != nil {
			places[i] = order[places[i]]
		}
	}
	index := columns.NewIndex(places)
	return &rowSet{rows: rows, inherit: func(x *evaluation, wanted fields) (map[expr.Field]columns.Column, error) {
		return x.inFewRows(node.Input, wanted, index)
	}}, nil
}

// inFewRows gives fields of a node in some rows. For a look at a few it computes those alone,
// unless the steps have grown so many that it is cheaper to be done with them.
func (x *evaluation) inFewRows(node plan.Node, wanted fields, index *columns.Index) (map[expr.Field]columns.Column, error) {
	const mostSteps = 8
	set, err := x.rowsOf(node)
	if err != nil {
		return nil, err
	}
	steps, inputs := descend(node, wanted, set.knows)
	if len(steps) > mostSteps || index.Len() > set.rows/8 {
		steps, inputs = nil, wanted
	}
	frame, err := x.frame(node, inputs)
	if err != nil {
		return nil, err
	}
	few := &rowSet{rows: index.Len(), known: picked(frame.Columns, columns.NewPicker(index))}
	if len(steps) > 0 {
		err = x.derive(few, steps, wanted)
	}
	return subset(few.known, wanted), err
}

func (x *evaluation) union(node *plan.Union) (*rowSet, error) {
	rows := 0
	for _, part := range node.Parts {
		set, err := x.rowsOf(part.Input)
		if err != nil {
			return nil, err
		}
		rows += set.rows
	}
	return &rowSet{rows: rows, inherit: func(x *evaluation, wanted fields) (map[expr.Field]columns.Column, error) {
		var places []int
		for at, field := range node.Fields {
			if wanted.has(field) {
				places = append(places, at)
			}
		}
		pieces := make([][]columns.Column, len(places))
		for _, part := range node.Parts {
			values := make([]*expr.Expr, len(places))
			for i, at := range places {
				values[i] = part.Values[at]
			}
			computed, err := x.valuesInOrder(part.Input, part.Order, values)
			if err != nil {
				return nil, err
			}
			for i, column := range computed {
				pieces[i] = append(pieces[i], column)
			}
		}
		stacked := map[expr.Field]columns.Column{}
		for i, at := range places {
			var err error
			if stacked[node.Fields[at]], err = x.stack(pieces[i]); err != nil {
				return nil, err
			}
		}
		return stacked, nil
	}}, nil
}

func (x *evaluation) valuesInOrder(node plan.Node, order plan.Order, values []*expr.Expr) ([]columns.Column, error) {
	in, err := x.inOrder(node, order, values)
	if err != nil {
		return nil, err
	}
	return x.compute(in, values)
}

func (x *evaluation) stack(pieces []columns.Column) (columns.Column, error) {
	added := 0
	for _, piece := range pieces[1:] {
		added += piece.Len()
	}
	if err := x.afford(bytesForRow * added); err != nil {
		return columns.Column{}, err
	}
	stacked, err := x.Stack(pieces...)
	if err != nil {
		return stacked, err
	}
	before := &plan.Table{Shares: pieces[0].Shares(nil)}
	return stacked, x.spend(int(plan.BytesOf([]*plan.Table{before, {Shares: stacked.Shares(nil)}}) - plan.BytesOf([]*plan.Table{before})))
}

func (x *evaluation) repeat(node *plan.Repeat) (*rowSet, error) {
	once, err := x.rowsOf(node.Input)
	if err != nil {
		return nil, err
	}
	turns := len(node.Values[0])
	if once.rows*turns > columns.MaxRows || x.spend(8*once.rows*turns) != nil {
		return nil, errNoRoom
	}
	order, err := x.sorted(node.Input, nil, node.Order)
	if err != nil {
		return nil, err
	}
	// An added field has its turns one after another, and is read across them.
	originals, across := make([]int32, 0, once.rows*turns), make([]int32, 0, once.rows*turns)
	for i := range int32(once.rows) {
		row := i
		if order != nil {
			row = order[i]
		}
		for turn := range turns {
			originals, across = append(originals, row), append(across, int32(turn*once.rows)+row)
		}
	}
	ofInput, ofTurns := columns.NewIndex(originals), columns.NewIndex(across)
	return &rowSet{rows: len(originals), inherit: func(x *evaluation, wanted fields) (map[expr.Field]columns.Column, error) {
		passed := fields{}
		for field, t := range wanted {
			if !slices.Contains(node.Fields, field) {
				passed[field] = t
			}
		}
		frame, err := x.frame(node.Input, passed)
		all := picked(frame.Columns, columns.NewPicker(ofInput))
		for i := 0; i < len(node.Fields) && err == nil; i++ {
			if wanted.has(node.Fields[i]) {
				all[node.Fields[i]], err = x.inTurns(node.Input, node.Values[i], ofTurns)
			}
		}
		return all, err
	}}, nil
}

// inTurns holds constants once for each turn.
func (x *evaluation) inTurns(node plan.Node, values []*expr.Expr, across *columns.Index) (columns.Column, error) {
	var pieces []columns.Column
	var err error
	if len(fieldsOf(values...)) > 0 {
		pieces, err = x.values(node, values...)
	} else {
		across = columns.Cycle(len(values), across.Len())
		pieces, err = x.compute(input{Frame: columns.Frame{Rows: 1}}, values)
	}
	if err != nil {
		return columns.Column{}, err
	}
	stacked, err := x.stack(pieces)
	return columns.NewPicker(across).Pick(stacked), err
}
