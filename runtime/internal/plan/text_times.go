package plan

import (
	"fmt"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

func appendInfinity(to []byte, sign int64) []byte {
	if sign < 0 {
		to = append(to, '-')
	}
	return append(to, "infinity"...)
}

func appendDay(to []byte, at time.Time) []byte {
	if year, month, day := at.Date(); year < 1 {
		return fmt.Appendf(to, "%04d-%02d-%02d (BC)", 1-year, month, day)
	}
	return at.AppendFormat(to, time.DateOnly)
}

// appendClock writes hours, which may pass 23, then minutes, seconds and their fraction if there is one.
func appendClock(to []byte, ticks uint64, tick time.Duration) []byte {
	inSecond := uint64(time.Second / tick)
	seconds, nanoseconds := ticks/inSecond, ticks%inSecond*uint64(tick)
	to = fmt.Appendf(to, "%02d", seconds/3600)
	return time.Unix(int64(seconds%3600), int64(nanoseconds)).UTC().AppendFormat(to, ":04:05.999999999")
}

func appendTimestamp(to []byte, ticks int64, t expr.Type, z zone.Zone) []byte {
	if isInfinite(ticks) {
		return appendInfinity(to, ticks)
	}
	inSecond := int64(time.Second / t.Tick())
	var offset int64
	if t.Zoned() {
		offset = z.Offset(wholeSeconds(ticks, t), zone.Instant)
	}
	at := time.Unix(ticks/inSecond+offset, ticks%inSecond*int64(t.Tick())).UTC()
	if to = at.AppendFormat(appendDay(to, at), " 15:04:05.999999999"); t.Zoned() {
		to = zone.AppendOffset(to, offset)
	}
	return to
}

func appendInterval(to []byte, interval Wide) []byte {
	months, days, micros := IntervalParts(interval)
	var parts []string
	for i, count := range []int32{months / 12, months % 12, days} {
		if unit := [...]string{"year", "month", "day"}[i]; count == 1 || count == -1 {
			parts = append(parts, fmt.Sprint(count, " ", unit))
		} else if count != 0 {
			parts = append(parts, fmt.Sprint(count, " ", unit, "s"))
		}
	}
	if micros < 0 {
		parts = append(parts, string(appendClock([]byte("-"), -uint64(micros), time.Microsecond)))
	} else if micros > 0 || parts == nil {
		parts = append(parts, string(appendClock(nil, uint64(micros), time.Microsecond)))
	}
	return append(to, strings.Join(parts, " ")...)
}
