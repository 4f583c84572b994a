package summaries

import (
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Limits on a crosstab. Its rows have none: those past the first are only counted.
const (
	MaxCrosstabColumns = 10_000
	// MaxCrosstabCells bounds the cells that are shown, saved or tested.
	MaxCrosstabCells = 5_000_000
)

// tally is a cell or a margin: how many rows it has and, with values(), their statistic.
type tally struct {
	frequency float64
	value     result.Value
}

// category is a row, a column or a by group, with its margin.
type category struct {
	tally
	keys []result.Value
	// cells holds a row's cells, or a group's column totals.
	cells map[*category]tally
	// group is a row's by group.
	group *category
}

// crosstab holds the first rows of a tabulation, and margins that cover all of them.
type crosstab struct {
	tally
	rows, columns []*category
	rowCount      int64
	// observations are the rows in the table, and leftOut those of the missing categories, when they are not wanted.
	// Only a frequency weight makes a row count other than once.
	observations, leftOut float64
}

// read streams the cells in the order of their rows, so one scan gives every margin of counts,
// and memory does not grow with the number of rows.
func (t tabulation) read(ctx context.Context, c *command.Call) (*crosstab, error) {
	kept := c.Out.RowLimit()
	if t.testOption() != "" {
		kept = MaxCrosstabCells
	}
	reader := cellReader{tabulation: t, crosstab: &crosstab{}, kept: kept, columnsByID: map[string]*category{}}
	cells, err := t.cells(ctx, c)
	if err != nil {
		return nil, err
	}
	types := cells.Columns.Types()
	var rows [][]result.Value
	err = c.Query.Stream(ctx, cells, func(batch *plan.Batch) error {
		rows = batch.AppendRowsIn(c.State.Settings.Zone, rows[:0], types)
		for _, row := range rows {
			reader.add(row)
		}
		return reader.checkSize()
	})
	if err != nil {
		return nil, err
	}
	counted := reader.crosstab
	if t.sample.kind == syntax.AnalyticWeight {
		// That is what the cells add up to, but for rounding.
		counted.frequency = counted.observations
	}
	counted.columns = slices.SortedFunc(maps.Values(reader.columnsByID), func(a, b *category) int {
		return slices.CompareFunc(a.keys, b.keys, datum.Compare)
	})
	if t.values != nil {
		err = t.readMargins(ctx, c, counted)
	}
	return counted, err
}

// cells gives the keys, the frequency, the observations and perhaps the statistic of each cell that has rows.
func (t tabulation) cells(ctx context.Context, c *command.Call) (plan.Relation, error) {
	keys := slices.Concat(t.rowKeys(), t.columns)
	values := plan.Unnamed(t.sample.frequency(), t.sample.observations())
	if t.values != nil {
		statistic, err := t.statisticOf(ctx, c, t.sample, keys)
		if err != nil {
			return plan.Relation{}, err
		}
		values = append(values, statistic...)
	}
	cells, order := t.sample.Aggregate(keys, values...), plan.Ascending(t.groups...)
	if t.sample.kind == syntax.AnalyticWeight {
		cells = t.scaledToRows(cells, len(keys))
	}
	if t.byFrequency {
		frequency := cells.Columns[len(keys)].Ref()
		if len(t.columns) > 0 {
			if !t.withMissing {
				frequency = frequency.Only(t.columns.Complete())
			}
			var margin expr.Schema
			cells, margin = cells.Compute(plan.Named{Expr: expr.Windowed(expr.Sum, frequency, expr.Over{Partition: t.rowKeys().Refs()})})
			frequency = margin[0].Ref()
		}
		order = append(order, plan.SortKey{Expr: t.rows.Complete().Not()}, plan.SortKey{Expr: frequency, Descending: true})
	}
	return cells.SortDistinct(append(order, plan.Ascending(keys[len(t.groups):]...)...)...), nil
}

// scaledToRows makes the frequencies of each by group add up to its observations, in the cells that the table covers.
func (t tabulation) scaledToRows(cells plan.Relation, keys int) plan.Relation {
	total := func(column expr.Column) *expr.Expr {
		covered := column.Ref().CastTo(expr.Double)
		if !t.withMissing {
			covered = covered.Only(cells.Columns[:keys].Complete())
		}
		return expr.Windowed(expr.Sum, covered, expr.Over{Partition: t.groups.Refs()})
	}
	frequency, observations := cells.Columns[keys], cells.Columns[keys+1]
	cells, scaled := cells.Compute(plan.Named{Expr: times(over(frequency.Ref(), total(frequency)), total(observations))})
	return cells.Select(slices.Concat(cells.Columns[:keys], scaled, cells.Columns[keys+1:]))
}

func (t tabulation) statisticOf(ctx context.Context, c *command.Call, s sample, keys expr.Schema) ([]plan.Named, error) {
	precise, err := c.Query.Precise(ctx, s.Relation, keys, t.statistic.of(s.measure(*t.values, keys)))
	return plan.Unnamed(precise...), err
}

type cellReader struct {
	tabulation  tabulation
	crosstab    *crosstab
	kept        int64
	keptCells   int
	columnsByID map[string]*category
	row         *category
}

func (r *cellReader) add(cell []result.Value) {
	t, counted := r.tabulation, r.crosstab
	rowKeys := len(t.groups) + len(t.rows)
	keys, measures := cell[:rowKeys+len(t.columns)], cell[rowKeys+len(t.columns):]
	frequency, _ := result.Float(measures[0])
	observations, _ := result.Float(measures[1])
	if !t.withMissing && slices.Contains(keys, nil) {
		counted.leftOut += observations
		return
	}
	counted.observations += observations
	if r.row == nil || !sameKeys(r.row.keys, keys[:rowKeys]) {
		r.startRow(keys[:rowKeys])
	}
	id := identify(keys[rowKeys:])
	column := r.columnsByID[id]
	if column == nil {
		column = &category{keys: keys[rowKeys:]}
		r.columnsByID[id] = column
	}
	group := r.row.group
	for _, margin := range []*tally{&r.row.tally, &column.tally, &group.tally, &counted.tally} {
		margin.frequency += frequency
	}
	if r.row.cells != nil {
		r.row.cells[column] = tally{frequency, measures[len(measures)-1]}
		r.keptCells++
	}
	if group.cells != nil {
		group.cells[column] = tally{frequency: group.cells[column].frequency + frequency}
	}
}

func (r *cellReader) startRow(keys []result.Value) {
	row, groupKeys := &category{keys: keys}, keys[:len(r.tabulation.groups)]
	if r.row != nil && sameKeys(r.row.group.keys, groupKeys) {
		row.group = r.row.group
	} else {
		row.group = &category{keys: groupKeys}
	}
	if r.crosstab.rowCount++; r.crosstab.rowCount <= r.kept && r.keptCells < MaxCrosstabCells {
		row.cells, r.crosstab.rows = map[*category]tally{}, append(r.crosstab.rows, row)
		if row.group.cells == nil {
			row.group.cells = map[*category]tally{}
		}
	}
	r.row = row
}

func (r *cellReader) checkSize() error {
	if len(r.columnsByID) > MaxCrosstabColumns {
		return lang.Errorf(lang.LimitExceeded, "a crosstab may have at most %s, and %s gives more",
			wording.Plural(MaxCrosstabColumns, "column"), wording.Listed(r.tabulation.columns.Names())).
			Hintf("put the variable with many values in the rows, or group its values with recode")
	}
	if option := r.tabulation.testOption(); option != "" && r.crosstab.rowCount*int64(len(r.columnsByID)) > MaxCrosstabCells {
		return lang.Errorf(lang.LimitExceeded, "%s tests a table of at most %s", option, wording.Plural(MaxCrosstabCells, "cell"))
	}
	return nil
}

func sameKeys(a, b []result.Value) bool { return slices.CompareFunc(a, b, datum.Compare) == 0 }

// identify gives equal keys, and only those, the same text.
func identify(keys []result.Value) string {
	var id strings.Builder
	for _, key := range keys {
		if key == 0.0 {
			key = int64(0)
		}
		if key != nil {
			id.WriteString(strconv.Quote(result.Text(key)))
		}
		id.WriteByte(',')
	}
	return id.String()
}

// readMargins asks the engine for the margins of a statistic, which its cells do not add up to.
func (t tabulation) readMargins(ctx context.Context, c *command.Call, counted *crosstab) error {
	s := t.sample
	if !t.withMissing {
		s.Relation = s.Where(slices.Concat(t.rowKeys(), t.columns).Complete())
	}
	fill := func(keys expr.Schema, margins ...*category) error {
		byID := map[string]*category{}
		for _, margin := range margins {
			byID[identify(margin.keys)] = margin
		}
		statistic, err := t.statisticOf(ctx, c, s, keys)
		if err != nil {
			return err
		}
		grouped := s.Aggregate(keys, statistic...)
		return c.Query.Stream(ctx, grouped, func(batch *plan.Batch) error {
			for _, row := range batch.AppendRowsIn(c.State.Settings.Zone, nil, grouped.Columns.Types()) {
				if margin := byID[identify(row[:len(keys)])]; margin != nil {
					margin.value = row[len(keys)]
				}
			}
			return nil
		})
	}
	whole := &category{}
	if err := fill(nil, whole); err != nil {
		return err
	}
	if counted.value = whole.value; len(t.columns) == 0 {
		return nil
	}
	if err := fill(t.rowKeys(), counted.rows...); err != nil {
		return err
	}
	return fill(t.columns, counted.columns...)
}

// wholeIfPossible gives a frequency as an integer, unless weights have left it a fraction.
func wholeIfPossible(frequency float64) result.Value {
	if frequency == math.Trunc(frequency) && frequency < 1<<53 {
		return int64(frequency)
	}
	return frequency
}
