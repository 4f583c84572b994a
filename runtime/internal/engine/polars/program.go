package polars

import (
	"fmt"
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
	nodes := chain(relation.Node)
	for _, node := range nodes {
		l.needInputsOf(node)
	}
	for _, node := range slices.Backward(nodes) {
		l.node(node)
	}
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
		outputs = l.wanted(node.Outputs)
	case *plan.Aggregate:
		outputs = append(l.wanted(node.Values), node.Keys...)
	case *plan.Filter:
		l.need(node.Condition)
	case *plan.Sort:
		for _, key := range node.Keys {
			l.need(key.Expr)
		}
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
	case *plan.Window:
		l.window(node)
	case *plan.Position:
		if l.needed[node.Field] {
			l.add(step{Kind: "number", Field: node.Field})
		}
	case *plan.Filter:
		l.add(step{Kind: "filter", Terms: []*term{l.term(node.Condition)}})
	case *plan.Slice:
		l.add(step{Kind: "slice", Offset: node.Offset, Limit: max(0, node.Limit)})
	case *plan.Sort:
		sort := step{Kind: "sort"}
		for _, key := range node.Keys {
			sort.Terms, sort.Descending = append(sort.Terms, l.column(key.Expr)), append(sort.Descending, key.Descending)
		}
		l.add(sort)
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
}

func (l *lowering) window(node *plan.Window) {
	statistics := map[expr.Field]*term{}
	for _, output := range l.wanted(node.Outputs) {
		if e := output.Expr; e.Op == expr.RowNumber && len(e.Over.Partition)+len(e.Over.Order) == 0 {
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

// term is an expression as the worker takes it.
type term struct {
	Op    expr.Op    `json:"op"`
	Type  expr.Type  `json:"type"`
	Args  []*term    `json:"args,omitempty"`
	Field expr.Field `json:"field,omitempty"`
	// Value spells a constant that is not missing. JSON's own numbers hold neither NaN nor 38 digits.
	Value     *string `json:"value,omitempty"`
	Partition []*term `json:"partition,omitempty"`
	depth     int
}

// key is the same for two terms only if their values are.
func (t *term) key() string {
	key := fmt.Sprint(t.Op, " ", t.Type, " ", t.Field, "(")
	if t.Value != nil {
		key += strconv.Quote(*t.Value)
	}
	for _, arg := range t.Args {
		key += arg.key()
	}
	return key + ")"
}

// deepestTerm keeps the worker's recursion short.
const deepestTerm = 16

// term lowers a row-wise expression. An argument becomes a column of its own wherever the worker
// may read it twice, or else nesting would double the work at each level.
func (l *lowering) term(e *expr.Expr) *term {
	if known := l.lowered[e]; known != nil {
		return known
	}
	t := &term{Op: e.Op, Type: e.Type, Field: e.Field}
	if e.Value != nil {
		t.Value = new(fmt.Sprint(e.Value))
	}
	for _, arg := range e.Args {
		lowered := l.term(arg)
		if len(arg.Args) > 0 && (!readsOnce(e) || lowered.depth >= deepestTerm) {
			lowered = l.column(arg)
		}
		t.Args, t.depth = append(t.Args, lowered), max(t.depth, lowered.depth+1)
	}
	// Polars computes with a constant as with one row, and would not always spread the result over the others.
	if len(e.Args) > 0 && !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return arg.Op != expr.Const }) || needsColumnFirst(e) {
		t.Args[0] = l.column(e.Args[0])
	}
	l.declined = l.declined || !isExact(e) || !respell(e, t)
	l.lowered[e] = t
	return t
}

// column lowers an expression to a reference.
func (l *lowering) column(e *expr.Expr) *term {
	t := l.term(e)
	if t.Op == expr.Ref {
		return t
	}
	key := t.key()
	if l.named[key] == nil {
		l.named[key] = &term{Op: expr.Ref, Type: t.Type, Field: l.newField()}
		l.define(l.named[key].Field, t)
	}
	return l.named[key]
}

func (l *lowering) statistic(e *expr.Expr) *term {
	t := &term{Op: e.Op, Type: e.Type}
	for i, arg := range e.Args {
		if e.Op == expr.Quantile && i == 1 {
			t.Args = append(t.Args, l.term(arg))
		} else {
			t.Args = append(t.Args, l.column(arg))
		}
	}
	l.declined = l.declined || !isExactStatistic(e)
	return t
}
