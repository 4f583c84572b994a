package cells

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

type conversion uint8

const (
	asText conversion = iota
	asInteger
	asFloat
	asDecimal
	asBoolean
	asMoment
	asFormatted
)

// Reader converts the cells of one column to the type that Decide chose.
type Reader struct {
	// Source is the column's position in its file.
	Source int

	options *Options
	as      conversion
	// kept is set for a column that text() names.
	kept bool
	mark byte
	// scale is the decimals of a DECIMAL.
	scale int
	// ordered is set when dateformat() settled which of day and month comes first.
	monthFirst, ordered bool
	// unit is the microseconds in one step of a temporal type.
	unit int64
	// bareMarkers and quotedMarkers mean missing in a column of text. In any other, every marker does.
	bareMarkers, quotedMarkers markerSet
}

// Agree reports whether two lists of readers give the same values for all the cells that those profiles have seen.
func Agree(these, those []Reader, profiles []Profile) bool {
	return slices.EqualFunc(these, those, func(a, b Reader) bool {
		if a.Source != b.Source || a.as != b.as {
			return false
		}
		if p := &profiles[a.Source]; a.as == asText {
			return a.options.QuotesAll == b.options.QuotesAll &&
				(a.bareMarkers^b.bareMarkers)&p.bareMarkers == 0 && (a.quotedMarkers^b.quotedMarkers)&p.quotedMarkers == 0
		}
		return a.mark == b.mark && a.scale == b.scale && a.monthFirst == b.monthFirst && a.unit == b.unit
	})
}

func (r *Reader) temporal(timed, zoned bool) expr.Type {
	r.unit = 1
	switch {
	case zoned:
		return expr.TimestampTZ
	case timed:
		return expr.Timestamp
	}
	r.unit = formats.MicrosPerDay
	return expr.Date
}

func (r *Reader) missing(cell Cell, text string) bool {
	switch {
	case text == "":
		return r.as != asText || cell.Text == "" && (cell.Form == Bare || r.options.QuotesAll)
	case r.options.Markers != nil:
		return slices.Contains(r.options.Markers, text)
	case r.as != asText:
		return markerOf(text) != 0
	case cell.Form == Bare:
		return r.bareMarkers != 0 && markerOf(text)&r.bareMarkers != 0
	}
	// R writes a missing value as NA, and Namibia as "NA".
	return r.quotedMarkers != 0 && markerOf(text)&r.quotedMarkers != 0
}

// set stores a cell in a vector of so many rows. It fails only on a cell that the profile did not see.
func (r *Reader) set(v *plan.Vector, row, rows int, cell Cell) (ok bool) {
	text := trim(cell.Text)
	if r.missing(cell, text) {
		formats.SetMissing(v, row, rows)
		return true
	}
	switch r.as {
	case asText:
		v.Texts[row] = cell.Text
		return true
	case asInteger:
		if v.Ints[row], ok = plainWhole(text); ok {
			return true
		}
	case asBoolean:
		v.Bools[row], ok = parseBoolean(text)
		return ok
	case asFormatted:
		micros, ok := r.options.Dates.parse(text)
		v.Ints[row] = micros / r.unit
		return ok
	case asMoment:
		var m moment
		found := m.scan(text)
		v.Ints[row] = r.ticks(&m, found)
		return found != other
	}
	return r.setNumber(v, row, text)
}

// ticks gives a moment in the column's unit.
func (r *Reader) ticks(m *moment, found kind) int64 {
	if found != date && r.monthFirst {
		m.day, m.month = m.month, m.day
	}
	if r.unit == formats.MicrosPerDay {
		return m.days()
	}
	return m.days()*formats.MicrosPerDay + m.micros
}

func (r *Reader) setNumber(v *plan.Vector, row int, text string) (ok bool) {
	var n number
	if !n.scan(text, '.') || r.mark == ',' && n.fractional {
		if x, ok := parseNonFinite(text); ok && r.as == asFloat {
			v.Floats[row] = x
			return true
		}
		if text = plain(text, r.mark); text == "" || !n.scan(text, '.') {
			return false
		}
	}
	switch r.as {
	case asInteger:
		v.Ints[row], ok = n.int64()
		return ok && !n.fractional
	case asFloat:
		v.Floats[row], ok = n.float(text)
		return ok
	}
	v.Wides[row], ok = n.wide(text, r.scale)
	return ok
}

// unforeseen is the error for a cell that its column's profile did not see.
func unforeseen(cell Cell) error {
	return formats.Errorf("it changed while it was being read, at %s", formats.Excerpt(cell.Text))
}
