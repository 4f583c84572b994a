package cells

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/lang/expr"
	"github.com/tabdat/tabdat-jupyter/internal/runtime/formats"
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
	for _, name := range o.Text {
		if table.Schema.Index(name) < 0 {
			return nil, formats.Errorf("text() names %s, which is not a column", name).
				WithHint("the columns are %s", formats.List(table.Schema.Names()))
		}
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
		if !slices.Contains(o.Text, column.Name) {
			column.Type = d.choose(column.Name, p, &readers[i])
		}
		if readers[i].as != asText {
			bare, quoted = bare|p.bareMarkers|p.quotedMarkers, quoted|p.quotedMarkers
		}
	}
	for i := range readers {
		readers[i].bareMarkers, readers[i].quotedMarkers, readers[i].marked = bare, quoted, bare != 0 || o.Markers != nil
	}
	if bare != 0 {
		table.Note(`Read "%s" as missing; na() chooses other markers.`, strings.Join(bare.texts(), `", "`))
	}
	d.report(table, readers)
	return readers, nil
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

func (d *decision) choose(name string, p *Profile, r *Reader) expr.Type {
	values := p.values()
	literal := p.literals == values
	switch {
	case values == 0:
		return expr.Varchar
	case d.Dates != nil && p.unformatted.count == 0:
		r.as = asFormatted
		return r.temporal(d.Dates.timed, d.Dates.zoned)
	case literal && (!d.LiteralDates || p.has(^(anyDate | 1<<shortYear))):
		if p.Typed() {
			d.remark(name, "stored as text in the file, and read as text", false)
		}
		return expr.Varchar
	case !p.has(^anyNumber):
		return d.number(name, p, r)
	case !p.has(^anyDate):
		return d.date(name, p, r)
	case !p.has(^kindSet(1 << boolean)):
		r.as = asBoolean
		return expr.Boolean
	case !p.has(^(anyNumber | 1<<identifier)):
		d.remark(name, "read as text, so that leading zeros and long codes stay as written", false)
		return expr.Varchar
	case !p.has(^(anyDate | 1<<shortYear)):
		return d.stays(name, p.kinds[shortYear], `has a two-digit year; an option such as dateformat("%d/%m/%y") reads it`)
	case !p.has(^(anyNumber | 1<<amount)):
		return d.stays(name, p.kinds[amount], "has a currency or percent sign")
	}
	for _, family := range []struct {
		kinds kindSet
		noun  string
	}{{anyNumber | 1<<identifier, "a number"}, {anyDate, "a date"}, {1 << boolean, "true or false"}} {
		if odd := p.among(^family.kinds); odd.count*2 <= values {
			why := "is not " + family.noun
			if odd.count > 1 {
				why += fmt.Sprintf(" (%d such cells)", odd.count)
			}
			return d.stays(name, odd, why+"; if it means missing, list it in na()")
		}
	}
	return expr.Varchar
}

func (d *decision) number(name string, p *Profile, r *Reader) expr.Type {
	mark := d.decimalMark(p)
	if mark == 0 {
		return d.stays(name, p.among(^kindSet(1<<whole|1<<long|1<<nonFinite)),
			"can be read in two ways; decimal(point) or decimal(comma) says which mark is the decimal one")
	}
	fits, fractions, groups := withPoint, kindSet(1<<point|1<<pointOrMark), kindSet(1<<commaOrMark|1<<commaMarks)
	if mark == ',' {
		fits, fractions, groups = withComma, 1<<comma|1<<commaOrMark, 1<<pointOrMark|1<<pointMarks
	}
	if p.has(^fits) {
		return d.stays(name, p.among(^fits), fmt.Sprintf("is not a number whose decimal mark is %q", string(mark)))
	}
	r.mark = mark
	scale := 0
	if p.has(fractions) {
		scale = p.after
	}
	t := expr.DecimalType(expr.MaxDigits, scale)
	floating := p.has(fractions | 1<<nonFinite)
	switch {
	case !floating && !p.has(1<<long) && (p.before < 19 || !p.has(groups)):
		r.as, t = asInteger, expr.BigInt
	case floating && p.inexact.count == 0:
		r.as, t = asFloat, expr.Double
	case p.before+scale > expr.MaxDigits || p.has(1<<nonFinite):
		return d.stays(name, p.inexact, "has more digits than a numeric column could keep")
	default:
		r.as = asDecimal
	}
	switch {
	case p.has(1 << nonFinite):
		d.remark(name, "NaN and Inf are values, not missing; na(NaN Inf -Inf) makes them missing", true)
	case d.Decimal != 0:
	case mark == ',':
		d.remark(name, "read with a decimal comma", false)
	case p.has(groups):
		d.remark(name, "read with commas between thousands", false)
	case d.Delimiter == ';' && !d.points && p.has(1<<pointOrMark):
		d.remark(name, "read with a decimal point; if points separate thousands, add decimal(comma)", true)
	}
	return t
}

// decimalMark gives 0 when neither the column nor its file shows which mark is the decimal one.
func (d *decision) decimalMark(p *Profile) byte {
	points, commas := p.kinds[point].count, p.kinds[comma].count
	switch {
	case d.Decimal != 0:
		return d.Decimal
	case commas > points:
		return ','
	case points > 0:
		return '.'
	case p.has(1<<commaMarks | 1<<pointMarks):
		return 0
	case p.has(1 << commaOrMark):
		if d.commas && !d.points && d.Delimiter != ',' {
			return ','
		}
		return 0
	case p.has(1<<pointOrMark) && d.commas && !d.points:
		return 0
	}
	return '.'
}

func (d *decision) date(name string, p *Profile, r *Reader) expr.Type {
	days, months := p.kinds[dayFirst], p.kinds[monthFirst]
	switch {
	case p.zoned.count > 0 && p.unzoned.count > 0:
		return d.stays(name, p.unzoned, "has no time zone, and others have one")
	case !p.has(orderedDay):
	case d.Dates != nil:
		if d.Dates.dayFirst {
			days = months
		}
		if days.count > 0 {
			return d.stays(name, days, fmt.Sprintf("does not fit dateformat(%q)", d.Dates.pattern))
		}
		r.ordered, r.monthFirst = true, !d.Dates.dayFirst
	case days.count > 0 && months.count > 0:
		return d.stays(name, months, fmt.Sprintf("has its month first, but %s has its day first", formats.Excerpt(days.text)))
	case days.count > 0:
		d.remark(name, "read as day, month, year", false)
	case months.count > 0:
		r.monthFirst = true
		d.remark(name, "read as month, day, year", false)
	default:
		return d.stays(name, p.kinds[eitherWay], `could have its day or its month first; add dateformat("%d/%m/%Y") or dateformat("%m/%d/%Y")`)
	}
	r.as = asMoment
	return r.temporal(p.timed, p.zoned.count > 0)
}
