package polars

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// term is an expression as the worker takes it.
type term struct {
	Op    expr.Op    `json:"op"`
	Type  expr.Type  `json:"type"`
	Args  []*term    `json:"args,omitempty"`
	Field expr.Field `json:"field,omitempty"`
	// Value spells a constant that is not missing. JSON's own numbers hold neither NaN nor 38 digits.
	Value     *string `json:"value,omitempty"`
	Partition []*term `json:"partition,omitempty"`
	// Keys and Values are a dictionary's, spelled as constants are.
	Keys   []string `json:"keys,omitempty"`
	Values []string `json:"values,omitempty"`
	// Zone has the rules of the zone that an argument names. Polars's own could differ from those that tables are shown by.
	Zone  *zoneRules `json:"zone,omitempty"`
	depth int
}

// zoneRules are a zone.Zone's Changes, and the span by which they repeat.
type zoneRules struct {
	Changes []int64 `json:"changes,omitempty"`
	Offsets []int64 `json:"offsets"`
	Horizon int64   `json:"horizon"`
	Cycle   int64   `json:"cycle"`
}

func rulesFor(e *expr.Expr) *zoneRules {
	if e.Op != expr.ToClock && e.Op != expr.ToInstant {
		return nil
	}
	z, _ := zone.Named(e.Args[1].Value.(string))
	changes, offsets := z.Changes(zone.Reading(e.Args[2].Value.(int64)))
	return &zoneRules{changes, offsets, zone.Horizon, zone.Cycle}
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
	t := &term{Op: e.Op, Type: e.Type, Field: e.Field, Zone: rulesFor(e)}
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

func (l *lowering) lookUp(entry plan.Entry) *term {
	t := &term{Op: "look_up", Type: entry.Type, Args: []*term{l.column(entry.Key)}}
	for code := range entry.Keys.Count() {
		key, value := entry.Keys.Values.Constant(code, entry.Keys.Type), entry.Values.Constant(code, entry.Type)
		t.Keys, t.Values = append(t.Keys, fmt.Sprint(key.Value)), append(t.Values, fmt.Sprint(value.Value))
		l.declined = l.declined || !isExact(key) || !isExact(value)
	}
	return t
}
