package zone

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
)

// names are those of the IANA database, which Go holds but does not list.
//
//go:embed names.txt
var names string

// Names lists the zones.
var Names = sync.OnceValue(func() []string { return strings.Fields(names) })

// AppendOffset writes an offset as +09, -03:30 or +09:18:59.
func AppendOffset(to []byte, offset int64) []byte {
	sign := '+'
	if offset < 0 {
		sign, offset = '-', -offset
	}
	to = fmt.Appendf(to, "%c%02d", sign, offset/3600)
	if offset%3600 != 0 {
		to = fmt.Appendf(to, ":%02d", offset/60%60)
	}
	if offset%60 != 0 {
		to = fmt.Appendf(to, ":%02d", offset%60)
	}
	return to
}
