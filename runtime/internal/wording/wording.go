// Package wording writes counts and lists for messages.
package wording

import (
	"fmt"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Grouped writes a count with thousands separators.
func Grouped[N int | int64](count N) string {
	digits := fmt.Sprint(count)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Plural writes a count and its noun: "1 row", "12,000 rows".
func Plural[N int | int64](count N, noun string) string {
	if stem, found := strings.CutSuffix(noun, "ry"); found && count != 1 {
		noun = stem + "ries"
	} else if count != 1 {
		noun += "s"
	}
	return Grouped(count) + " " + noun
}

// Shape says how large a relation is, as far as that is known.
func Shape(relation plan.Relation) string {
	if relation.Rows == plan.UnknownRows {
		return Plural(len(relation.Columns), "variable")
	}
	return Plural(relation.Rows, "row") + ", " + Plural(len(relation.Columns), "variable")
}

// Listed joins names for a message, and cuts a long list short.
func Listed(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names, ", ")
}
