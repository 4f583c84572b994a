package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// meaning is what a number format makes of a number.
type meaning uint8

const (
	quantity meaning = iota
	day
	dayAndTime
	timeOfDay
	elapsed
)

// cellFormat is what we keep of a cell's format.
type cellFormat struct {
	meaning meaning
	// zeros is the code of a quantity, such as 000-00 or 0.00, if all that it adds is zeros and what stands between them.
	zeros string
}

// formatOf reads a format's code, or else its number among those built in, with those of East Asian editions.
func formatOf(id int, code string) cellFormat {
	switch {
	case code != "":
		return cellFormat{meaningOf(code), zerosOf(code)}
	case id == 2, id == 4:
		return cellFormat{zeros: "0.00"}
	case id == 22:
		return cellFormat{meaning: dayAndTime}
	case id == 46:
		return cellFormat{meaning: elapsed}
	case id >= 18 && id <= 21, id >= 32 && id <= 35, id == 45, id == 47:
		return cellFormat{meaning: timeOfDay}
	case id >= 14 && id <= 17, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return cellFormat{meaning: day}
	}
	return cellFormat{}
}

var (
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|am/pm`)
	elapsedUnit    = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	formatPadding  = regexp.MustCompile(`[_*].|["\\]|\[\$-\w+\]|;.*`)
	paddedNumber   = regexp.MustCompile(`^([#,]*0*)(\.0*)?#*$`)
	paddedCode     = regexp.MustCompile(`^0+([- ./]0+)+$`)
)

func meaningOf(code string) meaning {
	code = formatLiterals.ReplaceAllString(strings.ToLower(code), "")
	switch dated, timed := strings.ContainsAny(code, "yd"), strings.ContainsAny(code, "hs"); {
	case elapsedUnit.MatchString(code):
		return elapsed
	case dated && timed:
		return dayAndTime
	case timed:
		return timeOfDay
	case dated, strings.Contains(code, "m"):
		return day
	}
	return quantity
}

func zerosOf(code string) string {
	quotedPoint := strings.Contains(code, `\.`) || strings.Contains(code, `"."`)
	code = strings.TrimSpace(formatPadding.ReplaceAllString(code, ""))
	if parts := paddedNumber.FindStringSubmatch(code); parts != nil && !quotedPoint {
		if zeros := strings.TrimLeft(parts[1], "#,") + strings.TrimSuffix(parts[2], "."); len(zeros) > 1 {
			return zeros
		}
	} else if paddedCode.MatchString(code) {
		// A quote tells pad that no point here is a decimal one.
		return `"` + code
	}
	return ""
}

// pad adds a format's zeros to a numeral. Unlike a spreadsheet, it never rounds.
func pad(numeral, zeros string) string {
	unsigned := strings.TrimPrefix(numeral, "-")
	at := strings.IndexAny(unsigned+".", ".,")
	before, after := unsigned[:at], unsigned[at:]
	code, grouped := strings.CutPrefix(zeros, `"`)
	if strings.Contains(numeral, "e") || grouped && (before != numeral || len(before) > strings.Count(code, "0")) {
		return numeral
	}
	if grouped {
		shown := []byte(code)
		for i := len(shown) - 1; before != ""; i-- {
			if shown[i] == '0' {
				shown[i], before = before[len(before)-1], before[:len(before)-1]
			}
		}
		return string(shown)
	}
	at = strings.IndexByte(code+".", '.')
	if fraction := code[at:]; len(after) < len(fraction) {
		after += fraction[len(after):]
	}
	return numeral[:len(numeral)-len(unsigned)] + strings.Repeat("0", max(0, at-len(before))) + before + after
}

// shown is cells.Options.Shown. A cell's Style is its format's place, from 1.
func (w *workbook) shown(cell cells.Cell) (text, remark string) {
	if cell.Style == asHours {
		hours, _ := strconv.ParseFloat(strings.Replace(cell.Text, ",", ".", 1), 64)
		return spellClock(int64(math.Round(hours * millisPerHour))), "elapsed times were read as hours"
	}
	zeros := w.styles[cell.Style-1].zeros
	if zeros == "" {
		return cell.Text, ""
	}
	if text = pad(cell.Text, zeros); text[0] == '0' && len(text) > 1 && text[1] != '.' && text[1] != ',' {
		remark = "the workbook shows these numbers with leading zeros; text() keeps them"
	}
	return text, remark
}

const (
	millisPerHour = 60 * 60 * 1000
	millisPerDay  = 24 * millisPerHour
	// asHours is the Style of a time that has been turned into hours. A workbook has at most 65,490 of its own.
	asHours = math.MaxUint16
)

// Excel's serial numbers of 1970-01-01, of the day after the 29 February 1900 that it believes in, and of 10000-01-01.
const (
	serialOf1970       = 25569
	serialOf1970In1904 = 24107
	firstTrueSerial    = 61
	lastSerial         = 2958466
)

// spellSerial gives ISO 8601 text, to the millisecond, which is all that a serial number can tell.
// It reports whether that is a length of time, such as 36:00:00, and gives "" for a number that is no time.
func (w *workbook) spellSerial(serial float64, m meaning) (text string, clock bool) {
	millis := int64(math.Round(serial * millisPerDay))
	switch {
	case m == quantity, !(math.Abs(serial) < lastSerial):
		return "", false
	case m == elapsed, m == timeOfDay && serial < firstTrueSerial:
		return spellClock(millis), true
	case serial < 0:
		return "", false
	}
	epoch := int64(serialOf1970)
	if w.from1904 {
		epoch = serialOf1970In1904
	} else if serial < firstTrueSerial-1 {
		epoch--
	}
	layout := "2006-01-02 15:04:05.999"
	if m == day && millis%millisPerDay == 0 {
		layout = time.DateOnly
	}
	return time.UnixMilli(millis - epoch*millisPerDay).UTC().Format(layout), false
}

func spellClock(millis int64) string {
	if millis < 0 {
		return "-" + spellClock(-millis)
	}
	return fmt.Sprintf("%02d", millis/millisPerHour) + time.UnixMilli(millis).UTC().Format(":04:05.999")
}

// hoursOf reads what spellClock wrote.
func hoursOf(clock string) float64 {
	unsigned, negative := strings.CutPrefix(clock, "-")
	seconds := 0.0
	for part := range strings.SplitSeq(unsigned, ":") {
		x, _ := strconv.ParseFloat(part, 64)
		seconds = seconds*60 + x
	}
	if negative {
		seconds = -seconds
	}
	return math.Round(seconds*1000) / millisPerHour
}
