package plan

import (
	"reflect"
	"slices"
)

func (*ScanStored) inputs() []*Node  { return nil }
func (*ScanFiles) inputs() []*Node   { return nil }
func (*OneRow) inputs() []*Node      { return nil }
func (n *Derive) inputs() []*Node    { return []*Node{&n.Input} }
func (n *Window) inputs() []*Node    { return []*Node{&n.Input} }
func (n *Lookup) inputs() []*Node    { return []*Node{&n.Input} }
func (n *Filter) inputs() []*Node    { return []*Node{&n.Input} }
func (n *Slice) inputs() []*Node     { return []*Node{&n.Input} }
func (n *Repeat) inputs() []*Node    { return []*Node{&n.Input} }
func (n *Aggregate) inputs() []*Node { return []*Node{&n.Input} }
func (n *Join) inputs() []*Node      { return []*Node{&n.Left, &n.Right} }
func (n *Union) inputs() []*Node {
	inputs := make([]*Node, len(n.Parts))
	for i := range n.Parts {
		inputs[i] = &n.Parts[i].Input
	}
	return inputs
}

// Inputs lists the nodes that one reads. A source has none.
func Inputs(node Node) (inputs []Node) {
	for _, input := range node.inputs() {
		inputs = append(inputs, *input)
	}
	return inputs
}

// Defined lists the fields that a node adds to its input's rows, each with the expression that it reads.
func Defined(node Node) []Output {
	switch node := node.(type) {
	case *Derive:
		return node.Outputs
	case *Window:
		return node.Outputs
	case *Lookup:
		return node.Keys()
	}
	return nil
}

// Walk visits each node under the roots once.
func Walk(visit func(Node), roots ...Node) {
	seen := map[Node]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; {
		node := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if !seen[node] {
			seen[node] = true
			visit(node)
			pending = append(pending, Inputs(node)...)
		}
	}
}

// Replacing gives a plan that has other nodes in the place of some. What stands above none of them is shared, and not copied.
func Replacing(root Node, replacements map[Node]Node) Node {
	if replacement, found := replacements[root]; found {
		return replacement
	}
	rebuilt := root
	for i, input := range Inputs(root) {
		if replaced := Replacing(input, replacements); replaced != input {
			if rebuilt == root {
				rebuilt = copyOf(root)
			}
			*rebuilt.inputs()[i] = replaced
		}
	}
	return rebuilt
}

// Over gives a step like that one, of another input.
func Over(step, input Node) Node {
	copied := copyOf(step)
	*copied.inputs()[0] = input
	return copied
}

// Chain puts steps on one another, the first on a OneRow.
func Chain(steps []Node) Node {
	var top Node = &OneRow{}
	for _, step := range steps {
		top = Over(step, top)
	}
	return top
}

func copyOf(node Node) Node {
	if union, isUnion := node.(*Union); isUnion {
		copied := *union
		copied.Parts = slices.Clone(union.Parts)
		return &copied
	}
	copied := reflect.New(reflect.TypeOf(node).Elem())
	copied.Elem().Set(reflect.ValueOf(node).Elem())
	return copied.Interface().(Node)
}
