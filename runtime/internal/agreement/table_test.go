package agreement

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

type domain int

const (
	number domain = iota
	text
	logical
	temporal
)

var domains = []domain{number, text, logical, temporal}

// kind is how a value is held, as far as the language lets that show.
type kind int

const (
	whole kind = iota
	decimal
	single
	double
	// fraction is a literal such as 0.1: exact beside a decimal, a FLOAT beside a FLOAT, and else a DOUBLE.
	fraction
	// someNumber may be exact or not, since the contract promises no widths.
	someNumber
	texts
	boolean
	date
	timestamp
	zoned
	nanoseconds
)

func (k kind) domain() domain {
	switch k {
	case texts:
		return text
	case boolean:
		return logical
	case date, timestamp, zoned, nanoseconds:
		return temporal
	}
	return number
}

// shape is what is known of a column or an expression before any row is read.
type shape struct {
	kind kind
	// digits and scale bound an exact number, before and after the point.
	digits, scale int
}

var shapes = map[expr.Type]shape{
	expr.TinyInt: {whole, 3, 0}, expr.SmallInt: {whole, 5, 0}, expr.Integer: {whole, 10, 0}, expr.BigInt: {whole, 19, 0},
	expr.UTinyInt: {whole, 3, 0}, expr.USmallInt: {whole, 5, 0}, expr.UInteger: {whole, 10, 0}, expr.UBigInt: {whole, 20, 0},
	expr.Float: {kind: single}, expr.Double: {kind: double}, expr.Varchar: {kind: texts}, expr.Boolean: {kind: boolean},
	expr.Date: {kind: date}, expr.Timestamp: {kind: timestamp}, expr.TimestampTZ: {kind: zoned},
	expr.TimestampNS: {kind: nanoseconds}, expr.TimestampTZNS: {kind: nanoseconds},
}

type column struct {
	name    string
	sqlType expr.Type
	// wobbly is set where the last digits depend on the order of adding. Such a column is only carried along.
	wobbly bool
}

func (c column) shape() shape {
	if precision, scale, isDecimal := c.sqlType.Decimal(); isDecimal {
		k := decimal
		if scale == 0 {
			k = whole
		}
		return shape{k, precision - scale, scale}
	}
	return shapes[c.sqlType]
}

func (c column) quoted() string { return "`" + strings.ReplaceAll(c.name, "`", "``") + "`" }

type table struct {
	columns []column
	rows    [][]value
}

func (t table) String() string {
	written := fmt.Sprintln(t.columns)
	for _, row := range t.rows {
		written += strings.Join(mapped(row, show), "  ") + "\n"
	}
	return written
}

