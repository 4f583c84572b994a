package plan

import "github.com/tabdat/tabdat-jupyter/internal/lang/expr"

// deepestPlan is how many steps may stand on a source before the result is stored. Each query
// plans and runs all the steps that it needs, so without a bound n commands would take n² time.
const deepestPlan = 100

// outputsInStep is how many fields side by side count as one step more.
const outputsInStep = 200

// levelsInStep is how many levels of one expression count as one step more.
const levelsInStep = 20

// NeedsStoring reports whether a plan's result should be stored, and not computed again for
// each command: it sorts, groups or joins, draws random numbers, or has grown deep.
func NeedsStoring(root Node) bool { return depth(root) > deepestPlan }

func depth(node Node) int {
	const costly = deepestPlan + 1
	steps := 1
	switch node := node.(type) {
	case *Sort, *Aggregate, *Join:
		return costly
	case *Window:
		if !node.Streams() {
			return costly
		}
	case *Derive:
		levels := 0
		for _, output := range node.Outputs {
			if levels = max(levels, height(output.Expr)); drawsRandom(output.Expr) {
				return costly
			}
		}
		steps += len(node.Outputs)/outputsInStep + levels/levelsInStep
	case *Filter:
		if drawsRandom(node.Condition) {
			return costly
		}
	}
	deepest := 0
	for _, input := range node.Inputs() {
		deepest = max(deepest, depth(input)+steps)
	}
	return deepest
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
