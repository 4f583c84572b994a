package duckdb

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// request is what a node's reader needs of it.
type request struct {
	fields map[expr.Field]bool
	// inOrder asks that the rows arrive in the plan's order. DuckDB keeps the order of a
	// source through filters, projections and limits, but not through joins and windows.
	inOrder bool
	// position, when set, is one of the fields, and must rise with the plan's order.
	position expr.Field
}

// needing gives the request with the fields that expressions read, less those that are defined above it.
func (r request) needing(defined []plan.Output, exprs ...*expr.Expr) request {
	r.fields = maps.Clone(r.fields)
	if r.fields == nil {
		r.fields = map[expr.Field]bool{}
	}
	for _, output := range defined {
		delete(r.fields, output.Field)
		exprs = append(exprs, output.Expr)
	}
	for _, e := range exprs {
		e.Walk(func(part *expr.Expr) {
			if part.Op == expr.Ref {
				r.fields[part.Field] = true
			}
		})
	}
	return r
}

func (r request) positioned(field expr.Field) request {
	r = r.needing(nil)
	r.fields[field], r.position = true, field
	return r
}

func (r request) wanted(outputs []plan.Output) []plan.Output {
	return slices.DeleteFunc(slices.Clone(outputs), func(output plan.Output) bool { return !r.fields[output.Field] })
}

// selection writes the requested fields, each by its definition if it has one.
func (r request) selection(definitions map[expr.Field]string) string {
	if len(r.fields) == 0 {
		return "SELECT true AS present"
	}
	items := make([]string, 0, len(r.fields))
	for _, field := range slices.Sorted(maps.Keys(r.fields)) {
		if definition, defined := definitions[field]; defined {
			items = append(items, definition+" AS "+string(field))
		} else {
			items = append(items, string(field))
		}
	}
	return "SELECT " + strings.Join(items, ", ")
}

func definitionsOf(outputs []plan.Output) map[expr.Field]string {
	definitions := make(map[expr.Field]string, len(outputs))
	for _, output := range outputs {
		definitions[output.Field] = scalarSQL(output.Expr, "")
	}
	return definitions
}

// selectSQL writes a query for expressions over a plan's rows, in order. Its columns are called
// column1, column2 and so on unless names are given, which must differ in more than case.
func selectSQL(node plan.Node, values []*expr.Expr, names ...string) string {
	return new(translation).selectSQL(node, values, names...)
}

func (t *translation) selectSQL(node plan.Node, values []*expr.Expr, names ...string) string {
	items := scalarsSQL(values)
	for i := range items {
		if names != nil {
			items[i] += ` AS "` + strings.ReplaceAll(names[i], `"`, `""`) + `"`
		} else {
			items[i] += fmt.Sprintf(" AS column%d", i+1)
		}
	}
	t.inlinedSize = map[expr.Field]int{}
	return "SELECT " + strings.Join(items, ", ") + t.from(node, request{inOrder: true}.needing(nil, values...))
}

type translation struct {
	// inlinedSize is how large each derived field's expression is with all that it reads written out.
	inlinedSize map[expr.Field]int
	// sortsQuantiles finds quantiles by sorting, which is slower than DuckDB's own way, but can spill to disk.
	sortsQuantiles bool
}

func (t *translation) from(node plan.Node, r request) string {
	return " FROM (" + t.query(node, r) + ")"
}

func (t *translation) query(node plan.Node, r request) string {
	if t.sortsQuantiles && plan.HasQuantile(node) {
		node = plan.WithoutQuantiles(node)
	}
	switch node := node.(type) {
	case *plan.ScanStored:
		return r.selection(map[expr.Field]string{r.position: "rowid"}) + " FROM " + nameOf(node.Table)
	case *plan.ScanFiles:
		return scanSQL(node, r)
	case *plan.Derive:
		return t.derive(node, r)
	case *plan.Window:
		return t.window(node, r)
	case *plan.Position:
		return t.position(node, r)
	case *plan.Filter:
		return t.filter(node, r)
	}
	if r.position != "" {
		return t.numbered(node, r, map[expr.Field]string{r.position: "row_number() OVER ()"})
	}
	switch node := node.(type) {
	case *plan.Repeat:
		return t.repeat(node, r)
	case *plan.Slice:
		below := r
		below.inOrder = true
		return r.selection(nil) + t.from(node.Input, below) + fmt.Sprintf(" LIMIT %d OFFSET %d", node.Limit, node.Offset)
	case *plan.Sort:
		return t.sort(node, r)
	case *plan.Aggregate:
		return t.aggregate(node, r)
	case *plan.Join:
		return t.join(node, r)
	case *plan.Union:
		return t.union(node, r)
	}
	return r.selection(nil)
}

