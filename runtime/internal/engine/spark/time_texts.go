package spark

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// Java's formats take and refuse other texts than the language's do, so times are written and read part by part.

var formatPiece = regexp.MustCompile(`(?s)%.|\s+|.`)

func names(count int, name func(int) string) (all []string) {
	for i := range count {
		all = append(all, name(i))
	}
	return all
}

var (
	months   = names(12, func(i int) string { return time.Month(i + 1).String() })
	weekdays = names(7, func(i int) string { return time.Weekday(i).String() })
)

func abbreviated(all []string) []string {
	return names(len(all), func(i int) string { return all[i][:3] })
}

func listSQL(texts []string) string { return "array('" + strings.Join(texts, "', '") + "')" }

// writtenParts are by their directives. $1 is the date, and $2 the nanoseconds since midnight.
var writtenParts = map[string]string{
	"%Y": "IF(year($1) BETWEEN 0 AND 9999, lpad(year($1), 4, '0'), STRING(year($1)))", "%y": "lpad(abs(year($1)) % 100, 2, '0')",
	"%m": "lpad(month($1), 2, '0')", "%d": "lpad(day($1), 2, '0')", "%j": "lpad(dayofyear($1), 3, '0')",
	"%B": "get(" + listSQL(months) + ", month($1) - 1)", "%b": "get(" + listSQL(abbreviated(months)) + ", month($1) - 1)",
	"%A": "get(" + listSQL(weekdays) + ", dayofweek($1) - 1)", "%a": "get(" + listSQL(abbreviated(weekdays)) + ", dayofweek($1) - 1)",
	"%H": "lpad($2 div 3600000000000L, 2, '0')", "%I": "lpad(($2 div 3600000000000L + 11) % 12 + 1, 2, '0')", "%p": "IF($2 < 43200000000000L, 'AM', 'PM')",
	"%M": "lpad($2 div 60000000000L % 60, 2, '0')", "%S": "lpad($2 div 1000000000L % 60, 2, '0')", "%f": "lpad($2 div 1000 % 1000000, 6, '0')", "%%": "'%'",
}

func formatTemplate(format string) string {
	pieces := formatPiece.FindAllString(format, -1)
	for i, piece := range pieces {
		if pieces[i] = writtenParts[piece]; pieces[i] == "" {
			pieces[i] = textSQL(piece)
		}
	}
	return "concat(" + strings.Join(pieces, ", ") + ")"
}

func (l *layers) formatTime(x string, t expr.Type, format string) string {
	return l.writeTime(formatTemplate(format), x, t)
}

// writeTime fills a template of writtenParts, unless the time is infinite.
func (l *layers) writeTime(template, x string, t expr.Type) string {
	x = l.let(x)
	clock := "0L"
	if t != expr.Date {
		clock = fmt.Sprintf("(pmod(%s, %dL) * %dL)", x, day/t.Tick(), t.Tick())
	}
	return l.fill("CASE WHEN $1 IS NULL THEN NULL WHEN unix_date($1) = 2147483647 THEN 'infinity' WHEN unix_date($1) = -2147483647 THEN '-infinity' ELSE "+template+" END",
		l.castTime(x, t, expr.Date), clock)
}

func (l *layers) timeText(x string, t expr.Type) string {
	date := "concat(format_string('%04d', IF(year($1) < 1, 1 - year($1), year($1))), " + formatTemplate("-%m-%d") + ", IF(year($1) < 1, ' (BC)', ''))"
	clock := "concat(" + formatTemplate("%H:%M:%S") + ", rtrim('.', rtrim('0', concat('.', lpad($2 % 1000000000L, 9, '0')))))"
	switch {
	case t == expr.Date:
		return l.writeTime(date, x, t)
	case t == expr.Time:
		return l.fill("IF($2 = 86400000000000L, '24:00:00', "+clock+")", "", "("+x+" * 1000L)")
	case t.Zoned():
		clock += ", '+00'"
	}
	return l.writeTime("concat("+date+", ' ', "+clock+")", x, t)
}

func anyOf(all []string) string { return "(?i:" + strings.Join(all, "|") + ")" }

// readParts take as many digits as they can, and give none back.
var readParts = map[string]string{
	"%Y": `\d{1,4}+`, "%y": `\d{1,2}+`, "%m": `\d{1,2}+`, "%d": `\d{1,2}+`, "%j": `\d{1,3}+`,
	"%H": `\d{1,2}+`, "%I": `\d{1,2}+`, "%M": `\d{1,2}+`, "%S": `\d{1,2}+`, "%f": `\d{1,6}+`, "%p": `(?i:AM|PM)`,
	"%B": anyOf(months), "%b": anyOf(abbreviated(months)), "%A": anyOf(weekdays), "%a": anyOf(abbreviated(weekdays)),
}

