package cells

import "time"

// pair reads the two digits at i, and gives more than 99 if they are not digits.
func pair(text string, i int) int {
	if !isDigit(text[i]) || !isDigit(text[i+1]) {
		return 100
	}
	return int(text[i]-'0')*10 + int(text[i+1]-'0')
}

// scanISO is a short cut for 2024-01-31 and 2024-01-31 23:59:59.25Z, which are most of the dates in large files.
func (m *moment) scanISO(text string) bool {
	if len(text) != len(time.DateOnly) && len(text) < len(time.DateTime) {
		return false
	}
	// Where the word has the expected dashes, it is left with zeros.
	const dashes, dashPlaces = ('-'^'0')<<32 | ('-'^'0')<<56, 0xff<<32 | 0xff<<56
	word := digitsAt(text, 0) ^ dashes
	pairs := word*10 + word>>8
	*m = moment{year: int(byte(pairs))*100 + int(byte(pairs>>16)), month: int(byte(pairs >> 40)), day: pair(text, 8),
		timed: len(text) > len(time.DateOnly)}
	return nonDigits(word)|word&dashPlaces == 0 && isDay(m.year, m.month, m.day) && (!m.timed || m.scanISOTime(text))
}

func (m *moment) scanISOTime(text string) bool {
	hour, minute, second := pair(text, 11), pair(text, 14), pair(text, 17)
	if text[10] != ' ' && text[10] != 'T' || text[13] != ':' || text[16] != ':' || hour > 23 || minute > 59 || second > 59 {
		return false
	}
	m.micros = int64((hour*60+minute)*60+second) * 1e6
	c := cursor{text[len(time.DateTime):]}
	if c.rest != "" && c.take(".") != 0 {
		fraction, places := c.digits()
		if places > 6 {
			return false
		}
		m.micros += int64(fraction) * int64(tenTo(6-places))
	}
	m.zoned = c.rest == "Z"
	return m.zoned || c.rest == ""
}

var longestMonths = [...]uint8{31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func isDay(year, month, day int) bool {
	return month >= 1 && month <= 12 && day >= 1 && day <= int(longestMonths[month-1]) &&
		(day != 29 || month != 2 || year%4 == 0 && (year%100 != 0 || year%400 == 0))
}

// sinceMarch counts the days from the first of March to the first of each month.
var sinceMarch = [16]uint32{1: 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275}

// days counts from 1970 (Hinnant, "chrono-Compatible Low-Level Date Algorithms").
// Years start in March, so that a leap day comes last, and 400 years early, so that none is negative.
func (m *moment) days() int64 {
	year := uint32(m.year + 400 + (m.month-3)>>8)
	const epoch = 719_468 + 146_097
	centuries := year / 100
	return int64(year*1461/4-centuries+centuries/4+sinceMarch[m.month&15]) + int64(m.day) - 1 - epoch
}
