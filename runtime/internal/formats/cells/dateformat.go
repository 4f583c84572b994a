package cells

import (
	"regexp"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// DateFormat is the value of dateformat().
type DateFormat struct {
	pattern, layout string
	timed, zoned    bool
	dayFirst        bool
	shortYear       bool
	// century, unless 0, is the first of the hundred years that two digits can mean.
	century int
}

// ParseDateFormat reads a pattern in the manner of strptime, such as %d/%m/%Y.
func ParseDateFormat(pattern string) (*DateFormat, error) {
	loose := map[byte]string{'d': "2", 'm': "1", 'I': "3"}
	fixed := map[byte]string{
		'Y': "2006", 'y': "06", 'm': "01", 'd': "02", 'b': "Jan", 'B': "January", 'a': "Mon", 'A': "Monday", 'j': "002",
		'H': "15", 'I': "03", 'M': "04", 'S': "05", 'f': "999999", 'p': "PM", 'z': "Z07:00",
	}
	const hint = "write a pattern such as \"%%d/%%m/%%Y\", from %%Y %%y %%m %%b %%B %%d %%j %%a %%A %%H %%I %%M %%S %%f %%p %%z"
	// Without separators, only the widths tell the parts apart.
	packed := strings.Contains(pattern, "d%m") || strings.Contains(pattern, "m%")
	var layout, used string
	for i := 0; i < len(pattern); i++ {
		if pattern[i] != '%' && !isDigit(pattern[i]) {
			layout += pattern[i : i+1]
			continue
		}
		if i++; i == len(pattern) || pattern[i-1] != '%' || fixed[pattern[i]] == "" {
			return nil, formats.Errorf("dateformat() cannot read %s", formats.Excerpt(pattern[i-1:])).WithHint(hint)
		}
		part := loose[pattern[i]]
		if packed || part == "" {
			part = fixed[pattern[i]]
		}
		layout, used = layout+part, used+pattern[i:i+1]
	}
	if !strings.ContainsAny(used, "Yy") {
		return nil, formats.Errorf("dateformat(%q) has no year", pattern).WithHint(hint)
	}
	return &DateFormat{
		pattern: pattern, layout: layout, timed: strings.ContainsAny(used, "HI"), zoned: strings.Contains(used, "z"),
		dayFirst: strings.Index(used, "d") < strings.IndexAny(used, "mbB"), shortYear: strings.Contains(used, "y"),
	}, nil
}

// InCentury reads two-digit years as that year or one of the 99 after it. A nil format has none to read.
func (f *DateFormat) InCentury(year int) (*DateFormat, error) {
	if f == nil || !f.shortYear {
		return nil, formats.Errorf("century() needs a dateformat() with a two-digit year").WithHint(`as in dateformat("%%d/%%m/%%y") century(%d)`, year)
	}
	moved := *f
	moved.century = year
	return &moved, nil
}

func (f *DateFormat) parse(text string) (micros int64, ok bool) {
	t, err := time.Parse(f.layout, text)
	if f.century != 0 {
		year := f.century + (t.Year()+100-f.century%100)%100
		moved := t.AddDate(year-t.Year(), 0, 0)
		// 2000 has a 29 February, and 1900 has none.
		if moved.Day() != t.Day() {
			return 0, false
		}
		if strings.Contains(f.pattern, "%j") {
			moved = moved.AddDate(0, 0, t.YearDay()-moved.YearDay())
		}
		t = moved
	}
	return t.UnixMicro(), err == nil && t.Nanosecond()%1000 == 0
}

var dateParts = regexp.MustCompile(`\d+|[A-Za-z]+`)

// patternFor gives a pattern that reads a date with a two-digit year, with its day first unless it cannot be.
func patternFor(text string) string {
	parts := dateParts.FindAllString(text, -1)
	codes := []string{"%d", "%m", "%y", "%H", "%M", "%S"}
	for i, part := range parts[:min(2, len(parts))] {
		if isLetter(part[0]) {
			codes[i], codes[1-i] = "%b", "%d"
			if len(part) > len("Jan") {
				codes[i] = "%B"
			}
		} else if i == 1 && len(part) == 2 && part > "12" && codes[0] == "%d" {
			codes[0], codes[1] = "%m", "%d"
		}
	}
	if last := strings.ToUpper(parts[len(parts)-1]); (last == "AM" || last == "PM") && len(parts) <= len(codes)+1 {
		codes = append(codes[:len(parts)-1], "%p")
		codes[3] = "%I"
	}
	return dateParts.ReplaceAllStringFunc(text, func(part string) string {
		if len(codes) > 0 && part != "T" {
			part, codes = codes[0], codes[1:]
		}
		return part
	})
}
