package spark

import (
	"maps"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// translation writes one of our plans as one of Spark's.
type translation struct {
	// ask gives the numbers in the first column of a small relation. It is nil when the plan is only being tried.
	ask func(relation) ([]int64, error)
	// views are those that the plan reads.
	views []*view
	// inlinedSize is how large each column's expression is with all that it reads written out.
	inlinedSize map[string]int
	names       int
	err         error
}

func newTranslation(ask func(relation) ([]int64, error)) *translation {
	return &translation{ask: ask, inlinedSize: map[string]int{}}
}

// request is what a node's reader needs of it.
type request struct {
	fields map[expr.Field]bool
	// files, unless nil, are the only ones of the scan beneath whose rows the reader can keep.
	files []int
}

// needing gives the request with the fields that expressions read, less those that are defined above it.
func (r request) needing(defined []plan.Output, exprs ...*expr.Expr) request {
	fields := map[expr.Field]bool{}
	maps.Copy(fields, r.fields)
	for _, output := range defined {
		delete(fields, output.Field)
	}
	for _, output := range defined {
		exprs = append(exprs, output.Expr)
	}
	for _, e := range exprs {
		e.Walk(func(part *expr.Expr) {
			if part.Op == expr.Ref {
				fields[part.Field] = true
			}
		})
	}
	return request{fields, r.files}
}

func (r request) ofAllFiles() request { return request{fields: r.fields} }

func (r request) wanted(outputs []plan.Output) []plan.Output {
	return slices.DeleteFunc(slices.Clone(outputs), func(output plan.Output) bool { return !r.fields[output.Field] })
}

// selecting gives just the requested fields, in the order of their names, each by its definition if it has one.
func (t *translation) selecting(input relation, r request, definitions map[expr.Field]string) relation {
	items := fieldNames(slices.Sorted(maps.Keys(r.fields)))
	for i, name := range items {
		if definition, isDefined := definitions[expr.Field(name)]; isDefined {
			items[i] = t.defined(definition, name)
		}
	}
	return project(input, items...)
}

// rows gives a node's rows in no particular order, with the requested fields and perhaps others.
func (t *translation) rows(node plan.Node, r request) relation {
	if total, isAggregate := node.(*plan.Aggregate); plan.HasQuantile(node) && (!isAggregate || len(total.Keys) > 0) {
		// Each group is sorted by itself, which can spill to disk.
		node = plan.WithoutQuantiles(node)
	}
	switch node := node.(type) {
	case *plan.ScanStored:
		return t.stored(node.Table, r)
	case *plan.ScanFiles:
		return t.files(node, r)
	case *plan.Derive:
		return t.defining(node.Input, r.wanted(node.Outputs), r)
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
	return oneRow()
}

func (t *translation) defining(input plan.Node, outputs []plan.Output, r request) relation {
	below := t.rows(input, r.needing(outputs))
	if len(outputs) == 0 {
		return below
	}
	l := t.layers()
	definitions := l.definitions(outputs)
	return t.selecting(l.over(below), r, definitions)
}

func (l *layers) definitions(outputs []plan.Output) map[expr.Field]string {
	definitions := make(map[expr.Field]string, len(outputs))
	for _, output := range outputs {
		definitions[output.Field] = l.scalar(output.Expr)
	}
	return definitions
}

func (t *translation) filter(node *plan.Filter, r request) relation {
	r = r.needing(nil, node.Condition)
	r.files = t.filesPassing(node, r.files)
	below, l := t.rows(node.Input, r), t.layers()
	condition := l.scalar(node.Condition)
	return where(l.over(below), condition)
}

// lookup joins each dictionary, since Spark searches a map from its start.
func (t *translation) lookup(node *plan.Lookup, r request) relation {
	input := t.rows(node.Input, r.needing(r.wanted(node.Keys())))
	for _, entry := range node.Entries {
		if !r.fields[entry.Field] {
			continue
		}
		key, l := expr.NewColumn("", entry.Keys.Type), t.layers()
		dictionary, _, err := localRows(expr.Schema{key, {Field: entry.Field, Type: entry.Type}}, func(yield func(*plan.Batch) error) error {
			return yield(&plan.Batch{Rows: entry.Keys.Count(), Vectors: []plan.Vector{entry.Keys.Values, entry.Values}})
		})
		if t.err == nil {
			t.err = err
		}
		sought := l.let(l.scalar(entry.Key))
		input = joined(l.over(input), broadcast(dictionary), "LEFT_OUTER", sought+" = "+string(key.Field))
	}
	return input
}
