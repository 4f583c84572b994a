package plan

// RowSource gives the node that settles which rows a plan has, beneath the steps that only add fields.
func RowSource(node Node) Node {
	switch node.(type) {
	case *Derive, *Window, *Position:
		return RowSource(Inputs(node)[0])
	}
	return node
}

// HasOrder reports whether a plan gives its rows in the same sequence each time that it runs.
func HasOrder(node Node) bool {
	switch node := node.(type) {
	case *Sort:
		return true
	case *Aggregate:
		return len(node.Keys) == 0
	case *Join:
		return false
	}
	for _, input := range Inputs(node) {
		if !HasOrder(input) {
			return false
		}
	}
	return true
}
