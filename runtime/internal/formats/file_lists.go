package formats

import (
	"fmt"
	"regexp"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// MaxFiles is how many files a pattern or a folder may stand for.
const MaxFiles = 20_000

// ErrTooManyFiles is for one that stands for more.
func ErrTooManyFiles() error {
	return Errorf("it stands for more than %s files", wording.Grouped(MaxFiles)).PastLimit()
}

var digitRun = regexp.MustCompile(`[0-9]+`)

// NameKey gives a text by which files sort in the order of their names, in which part2 precedes part10.
func NameKey(name string) string {
	return digitRun.ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%020s", digits) }) + "\x00" + name
}
