package cells

import (
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// DateFormat is the value of dateformat().
type DateFormat struct {
	pattern, layout string
	timed, zoned    bool
	dayFirst        bool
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
		dayFirst: strings.Index(used, "d") < strings.IndexAny(used, "mbB"),
	}, nil
}

func (f *DateFormat) parse(text string) (micros int64, ok bool) {
	t, err := time.Parse(f.layout, text)
	return t.UnixMicro(), err == nil && t.Nanosecond()%1000 == 0
}
