package plan

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// deepestPlan is how many steps may stand on a source before the result is stored. Each query
// plans and runs all the steps that it needs, so without a bound n commands would take n² time.
const deepestPlan = 100

// outputsInStep is how many fields side by side count as one step more.
const outputsInStep = 200

// levelsInStep is how many levels of one expression count as one step more.
const levelsInStep = 20

// longestDictionary is how many keys a Lookup may have and stay in the plan. An engine in another process is sent them with each query.
const longestDictionary = 1000

// NeedsStoring reports whether a relation should be stored, and not computed again for
// each command: it sorts, groups or joins, draws random numbers, has a long dictionary, or has grown deep.
func NeedsStoring(relation Relation) bool {
	return !InPlace(relation.Node, relation.Order, nil) || depth(relation.Node) > deepestPlan
}

// IsLong reports whether so many steps stand on one another that no more should, whatever they are.
func IsLong(node Node) bool {
	steps := 0
	Walk(func(Node) { steps++ }, node)
	return steps > deepestPlan
}

// sorts reports whether a node needs an input in an order in which that does not lie.
func sorts(node Node) bool {
	switch node := node.(type) {
	case *Window:
		return !node.Streams() || !InPlace(node.Input, node.Order, nil)
	case *Slice:
		return !InPlace(node.Input, node.Order, nil)
	case *Repeat:
		return !InPlace(node.Input, node.Order, nil)
	case *Union:
		return slices.ContainsFunc(node.Parts, func(part UnionPart) bool { return !InPlace(part.Input, part.Order, nil) })
	}
	return false
}

func depth(node Node) int {
	const costly = deepestPlan + 1
	if sorts(node) {
		return costly
	}
	steps := 1
	switch node := node.(type) {
	case *Aggregate, *Join:
		return costly
	case *Derive:
		if node.effort.random {
			return costly
		}
		steps += len(node.Outputs)/outputsInStep + node.effort.levels/levelsInStep
	case *Lookup:
		if slices.ContainsFunc(node.Entries, func(entry Entry) bool { return entry.Keys.Count() > longestDictionary }) {
			return costly
		}
	case *Filter:
		if drawsRandom(node.Condition) {
			return costly
		}
	}
	deepest := 0
	for _, input := range Inputs(node) {
		deepest = max(deepest, depth(input)+steps)
	}
	return deepest
}

// effort sums up a step's expressions. It is kept with the step, which may have thousands and is
// weighed after every command.
type effort struct {
	levels int
	random bool
	// oldest and newest bound the fields that it defines, unless they are empty.
	oldest, newest expr.Field
}

// MayDefine is false, at once, for nearly all fields that are not among the step's outputs.
func (n *Derive) MayDefine(field expr.Field) bool {
	return n.effort.newest == "" || !field.Before(n.effort.oldest) && !n.effort.newest.Before(field)
}

func (e effort) with(outputs []Output) effort {
	for _, output := range outputs {
		e.levels, e.random = max(e.levels, height(output.Expr)), e.random || drawsRandom(output.Expr)
		if e.oldest == "" || output.Field.Before(e.oldest) {
			e.oldest = output.Field
		}
		if e.newest.Before(output.Field) {
			e.newest = output.Field
		}
	}
	return e
}

func height(e *expr.Expr) (levels int) {
	for _, arg := range e.Args {
		levels = max(levels, height(arg)+1)
	}
	return levels
}

func drawsRandom(e *expr.Expr) (draws bool) {
	e.Walk(func(part *expr.Expr) { draws = draws || part.Op == expr.Uniform })
	return draws
}
