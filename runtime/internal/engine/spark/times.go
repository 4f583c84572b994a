package spark

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

const day = 24 * time.Hour

// The infinities are the largest count of days or ticks, and its negative.
const (
	finiteDate  = "IF(abs(unix_date($1)) < 2147483647, $1, NULL)"
	finiteTicks = "IF(abs($1) < 9223372036854775807L, $1, NULL)"
)

// dateTemplates take finite dates.
var dateTemplates = map[expr.Op]string{
	expr.Year: "year($1)", expr.Month: "month($1)", expr.Day: "day($1)", expr.Weekday: "(dayofweek($1) - 1)",
	expr.AddDays: "date_add($*)", expr.AddMonths: "add_months($*)", expr.DaysBetween: "datediff($2, $1)",
	// A month is complete on the same day of the next, or on the last day of a shorter one.
	expr.MonthsBetween: `(12 * (year($2) - year($1)) + month($2) - month($1) + CASE WHEN $1 < $2 AND day($2) < day($1) AND $2 < last_day($2) THEN -1
WHEN $2 < $1 AND day($1) < day($2) AND $1 < last_day($1) THEN 1 ELSE 0 END)`,
}

func (l *layers) timeOperation(e *expr.Expr, args []string) string {
	if template := dateTemplates[e.Op]; template != "" {
		for i, arg := range e.Args {
			if arg.Domain() == expr.Temporal {
				args[i] = l.fill(finiteDate, l.castTime(args[i], arg.Type, expr.Date))
			}
		}
		return l.fill(template, args...)
	}
	switch e.Op {
	case expr.TimeOfDay:
		if e.Args[0].Type == expr.Date {
			return "IF(" + l.fill(finiteDate, args[0]) + " IS NULL, NULL, 0L)"
		}
		tick := e.Args[0].Type.Tick()
		return fmt.Sprintf("(pmod(%s, %dL) * %dL)", l.fill(finiteTicks, args[0]), day/tick, tick)
	case expr.Epoch:
		return "(DOUBLE(" + l.fill(finiteTicks, l.castTime(args[0], e.Args[0].Type, expr.Timestamp)) + ") / 1e6D)"
	case expr.Ticks:
		return l.fill(finiteTicks, l.castTime(args[0], e.Args[0].Type, expr.TimestampType(false, e.Args[0].Type.Nanoseconds())))
	case expr.FromTicks:
		return l.withinReach(args[0], e.Type)
	case expr.ToClock, expr.ToInstant, expr.ZonedText:
		return l.inZone(e, l.let(args[0]))
	case expr.ParseDate, expr.ParseTime:
		return l.castTime(l.parseTime(args[0], e.Args[1].Value.(string)), expr.Timestamp, e.Type)
	case expr.ParseInstant:
		return l.parseInstant(args[0])
	case expr.FormatDate:
		return l.formatTime(args[0], e.Args[0].Type, e.Args[1].Value.(string))
	}
	return ""
}

func (l *layers) withinReach(ticks string, t expr.Type) string {
	return l.fill("IF($1 >= "+wholeSQL(plan.EarliestTick(t))+" AND $1 < 9223372036854775807L, $1, NULL)", ticks)
}

func (l *layers) floorDivided(x string, by time.Duration) string {
	return l.fill(fmt.Sprintf("($1 div %[1]dL - IF($1 %% %[1]dL < 0, 1, 0))", by), x)
}

