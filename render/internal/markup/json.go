package markup

import (
	"bytes"
	"encoding/json"
	"math"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

type jsonOutcome struct {
	Command string `json:"command"`
	*jsonOutput
	Error *jsonFailure `json:"error,omitempty"`
}

type jsonOutput struct {
	Text         string      `json:"text"`
	OverflowRows int64       `json:"overflow_rows"`
	Tables       []jsonTable `json:"tables"`
}

type jsonTable struct {
	Columns   []string `json:"columns"`
	Rows      [][]any  `json:"rows"`
	Truncated bool     `json:"truncated,omitempty"`
}

type jsonFailure struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	File    string `json:"file,omitempty"`
	Program string `json:"program,omitempty"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
}

// JSON writes an outcome on one line, with no newline at its end. Tables give their
// bodies without margins, and charts give their numbers. A failure has text and tables
// only when the command showed something before it failed.
func JSON(outcome result.Outcome) []byte {
	answer := jsonOutcome{Command: outcome.Command}
	if outcome.Failure == nil || len(outcome.Blocks) > 0 {
		answer.jsonOutput = &jsonOutput{OutcomeText(outcome), outcome.OverflowRows, []jsonTable{}}
	}
	for _, block := range outcome.Blocks {
		if table := tableOf(block); table != nil {
			answer.Tables = append(answer.Tables, bodyOf(table))
		}
	}
	if f := outcome.Failure; f != nil {
		answer.Error = &jsonFailure{f.Type, f.Message, f.Hint, f.File, f.Program, f.Line, f.Column}
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	// Encoding cannot fail: jsonValue lets through only what JSON can hold.
	_ = encoder.Encode(answer)
	return bytes.TrimSuffix(line.Bytes(), []byte("\n"))
}

func bodyOf(table *result.Table) jsonTable {
	body := jsonTable{Columns: []string{}, Rows: make([][]any, len(table.Rows)), Truncated: table.Truncated}
	for r := range body.Rows {
		body.Rows[r] = make([]any, 0, len(table.Columns))
	}
	for c, column := range table.Columns {
		if column.Total {
			continue
		}
		body.Columns = append(body.Columns, column.Name)
		for r, row := range table.Rows {
			body.Rows[r] = append(body.Rows[r], jsonValue(display.ForPrograms(valueAt(row, c))))
		}
	}
	return body
}

func jsonValue(value result.Value) any {
	switch v := value.(type) {
	case nil, bool, int64:
		return v
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			return v
		}
	case result.Decimal:
		if json.Valid([]byte(v)) {
			return json.RawMessage(v)
		}
	case result.Formatted:
		return jsonValue(v.Value)
	}
	return result.Text(value)
}
