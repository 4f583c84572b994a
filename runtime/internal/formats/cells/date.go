package cells

import (
	"math/bits"
	"strings"
	"time"
)

// moment is a date with an optional time of day. Unless its kind is date, day and month are
// the first and second numbers as written, and may have to change places.
type moment struct {
	year, month, day int
	// micros counts from midnight, less the zone's offset.
	micros       int64
	timed, zoned bool
}

// cursor is the unread part of a cell.
type cursor struct{ rest string }

func (c *cursor) digits() (value, count int) {
	for ; count < len(c.rest) && count < 10 && isDigit(c.rest[count]); count++ {
		value = value*10 + int(c.rest[count]-'0')
	}
	c.rest = c.rest[count:]
	return value, count
}

// take consumes and returns the next byte if it is among those given, and gives 0 otherwise.
func (c *cursor) take(among string) byte {
	for i := 0; c.rest != "" && i < len(among); i++ {
		if c.rest[0] == among[i] {
			c.rest = c.rest[1:]
			return among[i]
		}
	}
	return 0
}

// monthName reads an English month, in full or in three letters, and gives 0 if there is none.
func (c *cursor) monthName() int {
	month, n := time.Month(bits.TrailingZeros16(stemOf(c.rest))+1), 3
	if month > time.December {
		return 0
	}
	if name := month.String(); len(c.rest) >= len(name) && strings.EqualFold(c.rest[:len(name)], name) {
		n = len(name)
	}
	c.rest = c.rest[n:]
	return int(month)
}

// scan classifies a text as one of the kinds of date, or as other.
func (m *moment) scan(text string) kind {
	if m.scanISO(text) {
		return date
	}
	*m = moment{}
	c := cursor{text}
	found, yearDigits := date, 4
	first, width := c.digits()
	separator := c.take("-/. ")
	switch {
	case width == 4 && separator != 0 && separator != ' ':
		m.year = first
		if m.month, width = c.digits(); width > 2 || c.take("-/.") != separator {
			return other
		}
		if m.day, width = c.digits(); width > 2 {
			return other
		}
	case width > 2:
		return other
	case width == 0: // Jan 31, 2024
		if m.month = c.monthName(); separator != 0 || c.take(" ") == 0 {
			return other
		}
		m.day, _ = c.digits()
		c.take(",")
		c.take(" ")
		m.year, yearDigits = c.digits()
	default:
		m.day = first
		if m.month = c.monthName(); m.month == 0 {
			if m.month, width = c.digits(); width > 2 || separator == ' ' {
				return other
			}
			found = eitherWay
		}
		if c.take("-/. ") != separator {
			return other
		}
		m.year, yearDigits = c.digits()
	}
	if c.rest != "" && !m.scanTime(c) {
		return other
	}
	asWritten, swapped := isDay(m.year, m.month, m.day), found == eitherWay && isDay(m.year, m.day, m.month)
	switch {
	case !asWritten && !swapped, yearDigits != 2 && yearDigits != 4:
		return other
	case yearDigits == 2:
		return shortYear
	case found == date, asWritten && swapped:
		return found
	case asWritten:
		return dayFirst
	}
	return monthFirst
}

func (m *moment) scanTime(c cursor) bool {
	if c.take("T ") == 0 {
		return false
	}
	hour, width := c.digits()
	if width == 0 || width > 2 || c.take(":") == 0 {
		return false
	}
	minute, width := c.digits()
	second, nanos := 0, 0
	if width == 2 && c.take(":") != 0 {
		if second, width = c.digits(); c.take(".,") != 0 {
			var places int
			if nanos, places = c.digits(); places > 9 {
				return false
			}
			for ; places < 9; places++ {
				nanos *= 10
			}
		}
	}
	c.take(" ")
	if afternoon := strings.EqualFold(c.rest, "pm"); afternoon || strings.EqualFold(c.rest, "am") {
		if hour < 1 || hour > 12 {
			return false
		}
		if hour, c.rest = hour%12, ""; afternoon {
			hour += 12
		}
	}
	offset, ok := zoneMinutes(c)
	m.timed, m.zoned = true, c.rest != ""
	m.micros = int64((hour*60+minute-offset)*60+second)*1e6 + int64(nanos/1000)
	return ok && width == 2 && hour < 24 && minute < 60 && second < 60 && nanos%1000 == 0
}

func zoneMinutes(c cursor) (offset int, ok bool) {
	if c.rest == "" || c.rest == "Z" || c.rest == "z" || c.rest == "UTC" {
		return 0, true
	}
	sign := c.take("+-")
	hours, width := c.digits()
	minutes := 0
	if width == 4 {
		hours, minutes, width = hours/100, hours%100, 2
	} else if width == 2 && c.take(":") != 0 {
		minutes, width = c.digits()
	}
	if offset = hours*60 + minutes; sign == '-' {
		offset = -offset
	}
	return offset, sign != 0 && width == 2 && hours < 24 && minutes < 60 && c.rest == ""
}
