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
	// inPlace is true when the reader relies on the order in which the rows arrive, as plan.InPlace tells it.
	inPlace bool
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

// selectSQL writes a query for expressions over a relation's rows, in order. Its columns are called
// column1, column2 and so on unless names are given, which must differ in more than case.
func (t *translation) selectSQL(relation plan.Relation, values []*expr.Expr, names ...string) string {
	items := scalarsSQL(values)
	for i := range items {
		if names != nil {
			items[i] += ` AS "` + strings.ReplaceAll(names[i], `"`, `""`) + `"`
		} else {
			items[i] += fmt.Sprintf(" AS column%d", i+1)
		}
	}
	return "SELECT " + strings.Join(items, ", ") + t.fromInOrder(relation.Node, relation.Order, request{}.needing(nil, values...))
}

// translation writes one query.
type translation struct {
	lend func(any) int64
	// inlinedSize is how large each derived field's expression is with all that it reads written out.
	inlinedSize map[expr.Field]int
	// sortsQuantiles finds quantiles by sorting, which is slower than DuckDB's own way, but can spill to disk.
	sortsQuantiles bool
	// takesNoExtremes is true for a query that neither groups nor sorts.
	takesNoExtremes bool
}

func (c *connection) translation() *translation {
	return &translation{lend: c.lend, inlinedSize: map[expr.Field]int{}}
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
		if _, outside := node.Table.Handle.(Borrowed); outside {
			return t.borrowed(node.Table, r)
		}
		return storedSQL(node.Table, r)
	case *plan.ScanFiles:
		return t.files(node, r)
	case *plan.Derive:
		return t.derive(node, r)
	case *plan.Window:
		return t.window(node, r)
	case *plan.Lookup:
		return t.lookup(node, r)
	case *plan.Filter:
		return t.filter(node, r)
	case *plan.Repeat:
		return t.repeat(node, r)
	case *plan.Slice:
		return t.slice(node, r)
	case *plan.Aggregate:
		return t.aggregate(node, r)
	case *plan.Join:
		return t.join(node, r)
	case *plan.Union:
		return t.union(node, r)
	}
	return r.selection(nil)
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
	return t.defining(outputs, definitionsOf(outputs), input, r)
}

// defining adds fields to an input's. Their definitions read what those outputs do, and are of about their size.
func (t *translation) defining(outputs []plan.Output, definitions map[expr.Field]string, input plan.Node, r request) string {
	if len(outputs) == 0 {
		return t.query(input, r)
	}
	source := t.from(input, r.needing(outputs))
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

func (t *translation) slice(node *plan.Slice, r request) string {
	stretch := r.selection(nil) + t.fromInOrder(node.Input, node.Order, r) + fmt.Sprintf(" LIMIT %d OFFSET %d", node.Limit, node.Offset)
	if node.Picks == nil || int64(len(node.Picks)) == node.Limit {
		return stretch
	}
	numbers := make([]int64, len(node.Picks))
	for i, offset := range node.Picks {
		numbers[i] = offset - node.Offset + 1
	}
	// A long IN would become a join, which loses the order.
	list := strings.ReplaceAll(fmt.Sprint(numbers), " ", ", ")
	return r.selection(nil) + " FROM (" + stretch + ") QUALIFY " + opaque("list_contains("+list+"::BIGINT[], row_number() OVER ())")
}

func (t *translation) filter(node *plan.Filter, r request) string {
	source, condition := t.from(node.Input, r.needing(nil, node.Condition)), scalarSQL(node.Condition, "")
	if t.sizeOf(node.Condition) <= largestInlined {
		return r.selection(nil) + source + " WHERE " + condition
	}
	return r.selection(nil) + " FROM (SELECT *, " + opaque(condition) + " AS kept" + source + ") WHERE kept"
}

func (t *translation) window(node *plan.Window, r request) string {
	outputs, definitions := r.wanted(node.Outputs), map[expr.Field]string{}
	below := r.needing(outputs)
	switch {
	case node.Streams() && (r.inPlace || len(outputs) > 0):
		for _, output := range outputs {
			definitions[output.Field] = "row_number() OVER ()"
		}
		return r.selection(definitions) + t.fromInOrder(node.Input, node.Order, below)
	case len(outputs) == 0:
		return t.query(node.Input, r)
	}
	for _, output := range outputs {
		if definitions[output.Field] = scalarSQL(output.Expr, windowSQL(output.Expr, node.Order)); output.Expr.FollowsRowOrder() {
			below = below.needing(nil, node.Order.Exprs()...)
		}
	}
	return r.selection(definitions) + t.from(node.Input, below)
}

func outputFields(outputs []plan.Output) []expr.Field {
	fields := make([]expr.Field, len(outputs))
	for i, output := range outputs {
		fields[i] = output.Field
	}
	return fields
}
