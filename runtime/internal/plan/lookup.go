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

// ValuesFor gives the value for each of so many keys, which is missing where the dictionary has none.
func (d Dictionary) ValuesFor(keys *Vector, rows int) *Vector {
	present := make([]int, 0, rows)
	for row := range rows {
		if !keys.IsMissing(row) {
			present = append(present, row)
		}
	}
	codes := d.Keys.Find(make([]int, 0, len(present)), keys, present)
	values := &Vector{Missing: slices.Repeat([]bool{true}, rows)}
	switch LayoutOf(d.Type) {
	case InInts:
		values.Ints = pick(d.Values.Ints, codes, present, values.Missing)
	case InFloats:
		values.Floats = pick(d.Values.Floats, codes, present, values.Missing)
	default:
		values.Texts = pick(d.Values.Texts, codes, present, values.Missing)
	}
	return values
}

func pick[T any](byCode []T, codes, rows []int, missing []bool) []T {
	values := make([]T, len(missing))
	for i, row := range rows {
		if codes[i] != NoLevel {
			values[row], missing[row] = byCode[codes[i]], false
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
	if last, isLookup := r.Node.(*Lookup); isLookup && !readsAny([]Output{{Expr: key}}, last.Keys()) {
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
