package cells

import (
	"math/bits"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// spellings tells cheaply whether a column could spell one number in two ways. What one program prints seldom could.
type spellings struct {
	// decimals has a bit for each number of decimals seen, and padded for each with which a numeral ends in 0.
	decimals, padded uint64
	// scientific is set by an exponent that is not in the form of 1.5e-07, which programs print and no code has.
	scientific bool
}

func (s *spellings) add(text string, decimals int) {
	bit := uint64(1) << (min(decimals, 63) & 63)
	if s.decimals |= bit; text[len(text)-1] == '0' {
		s.padded |= bit
	}
}

func (s *spellings) addScientific(text string, before int) {
	// A numeral ends in a digit, so a byte follows the e.
	at := strings.LastIndexByte(text, 'e')
	s.scientific = s.scientific || before != 1 || at < 0 || isDigit(text[at+1])
}

func (s *spellings) merge(other spellings) {
	*s = spellings{s.decimals | other.decimals, s.padded | other.padded, s.scientific || other.scientific}
}

func (p *Profile) mayHaveTwins() bool {
	s := p.spellings
	if p.has(1 << whole) {
		s.decimals |= 1
	}
	return s.scientific || bits.Len64(s.padded)-1 > bits.TrailingZeros64(s.decimals)
}

// A column with more distinct values than this holds measurements, not codes. The second limit bounds memory in a wide file.
const (
	mostCodes      = 50_000
	mostCodesInAll = 2_000_000
)

// Twins looks for different texts that became one number, as the codes 345.1 and 345.10 do.
type Twins struct {
	table   *formats.Table
	columns []*twinColumn
	found   []*twinColumn
	held    int
	slot    plan.Vector
}

type twinColumn struct {
	*Reader
	name string
	// spelt is nil once the search is over.
	spelt map[twinValue]string
	pair  [2]string
	place int64
}

type twinValue struct {
	float float64
	wide  plan.Wide
}

// FindTwins starts a search of the columns that may have any.
func FindTwins(table *formats.Table, readers []Reader, profiles []Profile) *Twins {
	t := &Twins{table: table, slot: plan.Vector{Floats: make([]float64, 1), Wides: make([]plan.Wide, 1)}}
	for i := range readers {
		r, p := &readers[i], &profiles[readers[i].Source]
		if (r.as == asFloat || r.as == asDecimal) && p.mayHaveTwins() && (!r.options.TypedNumbers || p.literals > 0) {
			t.columns = append(t.columns, &twinColumn{Reader: r, name: table.Schema[i].Name, spelt: map[twinValue]string{}})
		}
	}
	return t
}

// Searching reports whether more rows could change the outcome.
func (t *Twins) Searching() bool { return len(t.columns) > 0 }

// Add looks at the next row.
func (t *Twins) Add(row Row) {
	searching := t.columns[:0]
	for _, c := range t.columns {
		if t.look(c, row) {
			searching = append(searching, c)
		} else {
			t.held, c.spelt = t.held-len(c.spelt), nil
		}
	}
	t.columns = searching
}

func (t *Twins) look(c *twinColumn, row Row) (goOn bool) {
	cell := row.at(c.Source)
	text := trim(cell.Text)
	t.slot.Floats[0], t.slot.Wides[0] = 0, plan.Wide{}
	if c.missing(cell, text) || !isDigit(text[len(text)-1]) || !c.setNumber(&t.slot, 0, text) {
		return true
	}
	number := twinValue{t.slot.Floats[0], t.slot.Wides[0]}
	// Many programs print zero as 0, whatever their format for other numbers.
	if number == (twinValue{}) && !strings.ContainsAny(text, "eE") {
		return true
	}
	switch earlier, seen := c.spelt[number]; {
	case !seen:
		c.spelt[number], t.held = strings.Clone(text), t.held+1
	case strings.TrimLeft(earlier, "+-") != strings.TrimLeft(text, "+-"):
		c.pair, c.place, t.found = [2]string{earlier, strings.Clone(text)}, row.Place, append(t.found, c)
		return false
	}
	return len(c.spelt) <= mostCodes && t.held <= mostCodesInAll
}

// Warn tells of the columns that have twins.
func (t *Twins) Warn() {
	const most = 3
	var others []string
	for i, c := range t.found {
		if i >= most {
			others = append(others, c.name)
			continue
		}
		t.table.Warn("%s: %s and %s (%s %d) became one number. If they are different codes, add %s.",
			c.name, formats.Excerpt(c.pair[0]), formats.Excerpt(c.pair[1]), c.options.Place, c.place, textOption(c.name))
	}
	if len(others) > 0 {
		t.table.Warn("Different texts became one number in these too: %s.", formats.List(others))
	}
}

// textOption spells the option that keeps a column as text.
func textOption(name string) string { return "text(" + lang.QuoteName(name) + ")" }
