package sqlite

import (
	"database/sql/driver"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/database"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// kinds is a set of the kinds of value. Any column may hold any of them, whatever type it declares.
type kinds uint16

const (
	zeroOrOne kinds = 1 << iota
	whole
	// vast is a whole number past those that a double holds.
	vast
	fractional
	emptyText
	// The three kinds of date are told from text only in a column that is declared to hold dates.
	day
	localTime
	zonedTime
	text
	blob

	integers = zeroOrOne | whole | vast
	numbers  = integers | fractional
	dates    = day | localTime | zonedTime
)

func (k kinds) only(allowed kinds) bool { return k&^allowed == 0 }

// column is one of a query's, with what its values have shown so far.
type column struct {
	name string
	// declared is in lower case.
	declared string
	seen     kinds
	digits   database.Digits
	// firstText is in firstTextRow, counted from 1.
	firstText    string
	firstTextRow int64
	room         []byte
}

func (c *column) declaresDates() bool {
	return strings.HasPrefix(c.declared, "date") || strings.HasPrefix(c.declared, "timestamp")
}

// survey takes in a value, and gives it as text that is valid until the next.
func (c *column) survey(value driver.Value, row int64) []byte {
	const largestWhole = 1 << 53
	if c.room == nil {
		c.room = []byte{}
	}
	switch value := value.(type) {
	case int64:
		c.room = strconv.AppendInt(c.room[:0], value, 10)
		c.digits.Add(string(c.room))
		switch {
		case value == 0 || value == 1:
			c.seen |= zeroOrOne
		case value < -largestWhole || value > largestWhole:
			c.seen |= vast
		default:
			c.seen |= whole
		}
	case float64:
		c.room, c.seen = strconv.AppendFloat(c.room[:0], value, 'f', -1, 64), c.seen|fractional
		c.digits.Add(string(c.room))
	case string:
		kind := c.kindOf(value)
		if kind == text && c.seen&text == 0 {
			c.firstText, c.firstTextRow = value, row
		}
		c.room, c.seen = append(c.room[:0], value...), c.seen|kind
	case []byte:
		c.room, c.seen = append(c.room[:0], value...), c.seen|blob
	default:
		return nil
	}
	return c.room
}

func (c *column) kindOf(value string) kinds {
	switch {
	case value == "":
		return emptyText
	case !utf8.ValidString(value):
		return blob | text
	case c.declaresDates():
		_, kind := parseTime(value)
		return kind
	}
	return text
}

var timeLayouts = []struct {
	layout string
	kind   kinds
}{
	{time.DateOnly, day}, {time.DateTime, localTime}, {time.DateTime + "Z07:00", zonedTime},
	{"2006-01-02 15:04", localTime}, {"2006-01-02 15:04Z07:00", zonedTime},
}

// parseTime reads the forms that SQLite's own functions take. Any other is text, as is one finer than a microsecond.
func parseTime(value string) (time.Time, kinds) {
	value = strings.Replace(value, "T", " ", 1)
	for _, form := range timeLayouts {
		if at, err := time.Parse(form.layout, value); err == nil && at.Nanosecond()%1000 == 0 {
			return at, form.kind
		}
	}
	return time.Time{}, text
}

// settle gives the type that holds all the column's values, once they have been surveyed.
func (c *column) settle(table *formats.Table) expr.Type {
	name, seen := lang.QuoteName(c.name), c.seen&^emptyText
	t := expr.Varchar
	switch {
	case c.seen == emptyText:
	case seen&blob != 0:
		if t = expr.Blob; seen != blob {
			table.Warn("%s is BLOB, since some of its values are bytes that are not UTF-8 text.", name)
		}
		return t
	case seen == 0 && c.declaresDates(), seen != 0 && seen.only(dates):
		if t = c.timeType(); t == expr.Varchar {
			table.Warn("%s is text, since only some of its times have a zone.", name)
		}
	case seen == 0 && strings.Contains(c.declared, "blob"):
		t = expr.Blob
	case seen == 0 && !numericName.MatchString(c.declared):
	case seen.only(numbers):
		if t = c.numberType(); t == expr.Varchar {
			table.Warn("%s is text, since no numeric type holds all its values with all their digits.", name)
		} else if c.declaresDates() {
			table.Note("%s is declared as %s, but holds numbers, and they are kept. SQLite does not say whether they count seconds or days.", name, c.declared)
		}
	case seen&text != 0 && (seen&numbers != 0 || c.declaresDates()):
		table.Warn("%s is text, since row %d holds %s, which is not %s.", name, c.firstTextRow, formats.Excerpt(c.firstText), c.expected())
	case seen&numbers != 0:
		table.Warn("%s is text, since it holds both dates and numbers.", name)
	}
	if t != expr.Varchar && c.seen&emptyText != 0 {
		table.Note("Empty text in %s was read as missing.", name)
	}
	return t
}

func (c *column) expected() string {
	if c.declaresDates() {
		return "an ISO date or time"
	}
	return "stored as a number"
}

func (c *column) timeType() expr.Type {
	switch {
	case c.seen&zonedTime != 0 && c.seen&(day|localTime) != 0:
		return expr.Varchar
	case c.seen&zonedTime != 0, c.seen == 0 && c.declared == "timestamptz":
		return expr.TimestampTZ
	case c.seen&localTime == 0 && c.declared == "date":
		return expr.Date
	}
	return expr.Timestamp
}

var (
	numericName = regexp.MustCompile(`int|real|floa|doub|num|dec|bool`)
	realName    = regexp.MustCompile(`real|floa|doub`)
	decimalName = regexp.MustCompile(`^(?:decimal|numeric)\s*\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)$`)
)

func (c *column) numberType() expr.Type {
	if parts := decimalName.FindStringSubmatch(c.declared); parts != nil {
		precision, _ := strconv.Atoi(parts[1])
		if scale, _ := strconv.Atoi(parts[2]); c.digits.Fit(precision, scale) {
			return expr.DecimalType(precision, scale)
		}
	}
	switch seen := c.seen & numbers; {
	case seen.only(zeroOrOne) && strings.HasPrefix(c.declared, "bool"):
		return expr.Boolean
	case seen == 0 && realName.MatchString(c.declared), seen&(fractional|vast) == fractional:
		return expr.Double
	case seen.only(integers):
		return expr.BigInt
	case c.digits.Type() == expr.Double:
		// Such a whole number may share its shortest digits with a double, and yet not be that double.
		return expr.Varchar
	}
	return c.digits.Type()
}

// decoderOf reads what survey gave.
func decoderOf(t expr.Type) database.Decoder {
	if plan.LayoutOf(t) == plan.InTexts {
		return database.AsText
	}
	number := database.AsNumber(t)
	return func(v *plan.Vector, row int, cell []byte) error {
		switch {
		case len(cell) == 0:
			v.Missing[row] = true
		case t == expr.Boolean:
			v.Bools[row] = cell[0] == '1'
		case t.Domain() == expr.Temporal:
			at, _ := parseTime(string(cell))
			if v.Ints[row] = at.UnixMicro(); t == expr.Date {
				v.Ints[row] /= formats.MicrosPerDay
			}
		default:
			return number(v, row, cell)
		}
		return nil
	}
}
