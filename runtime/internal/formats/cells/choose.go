package cells

import (
	"fmt"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// choose gives the one type that holds all of a column's cells, and sets its reader to convert them.
func (d *decision) choose(name string, p *Profile, r *Reader) expr.Type {
	values := p.values()
	literal := p.literals == values
	switch {
	case values == 0:
		return expr.Varchar
	case d.Dates != nil && p.unformatted.count == 0:
		if r.as = asFormatted; d.Dates.shortYear && d.Dates.century == 0 {
			d.remark(name, "two-digit years were read as 1969 to 2068; century(1900) reads them as 1900 to 1999", false)
		}
		return r.temporal(d.Dates.timed, d.Dates.zoned)
	case p.has(1<<amount) && !p.has(^(anyNumber | 1<<amount)):
		why := "is a negative amount, in brackets or with its minus last; destring converts it"
		if strings.ContainsAny(p.kinds[amount].text, currencySigns) {
			why = "has a currency or percent sign; destring, with ignore(), converts it"
		}
		return d.stays(name, p.kinds[amount], why)
	case d.holdsLists(p):
		d.remark(name, `read as text, since a cell such as "1,2" is a list of choices here; for numbers, use destring with decimal(comma)`, false)
		return expr.Varchar
	case literal && (!d.LiteralDates || p.has(^(anyDate | 1<<shortYear))):
		if p.Typed() {
			d.remark(name, "stored as text in the file, and read as text; destring converts numbers, and dateformat() dates", false)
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
		return d.stays(name, p.kinds[shortYear],
			fmt.Sprintf("has a two-digit year; an option such as dateformat(%q) reads it", patternFor(p.kinds[shortYear].text)))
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

// holdsLists reports whether a column's commas stand between choices: there are several in a cell, or the file's decimal mark is a point.
func (d *decision) holdsLists(p *Profile) bool {
	const listed = 1<<whole | 1<<comma | 1<<commaOrMark | 1<<commaMarks
	if p.surelyComma || p.has(^kindSet(listed|1<<other)) || p.literals == p.values() {
		return false
	}
	if p.IsText() {
		return strings.Contains(p.kinds[other].text, ",") && isList(p.kinds[other].text)
	}
	return p.has(1<<comma) && d.Decimal == 0 && d.points && !d.surelyCommas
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
		r.as, r.scale = asDecimal, scale
	}
	switch {
	case p.has(1 << nonFinite):
		d.remark(name, "NaN and Inf are values, not missing; na(NaN Inf -Inf) makes them missing", true)
	case d.Decimal != 0:
	case mark == ',' && d.Delimiter == ',' && !d.surelyCommas:
		d.remark(name, `read with a decimal comma; if a cell such as "1,2" is a list of choices, add text()`, false)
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
