package result

import (
	"strconv"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
)

// Value is one cell: nil (missing), bool, int64, float64, string, Decimal, Date,
// Timestamp, Labelled or Formatted. In a table for a paper it may also be a Tally, Share, MeanSD,
// Estimate, StdErr or FitStatistic. Later releases may add types.
type Value = any

// Decimal is an exact number in plain digits, such as "-120.50". It carries what an
// int64 or a float64 cannot hold without loss.
type Decimal string

// Date counts days since 1970-01-01.
type Date int64

// Time gives the date's midnight in UTC.
func (d Date) Time() time.Time { return time.Unix(int64(d)*24*60*60, 0).UTC() }

// String gives the ISO 8601 form.
func (d Date) String() string { return d.Time().Format(time.DateOnly) }

// Timestamp counts microseconds since 1970-01-01 00:00. A zoned one is an instant, and counts them in UTC.
type Timestamp struct {
	Micros int64
	Zoned  bool
	// Offset is the seconds east of UTC at which a zoned one is shown.
	Offset int
}

// Time gives the timestamp in UTC.
func (t Timestamp) Time() time.Time { return time.UnixMicro(t.Micros).UTC() }

// String gives the ISO 8601 form, with a space before the time of day.
func (t Timestamp) String() string {
	const layout = "2006-01-02 15:04:05.999999"
	if !t.Zoned {
		return t.Time().Format(layout)
	}
	clock := t.Time().Add(time.Duration(t.Offset) * time.Second)
	return string(zone.AppendOffset(clock.AppendFormat(nil, layout), int64(t.Offset)))
}

// Labelled is a code that is displayed as its value label.
type Labelled struct {
	Code  Value
	Label string
}

// Formatted is a cell that does not follow its column's Format, as in a list of
// fit statistics where a count stands above a p-value.
type Formatted struct {
	Value  Value
	Format Format
}

// Format says what a number means. The renderer chooses its digits from that.
type Format int

const (
	// Data is a value from the user's data: no thousands separators, so years and ids read as typed.
	Data Format = iota
	// Count is a frequency, with thousands separators. A weighted count may have a fraction.
	Count
	// Percent is a number from 0 to 100.
	Percent
	// Statistic is a computed number, such as a mean or a coefficient.
	Statistic
	// PValue is a probability; a tiny one is shown as a bound.
	PValue
)

// Float gives a numeric value as a float64.
func Float(value Value) (number float64, isNumber bool) {
	switch value := value.(type) {
	case int64:
		return float64(value), true
	case float64:
		return value, true
	case Decimal:
		number, err := strconv.ParseFloat(string(value), 64)
		return number, err == nil
	}
	return 0, false
}