// castTime keeps the infinities, cuts off what is too fine, and is missing beyond the reach of the type.
func (l *layers) castTime(x string, from, to expr.Type) string {
	// A date is a count too, of days.
	counting := func(t expr.Type) (time.Duration, int64) {
		if t == expr.Date {
			return day, math.MaxInt32
		}
		return t.Tick(), math.MaxInt64
	}
	fromTick, fromInfinity := counting(from)
	toTick, toInfinity := counting(to)
	if fromTick == toTick {
		return x
	}
	if from == expr.Date {
		x = "BIGINT(unix_date(" + x + "))"
	}
	x = l.let(x)
	count := fmt.Sprintf("try_multiply(%s, %dL)", x, fromTick/toTick)
	if toTick > fromTick {
		count = l.floorDivided(x, toTick/fromTick)
	}
	count = l.fill(fmt.Sprintf("CASE $1 WHEN %[1]dL THEN %[2]dL WHEN -%[1]dL THEN -%[2]dL ELSE $2 END", fromInfinity, toInfinity), x, count)
	if to == expr.Date {
		return "date_from_unix_date(INT(" + count + "))"
	}
	return count
}

// inZone goes by our own rules, which tables and charts are shown by. Java's could be of another year.
func (l *layers) inZone(e *expr.Expr, ticks string) string {
	t, name := e.Args[0].Type, e.Args[1].Value.(string)
	z, _ := zone.Named(name)
	reading, inSecond := zone.Reading(e.Args[2].Value.(int64)), time.Second/t.Tick()
	offset := "0L"
	if z != zone.UTC {
		offset = l.let(l.offset(z, reading, l.floorDivided(ticks, inSecond)))
	}
	sign := "1"
	if reading != zone.Instant {
		sign = "-1"
	}
	shifted := l.withinReach(fmt.Sprintf("try_add(%s, %s * %s * %dL)", ticks, sign, offset, inSecond), t)
	if z == zone.UTC {
		shifted = ticks
	}
	shifted = l.fill("IF(abs($1) = 9223372036854775807L, $1, $2)", ticks, shifted)
	if e.Op != expr.ZonedText {
		return shifted
	}
	return l.fill(`concat($1, IF(abs($2) = 9223372036854775807L, '', concat(IF($3 < 0, '-', '+'), format_string('%02d', abs($3) div 3600),
IF($3 % 3600 = 0, '', format_string(':%02d', abs($3) div 60 % 60)), IF($3 % 60 = 0, '', format_string(':%02d', abs($3) % 60)))))`,
		l.timeText(shifted, expr.TimestampType(false, t.Nanoseconds())), ticks, offset)
}

// offset writes zone.Zone.Offset, with a step for each time that it cuts the list of changes into parts.
func (l *layers) offset(z zone.Zone, reading zone.Reading, seconds string) string {
	changes, offsets := z.Changes(reading)
	list := func(values []int64) string {
		return "CAST(split('" + strings.Trim(fmt.Sprint(values), "[]") + "', ' ') AS ARRAY<BIGINT>)"
	}
	seconds = l.let(l.fill(fmt.Sprintf("IF($1 >= %[1]dL, %[1]dL - %[2]dL + ($1 - %[1]dL) %% %[2]dL, $1)", int64(zone.Horizon), int64(zone.Cycle)), seconds))
	passed, all := "0", l.let(list(changes))
	const parts = 12
	length := 1
	for length*parts <= len(changes) {
		length *= parts
	}
	for ; length > 0; length /= parts {
		template := "$1"
		for part := 1; part < parts; part++ {
			template += fmt.Sprintf(" + IF(get($2, $1 + %d) <= $3, %d, 0)", part*length-1, length)
		}
		passed = l.fill("("+template+")", passed, all, seconds)
	}
	return "get(" + list(offsets) + ", " + passed + ")"
}

// ticksOfText reads the text in which a constant holds a timestamp that is not in microseconds.
func ticksOfText(text string, t expr.Type) (ticks int64, isTime bool) {
	switch {
	case t.Domain() != expr.Temporal || t == expr.Date:
		return 0, false
	case text == "infinity":
		return math.MaxInt64, true
	case text == "-infinity":
		return -math.MaxInt64, true
	}
	at, err := time.Parse(time.DateTime, strings.TrimSuffix(text, "+00"))
	return at.Unix()*int64(time.Second/t.Tick()) + int64(at.Nanosecond())/int64(t.Tick()), err == nil
}
