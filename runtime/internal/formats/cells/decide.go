package cells

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// decision gathers what the columns of one file say about it.
type decision struct {
	*Options
	// points and commas are set when some column's numbers can have only that decimal mark.
	points, commas bool
	// surelyCommas is set when some column's commas could not be those of lists.
	surelyCommas bool
	remarks
	stayed   []string
	warnings []string
}

// Decide sets the table's schema and notes from its profiles, and gives a Reader for each column.
// A column with neither a name nor a value is left out; Reader.Source says where each one was.
func Decide(table *formats.Table, columns []Column, profiles []Profile, o Options) ([]Reader, error) {
	var readers []Reader
	for i, heading := range columns {
		if heading.Headed || !profiles[i].empty() {
			readers = append(readers, Reader{Source: i, options: &o})
			column := expr.NewColumn(heading.Name, expr.Varchar)
			column.Label = heading.Label
			table.Schema = append(table.Schema, column)
		}
	}
	if len(readers) == 0 {
		return nil, formats.Errorf("it has no columns")
	}
	if left := len(columns) - len(readers); left > 0 {
		table.Note("Skipped %s with no name and no values.", formats.Count(int64(left), "column"))
	}
	table.SettleNames()
	kept, err := keptAsText(table.Schema, o.Text)
	if err != nil {
		return nil, err
	}
	d := decision{Options: &o, points: o.Points}
	for _, r := range readers {
		p := &profiles[r.Source]
		d.points = d.points || !p.has(^withPoint) && p.has(1<<point)
		d.commas = d.commas || !p.has(^withComma) && p.has(1<<comma)
		d.surelyCommas = d.surelyCommas || !p.has(^withComma) && p.surelyComma
		o.QuotesAll = o.QuotesAll && !p.unquoted
	}
	var bare, quoted markerSet
	for i := range readers {
		column, p := &table.Schema[i], &profiles[readers[i].Source]
		if readers[i].kept = kept[i]; !kept[i] {
			column.Type = d.choose(column.Name, p, &readers[i])
		}
		if readers[i].as != asText {
			bare, quoted = bare|p.bareMarkers|p.quotedMarkers, quoted|p.quotedMarkers
		}
	}
	for i := range readers {
		if !kept[i] {
			readers[i].bareMarkers, readers[i].quotedMarkers = bare, quoted
		}
	}
	if bare != 0 {
		table.Note(`Read "%s" as missing; na() chooses other markers.`, strings.Join(bare.texts(), `", "`))
	}
	d.report(table, readers)
	return readers, nil
}

// keptAsText marks the columns that the option text() names.
func keptAsText(schema expr.Schema, patterns []string) ([]bool, error) {
	kept := make([]bool, len(schema))
	for _, pattern := range patterns {
		matcher, err := regexp.Compile("(?s)^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern)) + "$")
		found := false
		for i := range schema {
			if err == nil && matcher.MatchString(schema[i].Name) {
				kept[i], found = true, true
			}
		}
		if !found {
			return nil, formats.Errorf("text() names %s, which is not a column", pattern).
				WithHint("the columns are %s", formats.List(schema.Names()))
		}
	}
	return kept, nil
}

func (d *decision) report(table *formats.Table, readers []Reader) {
	d.remarks.report(table)
	const most = 8
	for _, warning := range d.warnings[:min(most, len(d.warnings))] {
		table.Warn("%s", warning)
	}
	if len(d.stayed) > most {
		table.Warn("These stayed text too: %s.", formats.List(d.stayed[most:]))
	}
	if d.Dates != nil && !slices.ContainsFunc(readers, func(r Reader) bool { return r.as == asFormatted || r.ordered }) {
		table.Warn("dateformat(%q) fits no column.", d.Dates.pattern)
	}
}

// stays explains why a column is text, by the first cell that made it so.
func (d *decision) stays(name string, first sighting, why string) expr.Type {
	d.stayed = append(d.stayed, name)
	d.warnings = append(d.warnings,
		fmt.Sprintf("%s stayed text: %s on %s %d %s.", name, formats.Excerpt(first.text), d.Place, first.place, why))
	return expr.Varchar
}
