package plan

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// Dictionary is a small table within a plan, which has one value for each of some keys.
type Dictionary struct {
	Keys *Levels
	// Values has a row for each code of the Keys, and none is missing. Their Type is INTEGER, BIGINT, DOUBLE or VARCHAR.
	Values Vector
	Type   expr.Type
}

// NewDictionary pairs the first so many keys, which must be distinct, with as many values.
func NewDictionary(count int, keyType expr.Type, keys Vector, valueType expr.Type, values Vector) Dictionary {
	levels, rows := NewLevels(keyType), make([]int, count)
	for i := range rows {
		rows[i] = i
	}
	levels.Meet(nil, &keys, rows)
	return Dictionary{levels, values, valueType}
}

// Pick fills a vector, whose slices it reuses, with the values for some codes of the Keys. NoLevel gives a missing one.
func (d Dictionary) Pick(values *Vector, codes []int) {
	values.Missing = slices.Grow(values.Missing[:0], len(codes))[:len(codes)]
	switch LayoutOf(d.Type) {
	case InInts:
		values.Ints = pick(values.Ints, values.Missing, d.Values.Ints, codes)
	case InFloats:
		values.Floats = pick(values.Floats, values.Missing, d.Values.Floats, codes)
	default:
		values.Texts = pick(values.Texts, values.Missing, d.Values.Texts, codes)
	}
}

func pick[T any](values []T, missing []bool, byCode []T, codes []int) []T {
	values = slices.Grow(values[:0], len(codes))[:len(codes)]
	for row, code := range codes {
		if missing[row] = code == NoLevel; code != NoLevel {
			values[row] = byCode[code]
		}
	}
	return values
}

// Lookup adds fields whose values stand in dictionaries. Unlike a Join it keeps the rows as they are.
type Lookup struct {
	Input   Node
	Entries []Entry
}

// Entry defines a field as a Dictionary's value for a row-wise Key, which has the type of
// the Dictionary's keys. The field is missing where the Key is not among those.
type Entry struct {
	Field expr.Field
	Key   *expr.Expr
	Dictionary
}

// LookUp adds a field with each row's value in a dictionary, and gives an expression that reads it.
// The key is of the domain of the dictionary's keys, and matches only one that is equal to it.
func (r Relation) LookUp(key *expr.Expr, dictionary Dictionary) (Relation, *expr.Expr) {
	column := expr.NewColumn("", dictionary.Type)
	node := &Lookup{r.Node, []Entry{{column.Field, key.AsKeyOf(dictionary.Keys.Type), dictionary}}}
	// As in derive, entries that do not read one another share a step.
	if last, isLookup := r.Node.(*Lookup); isLookup && hasRoom(len(last.Entries), 1) && !readsAny([]Output{{Expr: key}}, last.Keys()) {
		node = &Lookup{last.Input, slices.Concat(last.Entries, node.Entries)}
	}
	r.Node = node
	return r, column.Ref()
}

// Keys gives each entry's field with the expression that it reads.
func (n *Lookup) Keys() []Output {
	keys := make([]Output, len(n.Entries))
	for i, entry := range n.Entries {
		keys[i] = Output{entry.Field, entry.Key}
	}
	return keys
}
