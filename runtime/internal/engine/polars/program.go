package polars

import (
	"slices"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// program is a plan as the worker takes it: a scan, a list of steps, and the columns to give back.
type program struct {
	Files   [][]byte `json:"files,omitempty"`
	Sources []source `json:"sources,omitempty"`
	// Partitions hold a constant for each file.
	Partitions map[expr.Field][]*term `json:"partitions,omitempty"`
	// Width is the number of columns in each file.
	Width   int     `json:"width,omitempty"`
	Steps   []step  `json:"steps,omitempty"`
	Results []*term `json:"results,omitempty"`
}

// source is a column of the files. It goes by position, since names may differ only in case.
type source struct {
	Position int        `json:"position"`
	Field    expr.Field `json:"field"`
	Type     expr.Type  `json:"type"`
}

type step struct {
	Kind string `json:"kind"`
	// Outputs are the columns that the step adds.
	Outputs map[expr.Field]*term `json:"outputs,omitempty"`
	// Terms are a filter's condition, or the keys by which to sort or group.
	Terms      []*term    `json:"terms,omitempty"`
	Descending []bool     `json:"descending,omitempty"`
	Field      expr.Field `json:"field,omitempty"`
	Offset     int64      `json:"offset"`
	Limit      int64      `json:"limit"`
}

// lowering builds a program from the scan upwards.
type lowering struct {
	program
	declined bool
	needed   map[expr.Field]bool
	// layers hold the columns that wait to be added. Each layer reads only those before it.
	layers     []map[expr.Field]*term
	layerAfter map[expr.Field]int
	// named finds the column that holds a term, and lowered the term for a shared expression.
	named   map[string]*term
	lowered map[*expr.Expr]*term
	names   int
}

// chain lists the nodes from the root down, as far as each has one input.
func chain(root plan.Node) []plan.Node {
	nodes := []plan.Node{root}
	for inputs := plan.Inputs(root); len(inputs) == 1; inputs = plan.Inputs(inputs[0]) {
		nodes = append(nodes, inputs[0])
	}
	return nodes
}

// lower gives the program for a relation's shown columns, and false if Polars cannot give them exactly.
func lower(relation plan.Relation) (program, bool) {
	l := lowering{needed: map[expr.Field]bool{}}
	l.forget()
	results := relation.Columns.Refs()
	l.need(results...)
	l.needKeys(relation.Node, relation.Order)
	nodes := chain(relation.Node)
	for _, node := range nodes {
		l.needInputsOf(node)
	}
	for _, node := range slices.Backward(nodes) {
		l.node(node)
	}
	l.arrange(relation.Node, relation.Order)
	for i, result := range results {
		l.Results = append(l.Results, l.column(result.CastTo(relation.Columns[i].Type)))
	}
	l.flush()
	return l.program, !l.declined
}

func (l *lowering) need(exprs ...*expr.Expr) {
	for _, e := range exprs {
		e.Walk(func(part *expr.Expr) { l.needed[part.Field] = true })
	}
}

func (l *lowering) wanted(outputs []plan.Output) []plan.Output {
	return slices.DeleteFunc(slices.Clone(outputs), func(output plan.Output) bool { return !l.needed[output.Field] })
}

func (l *lowering) needInputsOf(node plan.Node) {
	var outputs []plan.Output
	switch node := node.(type) {
	case *plan.Derive:
		outputs = l.wanted(node.Outputs)
	case *plan.Window:
		if outputs = l.wanted(node.Outputs); numbersRows(node) {
			l.needKeys(node.Input, node.Order)
		}
	case *plan.Lookup:
		outputs = l.wanted(node.Keys())
	case *plan.Aggregate:
		outputs = append(l.wanted(node.Values), node.Keys...)
	case *plan.Filter:
		l.need(node.Condition)
	case *plan.Slice:
		l.needKeys(node.Input, node.Order)
	}
	for _, output := range outputs {
		l.need(output.Expr)
	}
}

func (l *lowering) node(node plan.Node) {
	switch node := node.(type) {
	case *plan.ScanFiles:
		l.scan(node)
	case *plan.Derive:
		for _, output := range l.wanted(node.Outputs) {
			l.define(output.Field, l.term(output.Expr))
		}
	case *plan.Lookup:
		for _, entry := range node.Entries {
			if l.needed[entry.Field] {
				l.define(entry.Field, l.lookUp(entry))
			}
		}
	case *plan.Window:
		l.window(node)
	case *plan.Filter:
		l.add(step{Kind: "filter", Terms: []*term{l.term(node.Condition)}})
	case *plan.Slice:
		l.declined = l.declined || node.Picks != nil
		l.arrange(node.Input, node.Order)
		l.add(step{Kind: "slice", Offset: node.Offset, Limit: max(0, node.Limit)})
	case *plan.Aggregate:
		l.aggregate(node)
	default:
		l.declined = true
	}
}

func (l *lowering) scan(node *plan.ScanFiles) {
	for _, file := range node.Files {
		l.Files = append(l.Files, []byte(file.Path))
	}
	l.Width, l.Partitions = len(node.Columns), map[expr.Field][]*term{}
	for field, values := range node.Partitions {
		for _, value := range values {
			if l.needed[field] {
				l.Partitions[field] = append(l.Partitions[field], l.term(value))
			}
		}
	}
	for i, column := range node.Columns {
		if l.needed[column.Field] {
			l.Sources = append(l.Sources, source{i, column.Field, column.Held()})
		}
	}
	if l.needed[node.Position] {
		l.add(step{Kind: "number", Field: node.Position})
	}
}

// needKeys notes what arrange will read.
func (l *lowering) needKeys(node plan.Node, order plan.Order) {
	if !plan.InPlace(node, order, nil) {
		l.need(order.Exprs()...)
	}
}

// arrange puts the rows of the node that was last lowered in an order, unless they lie so. Polars keeps rows in place.
func (l *lowering) arrange(node plan.Node, order plan.Order) {
	if plan.InPlace(node, order, nil) {
		return
	}
	sort := step{Kind: "sort"}
	for _, key := range order {
		sort.Terms, sort.Descending = append(sort.Terms, l.column(key.Expr)), append(sort.Descending, key.Descending)
	}
	l.add(sort)
}

func numbersRows(node *plan.Window) bool {
	return slices.ContainsFunc(node.Outputs, plan.Output.NumbersAllRows)
}

func (l *lowering) window(node *plan.Window) {
	if numbersRows(node) {
		l.arrange(node.Input, node.Order)
	}
	statistics := map[expr.Field]*term{}
	for _, output := range l.wanted(node.Outputs) {
		if output.NumbersAllRows() {
			l.add(step{Kind: "number", Field: output.Field})
			continue
		}
		statistic := l.statistic(output.Expr)
		for _, key := range output.Expr.Over.Partition {
			statistic.Partition = append(statistic.Partition, l.column(key))
		}
		l.declined = l.declined || len(output.Expr.Over.Order) > 0
		statistics[output.Field] = statistic
	}
	if len(statistics) > 0 {
		l.add(step{Kind: "window", Outputs: statistics})
	}
}

// aggregate takes three stages, the statistics' arguments, the bare statistics and the expressions
// over them, because Polars streams a grouping only when it is that plain.
func (l *lowering) aggregate(node *plan.Aggregate) {
	grouping := step{Kind: "aggregate", Outputs: map[expr.Field]*term{}}
	for _, key := range node.Keys {
		grouping.Terms = append(grouping.Terms, l.column(key.Expr))
		l.declined = l.declined || key.Expr.Field != key.Field
	}
	values, fields := l.wanted(node.Values), map[string]expr.Field{}
	for i, value := range values {
		values[i].Expr = value.Expr.Rewrite(func(part *expr.Expr) *expr.Expr {
			if !slices.Contains(statistics, part.Op) {
				return part
			}
			statistic := l.statistic(part)
			key := statistic.key()
			if fields[key] == "" {
				fields[key] = l.newField()
				grouping.Outputs[fields[key]] = statistic
			}
			return expr.Column{Field: fields[key], Type: part.Type}.Ref()
		})
	}
	if len(grouping.Outputs) == 0 {
		grouping.Outputs[l.newField()] = l.statistic(expr.RowCount())
	}
	l.add(grouping)
	l.forget()
	for _, value := range values {
		l.define(value.Field, l.term(value.Expr))
	}
}

func (l *lowering) newField() expr.Field {
	l.names++
	return expr.Field("t" + strconv.Itoa(l.names))
}

// define adds a column in the first layer that has all that it reads.
func (l *lowering) define(field expr.Field, value *term) {
	layer := l.firstLayerFor(value)
	if layer == len(l.layers) {
		l.layers = append(l.layers, map[expr.Field]*term{})
	}
	l.layers[layer][field], l.layerAfter[field] = value, layer+1
}

func (l *lowering) firstLayerFor(t *term) int {
	layer := l.layerAfter[t.Field]
	for _, arg := range t.Args {
		layer = max(layer, l.firstLayerFor(arg))
	}
	return layer
}

func (l *lowering) flush() {
	for _, outputs := range l.layers {
		l.Steps = append(l.Steps, step{Kind: "derive", Outputs: outputs})
	}
	l.layers, l.layerAfter = nil, map[expr.Field]int{}
}

func (l *lowering) add(next step) {
	l.flush()
	l.Steps = append(l.Steps, next)
}

// forget is for when the columns made so far are gone.
func (l *lowering) forget() {
	l.named, l.lowered, l.layerAfter = map[string]*term{}, map[*expr.Expr]*term{}, map[expr.Field]int{}
}