// meanings has, for the directives that say the same as another, that one.
var meanings = map[string]string{"%y": "%Y", "%b": "%m", "%B": "%m", "%I": "%H"}

// parseTime gives microseconds.
func (l *layers) parseTime(text, format string) string {
	pattern, groups := `\A\s*+`, []string(nil)
	for _, piece := range formatPiece.FindAllString(format, -1) {
		switch {
		case readParts[piece] != "":
			pattern, groups = pattern+"("+readParts[piece]+")", append(groups, piece)
		case strings.TrimSpace(piece) == "" && piece[0] < 0x80:
			pattern += `\s++`
		default:
			pattern += fmt.Sprintf(`\x{%X}`, []rune(piece)[0])
		}
	}
	group := l.groupsOf(text, pattern+`\s*+\z`, len(groups))
	parts := map[string]string{}
	for i, directive := range groups {
		meaning := directive
		if meanings[directive] != "" {
			meaning = meanings[directive]
		}
		if parts[meaning] != "" {
			return l.decline("read a date by a format that has a part twice")
		}
		parts[meaning] = l.readPart(directive, group(i+1))
	}
	if parts["%j"] != "" && parts["%m"]+parts["%d"] != "" {
		return l.decline("read a date by a format that has the day of the year beside the month")
	}
	return l.assemble(parts)
}

// groupsOf matches a whole text, and gives each of so many groups, which hold no comma. They are missing if it does not match.
func (l *layers) groupsOf(text, pattern string, count int) func(number int) string {
	joined := strings.Join(names(count, func(i int) string { return fmt.Sprint("$", i+1) }), ",")
	all := l.let(l.fill("IF(regexp_like($1, "+textSQL(pattern)+"), split(regexp_replace($1, "+textSQL(pattern)+", "+textSQL(joined)+"), ','), NULL)", text))
	return func(number int) string { return fmt.Sprintf("get(%s, %d)", all, number-1) }
}

// readPart gives a number, which is missing where the text did not match.
func (l *layers) readPart(directive, found string) string {
	number := "TRY_CAST(" + found + " AS INT)"
	switch directive {
	case "%y":
		return l.fill("($1 + IF($1 < 69, 2000, 1900))", number)
	case "%b", "%B":
		return "INT(array_position(" + strings.ToLower(listSQL(abbreviated(months))) + ", lower(left(" + found + ", 3))))"
	case "%I":
		return l.fill("IF($1 BETWEEN 1 AND 12, $1, NULL)", number)
	case "%p":
		return "IF(lower(" + found + ") = 'pm', 12, 0)"
	case "%f":
		return "INT(rpad(" + found + ", 6, '0'))"
	}
	return number
}

func (l *layers) assemble(parts map[string]string) string {
	part := func(directive, otherwise string) string {
		if parts[directive] == "" {
			return otherwise
		}
		return l.let(parts[directive])
	}
	year, hour := part("%Y", "1900"), part("%H", "0")
	date := l.fill("make_date(IF($1 >= 1000, $1, NULL), $2, $3)", year, part("%m", "1"), part("%d", "1"))
	if parts["%j"] != "" {
		date = l.fill("IF(year(date_add($1, $2 - 1)) = year($1), date_add($1, $2 - 1), NULL)", date, part("%j", ""))
	}
	if parts["%p"] != "" {
		hour = l.fill("IF($1 <= 12, $1 % 12 + $2, NULL)", hour, parts["%p"])
	}
	return l.fill("IF($2 < 24 AND $3 < 60 AND $4 < 60, (((unix_date($1) * 24L + $2) * 60 + $3) * 60 + $4) * 1000000 + $5, NULL)",
		date, hour, part("%M", "0"), part("%S", "0"), part("%f", "0"))
}

// parseInstant takes a leap second for the one before it, and 24:00 for the next midnight.
func (l *layers) parseInstant(text string) string {
	group := l.groupsOf(text, `\A(\d{4})-(\d\d)-(\d\d)[T ](\d\d):(\d\d)(?::(\d\d)(?:\.\d+)?)?(?:Z|([+-])(\d\d):?(\d\d)?:?(\d\d)?)\z`, 10)
	number := func(n int) string { return l.let("coalesce(TRY_CAST(" + group(n) + " AS INT), 0)") }
	clock := l.fill("IF($2 < 60 AND $3 <= 60 AND ($1 < 24 OR $1 = 24 AND $2 + $3 = 0), ($1 * 60 + $2) * 60 + least($3, 59), NULL)", number(4), number(5), number(6))
	offset := l.fill("(IF($1 = '-', -1, 1) * (($2 * 60 + $3) * 60 + $4))", group(7), number(8), number(9), number(10))
	return l.fill("((unix_date(make_date($1, $2, $3)) * 86400L + $4 - $5) * 1000000L)", number(1), number(2), number(3), clock, offset)
}