func mapped[T, U any](items []T, change func(T) U) []U {
	changed := make([]U, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

func picked[T any](items []T, positions []int) []T {
	return mapped(positions, func(i int) T { return items[i] })
}

func upTo(n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	return positions
}

func filtered[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func (t table) project(positions []int) table {
	return table{picked(t.columns, positions), mapped(t.rows, func(row []value) []value { return picked(row, positions) })}
}

// with replaces the column of that name, or adds it.
func (t table) with(name string, values []value, wobbly bool) table {
	at := slices.IndexFunc(t.columns, func(c column) bool { return c.name == name })
	if at < 0 {
		at = len(t.columns)
	}
	next := table{columns: slices.Replace(slices.Clone(t.columns), at, min(at+1, len(t.columns)), column{name: name, wobbly: wobbly})}
	for i, row := range t.rows {
		next.rows = append(next.rows, slices.Replace(slices.Clone(row), at, min(at+1, len(row)), values[i]))
	}
	return next
}

func (t table) names(positions []int) string {
	return strings.Join(mapped(picked(t.columns, positions), column.quoted), " ")
}

// usable lists the columns that commands may compute with, in any of those domains.
func (t table) usable(wanted ...domain) []int {
	return filtered(upTo(len(t.columns)), func(i int) bool {
		return !t.columns[i].wobbly && slices.Contains(wanted, t.columns[i].shape().kind.domain())
	})
}

func (t table) compareRows(keys []int) func(a, b int) int {
	return func(a, b int) int {
		return slices.CompareFunc(picked(t.rows[a], keys), picked(t.rows[b], keys), compare)
	}
}

// groupOf lists the rows that agree with one on the keys.
func (t table) groupOf(row int, keys []int) []int {
	return filtered(upTo(len(t.rows)), func(other int) bool { return t.compareRows(keys)(row, other) == 0 })
}

// groups lists the rows of each group, in the order of the keys. Without keys there is one, even of no rows.
func (t table) groups(keys []int) [][]int {
	if len(keys) == 0 {
		return [][]int{upTo(len(t.rows))}
	}
	firsts := filtered(upTo(len(t.rows)), func(row int) bool { return t.groupOf(row, keys)[0] == row })
	slices.SortFunc(firsts, t.compareRows(keys))
	return mapped(firsts, func(row int) []int { return t.groupOf(row, keys) })
}

// oneOf draws evenly, where rapid's own choice favours the first items.
func oneOf[T any](t *rapid.T, items ...T) T {
	const mixer = 0x9E3779B97F4A7C15
	bits := rapid.Uint64().Draw(t, "choice") + rapid.Uint64().Draw(t, "choice")*mixer
	return items[(bits*mixer>>32)%uint64(len(items))]
}

// chance is true once in n times, and shrinks to false.
func chance(t *rapid.T, n int) bool { return oneOf(t, upTo(n)...) == n-1 }

func some[T any](t *rapid.T, items []T, least, most int) []T {
	count := min(len(items), least+oneOf(t, upTo(most-least+1)...))
	return rapid.Permutation(items).Draw(t, "order")[:count]
}

var (
	sqlTypes = map[domain][]expr.Type{
		number: {
			expr.Integer, expr.Double, expr.BigInt, expr.DecimalType(38, 0), expr.DecimalType(9, 2), expr.Float, expr.TinyInt, expr.SmallInt, expr.Double, expr.Integer, expr.DecimalType(38, 0),
			expr.UTinyInt, expr.USmallInt, expr.UInteger, expr.UBigInt, expr.DecimalType(18, 4), expr.DecimalType(38, 10), expr.DecimalType(2, 2), expr.DecimalType(4, 0), expr.DecimalType(30, 25),
		},
		text: {expr.Varchar}, logical: {expr.Boolean}, temporal: {expr.Date, expr.Date, expr.Timestamp, expr.TimestampTZ, expr.TimestampNS, expr.TimestampTZNS},
	}
	columnNames = []string{"age", "Age", "AGE", "rowid", "c1", "t1", "r0", "two words", "größe", "a`b", "^x.*$", "select", "null", "file_row_number", "*"}
	doubles     = []float64{
		1, 2, 3, -1, 0, 0.5, 1.5, 2.5, -2.5, 0.1, 0.3, 1.005, 49, 1000, -7, 0.49999999999999994, 1e15, 1 << 53, 1e-7, 123456.789,
		0.7, 2.675, 123456792, 1<<53 + 2, 1 << 63,
		math.Copysign(0, -1), 5e-324, 1e300, math.MaxFloat64, -math.MaxFloat64, math.NaN(), math.Inf(1), math.Inf(-1),
	}
	typableTexts = []string{
		"a", "b", "", "A", "ab", " a b ", "banana", "aaa", "é", "e\u0301", "Straße", "İıǅ", "ΟΔΟΣ", "ﬁn ᾳ", "日本 語", "😀a", "\u00a0x\u00a0", "it's", "%_", `a\1`, "<missing>",
		"12", " -3.5 ", "1e3", "+.5", "1.", "1e999", "0x1F", "1_000", "nan", "inf", "٣", "NA", "007", "99999999999999999999",
		"2024-02-29", "2023-02-29", "2024-3-1", " 1999-12-31T23:59:59Z", "24-03-01", "31/01/2024", "1 Mar 2024", "epoch",
	}
	otherTexts = []string{strings.Repeat("z", 300) + "é", "a\nb", "\tx\r\n", "a\x00b", `"`, "$1"}
	days       = []string{
		"2024-02-29", "2024-01-31", "2023-02-28", "2024-03-31", "2024-04-30", "2024-03-01", "2023-01-30", "1970-01-01", "1969-12-31",
		"2000-02-29", "1900-03-01", "1582-10-10", "1000-01-01", "9999-12-31",
	}
)

func drawDay(t *rapid.T) day {
	parsed, _ := time.Parse(time.DateOnly, oneOf(t, days...))
	return dayOf(parsed)
}

// drawTime gives a time on that day, or on another if the column does not reach it.
func drawTime(t *rapid.T, c column, on day) value {
	at := moment{micros: int64(on)*microsInDay + oneOf[int64](t, 0, 0, 1, 45_296_500_000, microsInDay-1)}
	switch k := c.shape().kind; {
	case k == date:
		return on
	case k == nanoseconds && !inNanoseconds(timeOf(at)):
		return drawTime(t, c, -1)
	case k == nanoseconds:
		at.nanos = oneOf[int64](t, 0, 0, 1, 999)
	}
	return at
}

// limits gives an exact column's extremes, and its smallest step.
func (c column) limits() (low, high, unit *big.Rat) {
	s := c.shape()
	unit = powerOfTen(-s.scale)
	high = new(big.Rat).Sub(powerOfTen(s.digits), unit)
	low = negated(high)
	if bits, isInteger := map[int]uint{3: 8, 5: 16, 10: 32, 19: 64, 20: 64}[shapes[c.sqlType].digits]; isInteger {
		size := new(big.Int).Lsh(big.NewInt(1), bits)
		if low = exact(0); !c.sqlType.Unsigned() {
			low = negated(new(big.Rat).SetInt(size.Rsh(size, 1)))
		}
		high = new(big.Rat).Sub(new(big.Rat).SetInt(size), unit)
	}
	return low, high, unit
}

func (c column) holds(x *big.Rat) bool {
	low, high, unit := c.limits()
	return x.Cmp(low) >= 0 && x.Cmp(high) <= 0 && new(big.Rat).Quo(x, unit).IsInt()
}

func drawExact(t *rapid.T, c column) *big.Rat {
	low, high, unit := c.limits()
	candidates := mapped(strings.Fields("1 2 3 0 -1 -7 15 25 -25 100 0.5 -0.5 0.1 0.25 2.5 -1.25 1.005 0.7 16777217 9007199254740992 9007199254740993 -9007199254740995 1e19 5e37"), parseExact)
	candidates = append(candidates, low, high, unit, new(big.Rat).Sub(high, unit))
	return oneOf(t, filtered(candidates, c.holds)...)
}

func drawValue(t *rapid.T, c column) value {
	if chance(t, 6) {
		return nil
	}
	switch c.shape().kind {
	case single:
		return asSingle(oneOf(t, doubles...))
	case double:
		return oneOf(t, doubles...)
	case texts:
		return oneOf(t, slices.Concat(typableTexts, otherTexts)...)
	case boolean:
		return chance(t, 2)
	case date, timestamp, zoned, nanoseconds:
		return drawTime(t, c, drawDay(t))
	}
	return drawExact(t, c)
}

// drawRows takes each column's values from a few, so that there are ties and groups.
func drawRows(t *rapid.T, columns []column, count int) [][]value {
	pools := mapped(columns, func(c column) []value {
		return mapped(upTo(oneOf(t, 2, 3, 6, 12)), func(int) value { return drawValue(t, c) })
	})
	return mapped(upTo(count), func(int) []value { return mapped(pools, func(pool []value) value { return oneOf(t, pool...) }) })
}

func drawTable(t *rapid.T) table {
	wanted := []domain{number, number, number, number, text, text, logical, temporal, temporal}
	var columns []column
	for i, name := range some(t, columnNames, len(wanted), len(wanted)) {
		columns = append(columns, column{name: name, sqlType: oneOf(t, sqlTypes[wanted[i]]...)})
	}
	return table{columns, drawRows(t, columns, oneOf(t, 1, 2, 0, 5, 8, 12, 12, 16, 16, 16))}
}

// query writes SQL that gives the table.
func (t table) query() string {
	rows := mapped(append(slices.Clone(t.rows), make([]value, len(t.columns))), func(row []value) string {
		return "(" + strings.Join(mapped(upTo(len(row)), func(i int) string {
			return "CAST(" + sqlLiteral(row[i]) + " AS " + t.columns[i].sqlType.String() + ")"
		}), ", ") + ")"
	})
	return fmt.Sprintf("FROM (VALUES %s) LIMIT %d", strings.Join(rows, ", "), len(t.rows))
}

func sqlLiteral(v value) string {
	switch v := v.(type) {
	case nil:
		return "NULL"
	case string:
		return duckdb.Quote(v)
	case float64:
		return duckdb.Quote(strconv.FormatFloat(v, 'g', -1, 64))
	case day:
		return fmt.Sprintf("DATE '1970-01-01' + %d", v)
	case moment:
		return duckdb.Quote(timeOf(v).Format("2006-01-02 15:04:05.999999999"))
	case bool:
		return strconv.FormatBool(v)
	}
	return duckdb.Quote(show(v))
}