// numbered defines fields by the order in which a node's rows arrive.
func (t *translation) numbered(node plan.Node, r request, definitions map[expr.Field]string) string {
	below := request{fields: maps.Clone(r.fields), inOrder: true}
	maps.DeleteFunc(below.fields, func(field expr.Field, _ bool) bool { return definitions[field] != "" })
	return r.selection(definitions) + t.from(node, below)
}

// derive writes a run of Derive nodes as one SELECT, as far down as none reads what another defines.
func (t *translation) derive(top *plan.Derive, r request) string {
	var outputs []plan.Output
	var input plan.Node = top
	read := request{}
	for node, isDerive := top, true; isDerive && len(read.wanted(node.Outputs)) == 0; node, isDerive = input.(*plan.Derive) {
		wanted := r.wanted(node.Outputs)
		outputs, input, read = append(outputs, wanted...), node.Input, read.needing(wanted)
	}
	if len(outputs) == 0 {
		return t.query(input, r)
	}
	source, definitions := t.from(input, r.needing(outputs)), definitionsOf(outputs)
	for _, output := range outputs {
		if size := t.sizeOf(output.Expr); size <= largestInlined {
			t.inlinedSize[output.Field] = size
		} else {
			definitions[output.Field] = opaque(definitions[output.Field])
		}
	}
	return r.selection(definitions) + source
}

// largestInlined bounds what DuckDB may inline. To push a filter down it writes each field's
// definition into the condition, which triples in size with every "replace x = x + 1 if x > 0".
// The filter may be a user's, or one that DuckDB derives, so it is the definitions that are fenced off.
const largestInlined = 300

// opaque makes an expression volatile, which DuckDB neither copies nor pushes a filter through.
func opaque(sql string) string { return "CASE WHEN random() >= 0 THEN " + sql + " END" }

func (t *translation) sizeOf(e *expr.Expr) (size int) {
	e.Walk(func(part *expr.Expr) { size = min(size+1+t.inlinedSize[part.Field], largestInlined+1) })
	return size
}

func (t *translation) filter(node *plan.Filter, r request) string {
	source, condition := t.from(node.Input, r.needing(nil, node.Condition)), scalarSQL(node.Condition, "")
	if t.sizeOf(node.Condition) <= largestInlined {
		return r.selection(nil) + source + " WHERE " + condition
	}
	return r.selection(nil) + " FROM (SELECT *, " + opaque(condition) + " AS kept" + source + ") WHERE kept"
}

func (t *translation) position(node *plan.Position, r request) string {
	switch {
	case !r.fields[node.Field]:
		return t.query(node.Input, r)
	case r.position == "":
		return t.query(node.Input, r.positioned(node.Field))
	}
	below := r.needing(nil)
	delete(below.fields, node.Field)
	return r.selection(map[expr.Field]string{node.Field: string(r.position)}) + t.from(node.Input, below)
}

func (t *translation) window(node *plan.Window, r request) string {
	outputs, definitions := r.wanted(node.Outputs), map[expr.Field]string{}
	if len(outputs) == 0 {
		return t.query(node.Input, r)
	}
	if node.Streams() {
		for _, field := range append(outputFields(outputs), r.position) {
			definitions[field] = "row_number() OVER ()"
		}
		return t.numbered(node.Input, r, definitions)
	}
	below := r.needing(outputs)
	below.inOrder = false
	if below.position == "" && (r.inOrder || slices.ContainsFunc(outputs, func(o plan.Output) bool { return followsRowOrder(o.Expr) })) {
		below = below.positioned(expr.NewField())
	}
	for _, output := range outputs {
		definitions[output.Field] = scalarSQL(output.Expr, windowSQL(output.Expr, below.position))
	}
	query := r.selection(definitions) + t.from(node.Input, below)
	if r.inOrder {
		query += " ORDER BY " + string(below.position)
	}
	return query
}

func outputFields(outputs []plan.Output) []expr.Field {
	fields := make([]expr.Field, len(outputs))
	for i, output := range outputs {
		fields[i] = output.Field
	}
	return fields
}

func (t *translation) sort(node *plan.Sort, r request) string {
	if !r.inOrder {
		return t.query(node.Input, r)
	}
	exprs, keys := make([]*expr.Expr, len(node.Keys)), make([]string, len(node.Keys))
	for i, key := range node.Keys {
		exprs[i], keys[i] = key.Expr, scalarSQL(key.Expr, "")
		if key.Descending {
			keys[i] += " DESC NULLS LAST"
		}
	}
	return r.selection(nil) + t.from(node.Input, request{fields: r.fields}.needing(nil, exprs...)) + " ORDER BY " + strings.Join(keys, ", ")
}
