package plan_test

import (
	"slices"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

var (
	x, g    = expr.NewColumn("x", expr.Double), expr.NewColumn("g", expr.Integer)
	columns = expr.Schema{x, g}
	rowID   = plan.Named{Name: "row", Expr: expr.RowID(expr.Over{})}
	doubled = plan.Named{Name: "y", Expr: expr.Arithmetic(expr.Add, x.Ref(), x.Ref())}
	byGroup = plan.Named{Name: "m", Expr: expr.Windowed(expr.Mean, x.Ref(), expr.Over{Partition: []*expr.Expr{g.Ref()}})}
)

func stored() plan.Relation {
	return plan.FromStored(&plan.Table{Columns: columns, Position: expr.NewField(), Rows: 10}, columns)
}

func files() plan.Relation {
	return plan.FromFiles(&plan.ScanFiles{Columns: columns, Position: expr.NewField()}, 10)
}

func sorted(r plan.Relation) plan.Relation { return r.Sort(plan.Ascending(x)...) }

func stacked(parts ...plan.Relation) plan.Relation {
	var all []plan.Part
	for _, part := range parts {
		all = append(all, plan.Part{Relation: part, Values: columns.Refs()})
	}
	return plan.Stack(expr.Schema{expr.NewColumn("x", expr.Double), expr.NewColumn("g", expr.Integer)}, all...)
}

func repeated(r plan.Relation) plan.Relation {
	return r.Repeat(expr.Schema{expr.NewColumn("v", expr.Double)}, [][]*expr.Expr{{x.Ref(), x.Ref()}})
}

func lookedUp(r plan.Relation, keys int) plan.Relation {
	var codes plan.Vector
	for code := range keys {
		codes.Ints = append(codes.Ints, int64(code))
	}
	r, _ = r.LookUp(g.Ref(), plan.NewDictionary(keys, expr.Integer, codes, expr.BigInt, codes))
	return r
}

func byOwnPosition(r plan.Relation, descending bool) plan.Relation {
	r, position := r.Positioned()
	return r.SortDistinct(plan.SortKey{Expr: position.Ref(), Descending: descending})
}

func TestStepsThatKeepTheRowsKeepTheKey(t *testing.T) {
	before := sorted(stored())
	for name, after := range map[string]plan.Relation{
		"with": before.With(doubled), "window": before.With(byGroup), "where": before.Where(x.Ref().Present()),
		"slice": before.Slice(2, 3), "select": before.Select(expr.Schema{g}), "fresh": before.Fresh(), "look up": lookedUp(before, 2),
	} {
		if !slices.Equal(after.Order, before.Order) {
			t.Errorf("%s changes the key", name)
		}
	}
}

func TestSortChangesOnlyTheKeyAndTheOldOneSettlesTies(t *testing.T) {
	source := stored()
	twice := sorted(source).Sort(plan.SortKey{Expr: g.Ref(), Descending: true})
	var fields []expr.Field
	for _, key := range twice.Order {
		fields = append(fields, key.Expr.Field)
	}
	if want := []expr.Field{g.Field, x.Field, source.Order[0].Expr.Field}; !slices.Equal(fields, want) || !twice.Order[0].Descending || twice.Node != source.Node {
		t.Errorf("the key is %v, and not %v over the same node", fields, want)
	}
}

func TestGroupsAndJoinsHaveNoOrderUntilTheyAreSorted(t *testing.T) {
	joined := stored().Join(plan.InnerJoin, stored().Fresh(), expr.Bool(true))
	for name, c := range map[string]struct {
		plan.Relation
		has bool
	}{
		"aggregate": {stored().Aggregate(expr.Schema{g}), false}, "group": {stored().Group(expr.Schema{g}), true},
		"one row": {stored().Aggregate(nil, plan.Named{Expr: expr.RowCount()}), true},
		"join":    {joined, false}, "sorted join": {joined.SortDistinct(plan.Ascending(x)...), true},
	} {
		if c.HasOrder() != c.has {
			t.Errorf("%s: HasOrder is %v", name, !c.has)
		}
	}
}

func TestNodesThatDependOnOrderHoldTheKeyOfTheirTime(t *testing.T) {
	before := sorted(stored())
	slice := before.Slice(0, 1).Sort(plan.Ascending(g)...).Node.(*plan.Slice)
	window := before.With(rowID).Node.(*plan.Derive).Input.(*plan.Window)
	for name, order := range map[string]plan.Order{
		"slice": slice.Order, "window": window.Order, "repeat": repeated(before).Node.(*plan.Repeat).Order,
		"part": stacked(before).Node.(*plan.Union).Parts[0].Order,
	} {
		if !slices.Equal(order, before.Order) {
			t.Errorf("the %s has another key", name)
		}
	}
}

func TestWhatLiesInPlace(t *testing.T) {
	for name, c := range map[string]struct {
		plan.Relation
		inPlace bool
	}{
		"a table": {stored(), true}, "files": {files(), true},
		"row-wise steps":          {lookedUp(files().With(doubled).Where(x.Ref().Present()), 2), true},
		"a window":                {stored().With(byGroup), true},
		"a sort":                  {sorted(stored()), false},
		"steps after a sort":      {sorted(stored()).With(doubled).Where(x.Ref().Present()), false},
		"a window after a sort":   {sorted(stored()).With(byGroup), false},
		"a slice of a sort":       {sorted(stored()).Slice(0, 5), true},
		"a sort of a slice":       {sorted(stored().Slice(0, 5)), false},
		"numbers after a sort":    {sorted(stored()).With(rowID), true},
		"its own position":        {byOwnPosition(stored(), false), true},
		"its position, backwards": {byOwnPosition(stored(), true), false},
		"the position of a sort":  {byOwnPosition(sorted(stored()), false), true},
		"a stack":                 {stacked(stored(), sorted(files())), true},
		"the position of a stack": {byOwnPosition(stacked(stored(), files()), false), true},
		"a repeat":                {repeated(stored()), true},
		"groups":                  {stored().Group(expr.Schema{g}), false},
	} {
		if plan.InPlace(c.Node, c.Order, nil) != c.inPlace {
			t.Errorf("%s: InPlace is %v", name, !c.inPlace)
		}
	}
}

func TestAnEngineSaysWhereItMovesRows(t *testing.T) {
	shufflesTables := func(node plan.Node) bool {
		_, isTable := node.(*plan.ScanStored)
		return isTable
	}
	if r := stored().With(doubled); plan.InPlace(r.Node, r.Order, shufflesTables) {
		t.Error("a shuffled table lies in place")
	}
	if r := files().With(doubled); !plan.InPlace(r.Node, r.Order, shufflesTables) {
		t.Error("files do not lie in place")
	}
}

func TestOnlyASourcesPositionSparesTheNumbering(t *testing.T) {
	// A key of one column may be missing in one row, or be text.
	for name, c := range map[string]struct {
		plan.Relation
		numbered bool
	}{"a filter": {stored().Where(x.Ref().Present()), false}, "a column": {stored().SortDistinct(plan.Ascending(g)...), true}} {
		positioned, _ := c.Positioned()
		if _, numbered := plan.Inputs(positioned.Node)[0].(*plan.Window); numbered != c.numbered {
			t.Errorf("%s: the rows are numbered: %v", name, numbered)
		}
	}
}

func TestReplacingLeavesThePlanAsItWas(t *testing.T) {
	old, kept, other := stored(), files(), stored()
	before := stacked(old.With(doubled), kept).Slice(0, 3).Node
	after := plan.Replacing(before, map[plan.Node]plan.Node{old.Node: other.Node})
	for root, want := range map[plan.Node]plan.Relation{before: old, after: other} {
		if tables, _ := plan.Sources(root); len(tables) != 1 || tables[0] != want.Node.(*plan.ScanStored).Table {
			t.Errorf("a plan reads %v", tables)
		}
	}
	if part := func(root plan.Node) plan.Node { return plan.Inputs(plan.Inputs(root)[0])[1] }; part(before) != part(after) {
		t.Error("the part that did not change was copied")
	}
}
