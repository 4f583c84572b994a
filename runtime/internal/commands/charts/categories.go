package charts

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const (
	// mostCategories is the most that one axis lists.
	mostCategories = 200
	// mostSeries is the number of colours that can be told apart.
	mostSeries = 12
)

// category is one value of a key, with statistics of its rows.
type category struct {
	value      result.Value
	constant   *expr.Expr
	label      string
	rows       int64
	statistics []result.Value
}

// categories are the values of a key that a chart shows. Without a key there is one, of all the rows.
type categories struct {
	key   expr.Schema
	shown []category
	// more counts the categories that did not fit.
	more int64
	// rows counts the rows of all categories, shown or not, and unknown those left out for a missing key.
	rows, unknown int64
	positions     map[result.Value]int
}

// everything stands for the categories of no key, where their rows need not be counted.
func everything() *categories { return &categories{shown: []category{{}}} }

// listing asks for a key's categories.
type listing struct {
	key        expr.Schema
	limit      int
	statistics []*expr.Expr
	// ranked puts the largest first statistic first. Otherwise, and in ties, the order is the key's own.
	ranked bool
}

// list finds the first categories in one scan, and takes another only to count those that are left.
func (d *drawing) list(ctx context.Context, rows plan.Relation, l listing) (*categories, error) {
	found := &categories{key: l.key, positions: map[result.Value]int{}}
	d.listed = append(d.listed, found)
	statistics, err := d.Query.Precise(ctx, rows, l.key, append([]*expr.Expr{expr.RowCount()}, l.statistics...)...)
	if err != nil {
		return nil, err
	}
	grouped := rows.Aggregate(l.key, plan.Unnamed(statistics...)...)
	if l.key == nil {
		totals, err := d.Query.Fetch(ctx, grouped)
		if err != nil {
			return nil, err
		}
		found.rows, _ = totals[0][0].(int64)
		found.shown = []category{{rows: found.rows, statistics: totals[0][1:]}}
		return found, nil
	}
	key, count := l.key[0].Ref(), grouped.Columns[1].Ref()
	// The missing category is fetched first, since it is shown or counted however many others there are.
	order := []plan.SortKey{{Expr: key.Present()}}
	if l.ranked {
		order = append(order, plan.SortKey{Expr: grouped.Columns[2].Ref(), Descending: true})
	}
	all, err := d.fetchCategories(ctx, grouped.SortDistinct(append(order, plan.SortKey{Expr: key})...).Slice(0, int64(l.limit)+2))
	if err != nil {
		return nil, err
	}
	var missing []category
	if len(all) > 0 && all[0].value == nil {
		if missing, all = all[:1], all[1:]; !d.withMissing {
			found.unknown, missing = missing[0].rows, nil
		}
	}
	found.shown = slices.Concat(all[:min(len(all), l.limit)], missing)
	for i, c := range found.shown {
		found.rows += c.rows
		found.positions[identity(c.value)] = i
	}
	d.label(found)
	if len(all) <= l.limit {
		return found, nil
	}
	totals, err := d.Query.Counts(ctx, grouped.Where(d.known(l.key...)), expr.RowCount(), expr.Statistic(expr.Sum, count))
	found.more, found.rows = totals[0]-int64(len(found.shown)), totals[1]
	return found, err
}

// fetchCategories reads rows of a key, a count and statistics.
func (d *drawing) fetchCategories(ctx context.Context, relation plan.Relation) (all []category, err error) {
	// A constant of the held type compares with the key exactly, which a FLOAT's shortest digits would not.
	columns := slices.Clone(relation.Columns)
	columns[0].Type = columns[0].Held()
	err = d.Query.Stream(ctx, relation.Select(columns), func(batch *plan.Batch) error {
		for i, row := range batch.AppendRowsIn(d.State.Settings.Zone, nil, columns.Types()) {
			rows, _ := row[1].(int64)
			all = append(all, category{value: row[0], constant: batch.Vectors[0].Constant(i, columns[0].Type), rows: rows, statistics: row[2:]})
		}
		return nil
	})
	return all, err
}

