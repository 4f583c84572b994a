package statfile

import (
	"math"
	"regexp"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// clock is what a number measures.
type clock int

const (
	noClock clock = iota
	dateClock
	timestampClock
	timeClock
	elapsedClock
)

const (
	secondsPerDay = 24 * 60 * 60
	// The years 1 to 9999, in days from 1970.
	firstDay, lastDay = -719162, 2932896
)

// program is what SPSS and SAS do differently.
type program struct {
	// missingCodes is for notes.
	missingCodes string
	// clocks has the names of each clock's display formats.
	clocks map[clock]*regexp.Regexp
	// epoch is the day from which it counts, and perDay the size of a day in a date. All else is in seconds.
	epoch, perDay int64
	// lacks are the leap days that its calendar leaves out, in order. All days are counted from 1970.
	lacks []int64
}

func oneOf(names string) *regexp.Regexp { return regexp.MustCompile("^(" + names + ")$") }

var spss = &program{
	missingCodes: "user-missing values",
	clocks: map[clock]*regexp.Regexp{
		dateClock:      oneOf(`[AEJS]?DATE|MOYR|QYR|WKYR`),
		timestampClock: oneOf(`DATETIME|YMDHMS`),
		timeClock:      oneOf(`TIME`),
		elapsedClock:   oneOf(`[DM]TIME`),
	},
	epoch:  -141428, // 14 October 1582
	perDay: secondsPerDay,
}

var sas = &program{
	missingCodes: "special missing values",
	clocks: map[clock]*regexp.Regexp{
		dateClock: oneOf(`DATE|DAY|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|(DOW|MON)NAME|JUL(DAY|IAN)|MONTH|MONYY|YYMON|QTRR?|YEAR|` +
			`(WEEK|WORD)DAT[EX]|WEEK(DAY|[UVW])|YYWEEK[UVW]|MINGUO|NENGO|H(EB)?DATE|(B|E|IS)8601DA|NLDATE[A-Z]*|EURDF(D[DEN]|DWN|M[NY]|W[DK]X)`),
		timestampClock: oneOf(`DATETIME|(DATE|MDY)AMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|(B|E|IS)8601(D[NTXZ]|LX)|NLDATM[A-Z]*|EURDFDT`),
		timeClock:      oneOf(`TIME(AMPM)?|TOD|HHMM|(B|E|IS)8601(T[MXZ]|LZ)|NLTIM(E|AP)`),
		elapsedClock:   oneOf(`HOUR|MMSS`),
	},
	epoch:  -3653, // 1 January 1960
	perDay: 1,
	// SAS has no 29 February in 4000 and 8000, which shows in the common "never" of 31 December 9999.
	lacks: []int64{741501, 2202471},
}

func (p *program) clockOf(v variable) clock {
	for c, names := range p.clocks {
		if !v.IsText && names.MatchString(v.Format) {
			return c
		}
	}
	return noClock
}

// fits reports whether a clock holds the number without rounding it to a day.
func (p *program) fits(c clock, x float64) bool {
	switch {
	case c == elapsedClock:
		return true
	case !(math.Abs(x) < 1e12):
		return false
	}
	switch n := p.ticks(c, x); c {
	case dateClock:
		return x == float64(int64(x)) && int64(x)%p.perDay == 0 && n >= firstDay && n <= lastDay
	case timeClock:
		return n >= 0 && n < formats.MicrosPerDay
	default:
		return n >= firstDay*formats.MicrosPerDay && n < (lastDay+1)*formats.MicrosPerDay
	}
}

// after gives the clock to try when a value does not fit.
func (p *program) after(c clock) clock {
	switch {
	case c == timeClock:
		return elapsedClock
	case c == dateClock && p.perDay == secondsPerDay:
		return timestampClock
	}
	return noClock
}

// ticks gives a number as a column with that clock stores it.
func (p *program) ticks(c clock, x float64) int64 {
	switch c {
	case dateClock:
		return p.gregorian(int64(x)/p.perDay+p.epoch, 1)
	case timestampClock:
		return p.gregorian(micros(x)+p.epoch*formats.MicrosPerDay, formats.MicrosPerDay)
	case timeClock:
		return micros(x)
	}
	return int64(x)
}

func (p *program) gregorian(ticks, perDay int64) int64 {
	for _, day := range p.lacks {
		if ticks >= day*perDay {
			ticks += perDay
		}
	}
	return ticks
}

// micros gives the roundest time that the double stands for. In SPSS's count, today's doubles lie two microseconds apart.
func micros(seconds float64) int64 {
	whole, fraction := math.Modf(seconds)
	step := 1000.0
	for step > 1 && whole+math.Round(fraction*1e6/step)*step/1e6 != seconds {
		step /= 10
	}
	return int64(whole)*1e6 + int64(math.Round(fraction*1e6/step)*step)
}
