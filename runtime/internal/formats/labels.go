package formats

import (
	"encoding/json"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// LabelsKey names our entry in the metadata of a Parquet or Arrow file.
const LabelsKey = "tabdat.labels"

const labelsVersion = 1

// storedLabels is kept in users' files: add to it, and change the version if a field's meaning changes.
type storedLabels struct {
	Version int                     `json:"version"`
	Columns map[string]storedColumn `json:"columns"`
	Sets    []storedSet             `json:"sets,omitempty"`
}

type storedColumn struct {
	Label string `json:"label,omitempty"`
	// Set is an index into Sets.
	Set *int `json:"set,omitempty"`
}

type storedSet struct {
	Name  string           `json:"name"`
	Texts map[int64]string `json:"texts"`
}

// EncodeLabels gives the value for LabelsKey, or "" if there are no labels.
func EncodeLabels(schema expr.Schema) string {
	stored := storedLabels{Version: labelsVersion, Columns: map[string]storedColumn{}}
	var sets []*expr.ValueLabels
	for _, column := range schema {
		entry := storedColumn{Label: column.Label}
		if column.Values != nil {
			if !slices.Contains(sets, column.Values) {
				sets, stored.Sets = append(sets, column.Values), append(stored.Sets, storedSet(*column.Values))
			}
			entry.Set = new(slices.Index(sets, column.Values))
		}
		if entry != (storedColumn{}) {
			stored.Columns[column.Name] = entry
		}
	}
	if len(stored.Columns) == 0 {
		return ""
	}
	text, _ := json.Marshal(stored) // these types always marshal
	return string(text)
}

// DecodeLabels puts stored labels on the columns that still have the names, and warns if it cannot read them.
func (t *Table) DecodeLabels(text string) {
	if text == "" {
		return
	}
	var stored storedLabels
	if err := json.Unmarshal([]byte(text), &stored); err != nil || stored.Version != labelsVersion {
		t.Warn("The file's labels were not read: they are damaged, or from a newer TabDat.")
		return
	}
	for i := range t.Schema {
		column := &t.Schema[i]
		entry := stored.Columns[column.Name]
		column.Label = entry.Label
		if entry.Set != nil && *entry.Set >= 0 && *entry.Set < len(stored.Sets) && column.Type.Domain() == expr.Numeric {
			column.Values = (*expr.ValueLabels)(&stored.Sets[*entry.Set])
		}
	}
}
