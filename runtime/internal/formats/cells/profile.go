package cells

import (
	"slices"
	"strings"
)

// sighting counts the cells of some sort and remembers the first.
type sighting struct {
	count, place int64
	text         string
}

func (s *sighting) add(text string, place int64) {
	if s.count++; s.count == 1 {
		s.text, s.place = text, place
	}
}

func (s *sighting) merge(later *sighting, offset int64) {
	if later.count > 0 {
		s.mergeSeen(later, offset)
	}
}

func (s *sighting) mergeSeen(later *sighting, offset int64) {
	if s.count == 0 || later.place+offset < s.place {
		s.text, s.place = strings.Clone(later.text), later.place+offset
	}
	s.count += later.count
}

// Profile counts the kinds of cell in a column. The zero Profile has seen none.
type Profile struct {
	kinds [kinds]sighting
	// inexact is the first number that a float64 would round, and unformatted the first cell that dateformat() does not fit.
	inexact, unformatted sighting
	zoned, unzoned       sighting
	timed                bool
	// before and after are the most digits on either side of the decimal mark.
	before, after              int
	literals                   int64
	bareMarkers, quotedMarkers markerSet
	// unquoted is set by a cell without quotes, even an empty one.
	unquoted bool
	// surelyComma is set by a number with a decimal comma that could not be a list.
	surelyComma bool
	spellings   spellings
}

// Add counts a cell at a place in its file.
func (p *Profile) Add(cell Cell, place int64, o *Options) {
	text := trim(cell.Text)
	p.unquoted = p.unquoted || cell.Form == Bare
	if text == "" {
		return
	}
	if o.Markers != nil {
		if slices.Contains(o.Markers, text) {
			return
		}
	} else if marker := markerOf(text); marker != 0 {
		if cell.Form == Bare {
			p.bareMarkers |= marker
		} else {
			p.quotedMarkers |= marker
		}
		return
	}
	if cell.Form == Literal {
		p.literals++
	}
	if o.Dates != nil && p.unformatted.count == 0 {
		if _, fits := o.Dates.parse(text); !fits {
			p.unformatted.add(text, place)
		}
	}
	p.kinds[p.classify(text, place)].add(text, place)
}

func trim(text string) string {
	if text != "" && int8(text[0]) > ' ' && int8(text[len(text)-1]) > ' ' {
		return text
	}
	return strings.TrimSpace(text)
}

func (p *Profile) classify(text string, place int64) kind {
	if _, plain := plainWhole(text); plain {
		p.before = max(p.before, len(text))
		return whole
	}
	// Of what starts with a letter, only a date such as Jan 31, 2024 is more than a word.
	if isLetter(text[0]) && (!isDigit(text[len(text)-1]) && text[len(text)-1] != 'M' || (&cursor{text}).monthName() == 0) {
		if _, ok := parseBoolean(text); ok {
			return boolean
		}
		if _, ok := parseNonFinite(text); ok {
			return nonFinite
		}
		return other
	}
	var n number
	if n.scan(text, '.') {
		return p.measure(&n, n.kind(text, '.'), text, place)
	}
	var m moment
	if found := m.scan(text); found != other {
		p.noteClock(&m, text, place)
		return found
	}
	if isLetter(text[0]) {
		return other
	}
	if found, numeral := n.scanDressed(text); found != other {
		p.noteComma(found, text)
		return p.measure(&n, found, numeral, place)
	}
	if _, ok := parseNonFinite(text); ok {
		return nonFinite
	}
	if isAmount(text) {
		return amount
	}
	return other
}

func (p *Profile) noteClock(m *moment, text string, place int64) {
	if p.timed = p.timed || m.timed; m.zoned {
		p.zoned.add(text, place)
	} else {
		p.unzoned.add(text, place)
	}
}

func (p *Profile) measure(n *number, found kind, text string, place int64) kind {
	p.noteDigits(n, found, text)
	if found != identifier && p.inexact.count == 0 && !n.fitsDouble(text) {
		p.inexact.add(text, place)
	}
	return found
}

func (p *Profile) noteComma(found kind, text string) {
	if found == comma && !p.surelyComma {
		p.surelyComma = !isList(text)
	}
}

func (p *Profile) noteDigits(n *number, found kind, text string) {
	if n.scientific {
		p.spellings.addScientific(text, n.before)
	} else {
		p.spellings.add(text, n.after)
	}
	before := n.before + n.exponent
	if found == pointOrMark || found == commaOrMark {
		before += n.after
	}
	p.before, p.after = max(p.before, before), max(p.after, n.after-n.exponent)
}

// Merge adds the counts of a later part of the column, whose places count from offset.
func (p *Profile) Merge(later *Profile, offset int64) {
	for k := range p.kinds {
		p.kinds[k].merge(&later.kinds[k], offset)
	}
	p.inexact.merge(&later.inexact, offset)
	p.unformatted.merge(&later.unformatted, offset)
	p.zoned.merge(&later.zoned, offset)
	p.unzoned.merge(&later.unzoned, offset)
	p.timed, p.unquoted = p.timed || later.timed, p.unquoted || later.unquoted
	p.before, p.after = max(p.before, later.before), max(p.after, later.after)
	p.literals += later.literals
	p.surelyComma = p.surelyComma || later.surelyComma
	p.spellings.merge(later.spellings)
	p.bareMarkers |= later.bareMarkers
	p.quotedMarkers |= later.quotedMarkers
}

// among sums the cells of those kinds.
func (p *Profile) among(set kindSet) (sum sighting) {
	for k := range p.kinds {
		if set&(1<<k) != 0 {
			sum.merge(&p.kinds[k], 0)
		}
	}
	return sum
}

func (p *Profile) has(set kindSet) bool {
	for k := range p.kinds {
		if set&(1<<k) != 0 && p.kinds[k].count > 0 {
			return true
		}
	}
	return false
}

func (p *Profile) values() int64 { return p.among(^kindSet(0)).count }

func (p *Profile) empty() bool { return p.values() == 0 && p.bareMarkers|p.quotedMarkers == 0 }

// Typed reports whether the cells so far would read as something other than text.
func (p *Profile) Typed() bool {
	return p.values() > 0 && (!p.has(^anyNumber) || !p.has(^anyDate) || !p.has(^kindSet(1<<boolean)))
}

// IsText reports whether a cell has made the column text for good.
func (p *Profile) IsText() bool { return p.kinds[other].count > 0 }

// IsMarker reports whether a text is one of those that may mean missing.
func IsMarker(text string) bool { return text != "" && markerOf(text) != 0 }
