package charts

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// capitalized starts one of our own phrases, which begin in ASCII, with a capital.
func capitalized(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] }

// named joins the names that are not empty.
func named(names ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }), ", ")
}

// distinct keeps the first of each name.
func distinct(names []string) (kept []string) {
	for _, name := range names {
		if !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}

// brief writes a value for alt text and notes.
func brief(value result.Value) string {
	if real, isReal := value.(float64); isReal && real != math.Trunc(real) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(real, 'g', 6, 64), 64)
	}
	if value == nil {
		return "none"
	}
	return result.Text(value)
}

// brief writes a place on the axis, to the day or the second.
func (a reading) brief(place float64) string {
	if unit := map[figure.Scale]float64{figure.Dates: secondsInDay, figure.Times: 1}[a.scale]; unit > 0 {
		place = math.Round(place/unit) * unit
	}
	return brief(a.valueAt(place))
}

// rounded is brief with fewer digits, for a listener.
func rounded(v float64) string {
	if math.Abs(v) >= 1000 {
		return brief(math.Round(v))
	}
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64)
	return brief(v)
}

func (a reading) rounded(place float64) string {
	if a.scale.Temporal() {
		return a.brief(place)
	}
	return rounded(place)
}

// enumerated joins words as "a, b and c".
func enumerated(words []string, conjunction string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return strings.Join(words, "")
}

// headings names a table's columns after keys. Their labels are text already, which a table must not mark again.
func headings(keys ...expr.Column) []result.Column {
	columns := make([]result.Column, len(keys))
	for i, key := range keys {
		columns[i].Name = key.Name
	}
	return columns
}

// tableOf starts a chart's table. A variable may be called "count", or be used twice, so names are made distinct.
func tableOf(parts ...[]result.Column) *result.Table {
	table, taken := &result.Table{Columns: slices.Concat(parts...)}, map[string]bool{}
	for i := range table.Columns {
		name := &table.Columns[i].Name
		for taken[*name] {
			*name += "_"
		}
		taken[*name] = true
	}
	return table
}
