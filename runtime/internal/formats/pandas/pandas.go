// Package pandas reads what pandas records about a data frame in the metadata of a Parquet or Arrow file.
package pandas

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"
)

// Key names pandas' entry in the metadata.
const Key = "pandas"

// Unnamed is the name under which pandas stores an index that has none of its own, or that of a column.
const Unnamed = "__index_level_0__"

// Frame is what a file's columns do not show. An index that is stored as columns needs nothing more.
type Frame struct {
	// Range, unless nil, is an index that has a name, and is not stored in any column.
	Range   *Range
	Periods []Period
}

// Range counts from Start up or down to Stop, which it leaves out.
type Range struct {
	Name              string
	Start, Stop, Step int64
}

// Period is a column that counts periods from the one that holds 1 January 1970.
type Period struct{ Column, Frequency string }

// name is a column's name, which in pandas may also be a number.
type name string

func (n *name) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(n)) != nil {
		*n = name(text)
	}
	return nil
}

// Parse reads the value under Key. An empty one gives the zero Frame.
func Parse(metadata string) (frame Frame, err error) {
	if metadata == "" {
		return frame, nil
	}
	var stored struct {
		Index   []json.RawMessage `json:"index_columns"`
		Columns []struct {
			Field name   `json:"field_name"`
			Type  string `json:"numpy_type"`
		} `json:"columns"`
	}
	// Python writes NaN, which JSON lacks, for a column of that name or among a frame's attributes.
	if err := json.Unmarshal([]byte(strings.ReplaceAll(metadata, `": NaN`, `": null`)), &stored); err != nil {
		return frame, err
	}
	var level struct {
		Kind              string
		Name              name
		Start, Stop, Step int64
	}
	if len(stored.Index) == 1 && json.Unmarshal(stored.Index[0], &level) == nil && level.Kind == "range" && level.Name != "" {
		frame.Range = &Range{string(level.Name), level.Start, level.Stop, level.Step}
	}
	for _, column := range stored.Columns {
		if frequency, found := strings.CutPrefix(column.Type, "period["); found {
			frame.Periods = append(frame.Periods, Period{string(column.Field), strings.TrimSuffix(frequency, "]")})
		}
	}
	return frame, nil
}

// StacksOn reports whether two frames' files can be read as one: their columns mean the same, and neither has an index to compute.
func (f Frame) StacksOn(other Frame) bool {
	return f.Range == nil && other.Range == nil && slices.Equal(f.Periods, other.Periods)
}

// Has reports whether the range has that many values. Programs that filter or split a table pass its metadata on unchanged.
func (r Range) Has(count int64) bool {
	if r.Step == 0 {
		return false
	}
	isWithin := func(place int64) bool {
		value := new(big.Int).Mul(big.NewInt(place), big.NewInt(r.Step))
		return big.NewInt(r.Stop).Cmp(value.Add(value, big.NewInt(r.Start))) == big.NewInt(r.Step).Sign()
	}
	return !isWithin(count) && (count == 0 || isWithin(count-1))
}
