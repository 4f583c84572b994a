package replication

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Sums of floating-point numbers depend on their order, and so on the cores; and processors round some functions differently.
// A search for a maximum can make more of that than the data's own arithmetic does.
const (
	dataTolerance  = 1e-9
	modelTolerance = 1e-7
	// nearZero is the share of a variable's typical size below which a value counts as that large, since it may be a difference.
	nearZero = 1e-3
)

const maxShownDifferences = 10

// finding is what was found of one file or result.
type finding struct {
	subject string
	// about describes it, for when nothing differs.
	about       string
	differences []string
	// rounded is true when some number is not the same to the last bit, and largest is the greatest such relative gap.
	rounded bool
	largest float64
}

func (f *finding) differ(format string, args ...any) {
	f.differences = append(f.differences, fmt.Sprintf(format, args...))
}

// agree reports whether two numbers differ by no more than a tolerance, as a share of the larger or of floor.
func (f *finding) agree(was, now number, floor, tolerance float64) bool {
	a, b := float64(was), float64(now)
	if a == b || math.IsNaN(a) && math.IsNaN(b) {
		return true
	}
	if math.IsNaN(floor) || math.IsInf(floor, 0) {
		floor = 0
	}
	gap := math.Abs(a-b) / max(math.Abs(a), math.Abs(b), floor)
	if gap <= tolerance {
		f.rounded, f.largest = true, max(f.largest, gap)
	}
	return gap <= tolerance
}

func change(was, now number) string {
	return fmt.Sprintf("was %s, and is %s (%+.3g)", was, now, float64(now-was))
}

// pairNames gives the place among the recorded names of each present one, or -1, and notes those that came, went or moved.
func (f *finding) pairNames(noun string, recorded, present []string, key secret) (places []int) {
	unpaired := map[string][]int{}
	for i, name := range recorded {
		unpaired[name] = append(unpaired[name], i)
	}
	paired, before := make([]bool, len(recorded)), len(f.differences)
	for _, name := range present {
		place, veiled := -1, key.veil(name)
		if left := unpaired[veiled]; len(left) > 0 {
			place, unpaired[veiled], paired[left[0]] = left[0], left[1:], true
		} else {
			f.differ("the %s %s is new", noun, name)
		}
		places = append(places, place)
	}
	for i, name := range recorded {
		if !paired[i] {
			f.differ("the %s %s is gone", noun, name)
		}
	}
	if len(f.differences) == before && !slices.IsSorted(places) {
		f.differ("the %ss are in another order", noun)
	}
	return places
}

func namesOf[T any](items []T, name func(T) string) (names []string) {
	for _, item := range items {
		names = append(names, name(item))
	}
	return names
}

// reportOf gives a row for each finding. The differences follow as notes, since a table cuts long cells short.
func reportOf(findings []finding) []result.Block {
	table := &result.Table{Columns: []result.Column{{Name: "Checked", Key: true}, {Name: "Verdict"}, {Name: "Detail"}}}
	blocks := []result.Block{table}
	for _, f := range findings {
		verdict, detail := "same", f.about
		if f.differences != nil {
			verdict, detail = "differs", wording.Plural(len(f.differences), "difference")
		} else if f.rounded {
			verdict, detail = "within tolerance", fmt.Sprintf("the largest relative difference is %.1g", f.largest)
		}
		if len(f.differences) > maxShownDifferences {
			detail += fmt.Sprintf(", of which %d follow", maxShownDifferences)
		}
		table.Rows = append(table.Rows, []result.Value{f.subject, verdict, detail})
		for _, difference := range f.differences[:min(len(f.differences), maxShownDifferences)] {
			blocks = append(blocks, result.Note{Text: printable(f.subject + ": " + difference + ".")})
		}
	}
	return blocks
}

// printable keeps a stranger's text from steering the terminal, or from passing for a line of the report.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
