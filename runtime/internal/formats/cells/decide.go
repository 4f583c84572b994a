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
	// remarks lists, under each sentence, the columns to which it applies.
	remarks  map[remark][]string
	order    []remark
	stayed   []string
	warnings []string
}

type remark struct {
	sentence string
	warning  bool
}

// Decide sets the table's schema and notes from its profiles, and gives a Reader for each column.
// A column with neither a name nor a value is left out; Reader.Source says where each one was.
func Decide(table *formats.Table, names []string, profiles []Profile, o Options) ([]Reader, error) {
	var readers []Reader
	for i, name := range names {
		if name != "" || !profiles[i].empty() {
			readers = append(readers, Reader{Source: i, options: &o})
			table.Schema = append(table.Schema, expr.NewColumn(name, expr.Varchar))
		}
	}
	if len(readers) == 0 {
		return nil, formats.Errorf("it has no columns")
	}
	if left := len(names) - len(readers); left > 0 {
		table.Note("Skipped %s with no name and no values.", formats.Count(int64(left), "column"))
	}
	table.SettleNames()
	kept, err := keptAsText(table.Schema, o.Text)
	if err != nil {
		return nil, err
	}
	d := decision{Options: &o, remarks: map[remark][]string{}}
	for i := range profiles {
		p := &profiles[i]
		d.points = d.points || !p.has(^withPoint) && p.has(1<<point)
		d.commas = d.commas || !p.has(^withComma) && p.has(1<<comma)
		o.QuotesAll = o.QuotesAll && !p.unquoted
	}
	var bare, quoted markerSet
	for i := range readers {
		column, p := &table.Schema[i], &profiles[readers[i].Source]
		if !kept[i] {
			column.Type = d.choose(column.Name, p, &readers[i])
		}
		if readers[i].as != asText {
			bare, quoted = bare|p.bareMarkers|p.quotedMarkers, quoted|p.quotedMarkers
		}
	}
	for i := range readers {
		readers[i].bareMarkers, readers[i].quotedMarkers = bare, quoted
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
	for _, r := range d.order {
		if names := formats.List(d.remarks[r]); r.warning {
			table.Warn("%s: %s.", names, r.sentence)
		} else {
			table.Note("%s: %s.", names, r.sentence)
		}
	}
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

func (d *decision) remark(name, sentence string, warning bool) {
	r := remark{sentence, warning}
	if d.remarks[r] == nil {
		d.order = append(d.order, r)
	}
	d.remarks[r] = append(d.remarks[r], name)
}

// stays explains why a column is text, by the first cell that made it so.
func (d *decision) stays(name string, first sighting, why string) expr.Type {
	d.stayed = append(d.stayed, name)
	d.warnings = append(d.warnings,
		fmt.Sprintf("%s stayed text: %s on %s %d %s.", name, formats.Excerpt(first.text), d.Place, first.place, why))
	return expr.Varchar
}