// identity makes a key's value fit for a map, in which NaN must equal itself.
func identity(value result.Value) result.Value {
	if real, isReal := value.(float64); isReal && real != real {
		return "NaN"
	}
	return value
}

// label names the categories. Codes that share a value label keep their codes beside it.
func (d *drawing) label(found *categories) {
	uses := map[string]int{}
	for i := range found.shown {
		c := &found.shown[i]
		value := c.value
		if value == 0.0 {
			value = 0.0 // An engine may give either zero for the group of both.
		}
		if !d.noLabel {
			value = tabular.Labelled(found.key[0], value)
		}
		c.label = cmp.Or(datum.Label(value), `""`)
		uses[c.label]++
	}
	for i, c := range found.shown {
		if uses[c.label] > 1 {
			found.shown[i].label = fmt.Sprintf("%s (%s)", c.label, result.Text(c.value))
		}
	}
}

// groups lists the groups of by(), which must be few enough for a legend.
func (d *drawing) groups(ctx context.Context, rows plan.Relation, statistics ...*expr.Expr) (*categories, error) {
	if d.by == nil && statistics == nil {
		return everything(), nil
	}
	groups, err := d.list(ctx, rows, listing{key: d.by, limit: mostSeries, statistics: statistics})
	if err != nil {
		return nil, err
	}
	return groups, groups.requireAtMost(mostSeries, "and a chart can tell at most %d apart", d.bySpan)
}

// divide lists the facets, and gives the figure a panel for each.
func (d *drawing) divide(ctx context.Context, rows plan.Relation) (err error) {
	if d.panels = everything(); d.facet != nil {
		if d.panels, err = d.list(ctx, rows, listing{key: d.facet, limit: MostPanels}); err != nil {
			return err
		}
	}
	for _, c := range d.panels.shown {
		panel := figure.Panel{}
		if d.facet != nil {
			panel.Title = PanelTitle(d.titleOf(d.facet[0]), c.value, c.label)
		}
		d.figure.Panels = append(d.figure.Panels, panel)
	}
	return d.panels.requireAtMost(MostPanels, "and a chart has at most %d panels", d.facetSpan)
}

func (found *categories) requireAtMost(most int64, reason string, span lang.Span) error {
	if count := found.more + int64(len(found.shown)); count > most {
		return lang.Errorf(lang.LimitExceeded, "%s has %s, "+reason, found.key[0].Name, wording.Plural(count, "group"), most).
			At(span).Hintf("choose some of them with if, or merge them with recode")
	}
	return nil
}

// categoryLimit gives the most categories of an axis that has that many marks in each.
func (d *drawing) categoryLimit(lanes int) int {
	const mostMarks = 600
	return min(int(min(d.State.Settings.MaxRows, mostCategories)), mostMarks/max(lanes, len(d.panels.shown), 1))
}

// noteCut says how many categories did not fit.
func (d *drawing) noteCut(found *categories) {
	if found.more == 0 {
		return
	}
	rows := found.rows
	for _, c := range found.shown {
		rows -= c.rows
	}
	d.chart.Numbers.Truncated = true
	d.notef("Not shown: %s of %s, with %s.", wording.Plural(found.more, "more category"), found.key[0].Name, wording.Plural(rows, "row"))
}

// labelled starts a table's row with a category's label, if there is a key.
func (found *categories) labelled(position int, cells ...result.Value) []result.Value {
	if found.key == nil {
		return cells
	}
	return append([]result.Value{found.shown[position].label}, cells...)
}

func (found *categories) labels() []string {
	labels := make([]string, len(found.shown))
	for i, c := range found.shown {
		labels[i] = c.label
	}
	return labels
}

// columns heads a table's column for each category, under the key's name. Without a key, the one column has that name.
func (found *categories) columns(name string, format result.Format) []result.Column {
	if found.key == nil {
		return []result.Column{{Name: name, Format: format}}
	}
	key, columns := found.key[0].Name, make([]result.Column, len(found.shown))
	for i, c := range found.shown {
		columns[i] = result.Column{Name: key + "=" + c.label, Header: c.label, Groups: []string{key}, Format: format}
	}
	return columns
}
