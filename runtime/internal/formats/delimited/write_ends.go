package delimited

import (
	"bytes"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// ends keeps the first and the last records that were written, which are all that a reader searches for a header and a footer.
type ends struct {
	first [][]byte
	// last is a ring, into which later records have gone.
	last  [cells.SampleRows][]byte
	later int
}

func (e *ends) add(record []byte) {
	if len(e.first) < cells.SampleRows {
		e.first = append(e.first, bytes.Clone(record))
		return
	}
	oldest := &e.last[e.later%len(e.last)]
	*oldest = append((*oldest)[:0], record...)
	e.later++
}

// warnOfLostRows asks the reader whether it would take rows of data for headings or notes, since the format cannot mark them as data.
func (e *ends) warnOfLostRows(table *formats.Table, delimiter byte) {
	oldest := e.later % len(e.last)
	text := view(bytes.Join(slices.Concat(e.first, e.last[oldest:], e.last[:oldest]), nil))
	f := file{options: Options{Delimiter: delimiter}}
	var err error
	if f.layout, err = findLayout(text, true, &f.options); err == nil && f.head.Questionnaire {
		table.Warn("The first two rows look like a questionnaire's headings. To read them back as data, use the option header_rows(1).")
		f.options.HeaderRows = 1
		f.layout, err = findLayout(text, true, &f.options)
	}
	if err != nil {
		return
	}
	if _, foot, _ := f.findFooter(text[f.offset:]); len(foot) > 0 {
		table.Warn("The end of the data looks like a note under a table: %s. To read it back as data, use the option footer(0).", foot)
	}
}
