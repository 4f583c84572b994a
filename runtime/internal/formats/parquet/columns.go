package parquet

import (
	"encoding/base64"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/feather"
)

// wideDecimals gives the places of the columns that have, at any depth, a decimal of more digits than ours hold.
func wideDecimals(elements []value) (places []int) {
	const precisionOfElement, logicalOfElement, decimalOfLogical, precisionOfDecimal = 8, 10, 5, 2
	place, pending := -1, int64(0)
	for i := 1; i < len(elements); i++ {
		if pending == 0 {
			place, pending = place+1, 1
		}
		element := &elements[i]
		pending += element.field(childrenOfElement).number() - 1
		precision := max(element.field(precisionOfElement).number(), element.field(logicalOfElement).field(decimalOfLogical).field(precisionOfDecimal).number())
		if precision > expr.MaxDigits && (places == nil || places[len(places)-1] != place) {
			places = append(places, place)
		}
	}
	return places
}

// durationUnits reads the Arrow schema that pandas, pyarrow and Polars add. Parquet itself has no durations, and stores plain counts.
func durationUnits(encoded string) map[string]time.Duration {
	message, _ := base64.StdEncoding.DecodeString(encoded) // what is damaged gives no units
	return feather.DurationUnits(message)
}
