package delimited

import (
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// The end of a file is searched for a footer before any of it is read as rows. That is this many bytes, and more for each row of footer().
const (
	footerBytes    = 64 << 10
	footerRowBytes = 4 << 10
)

func (f *file) footerReserve() int {
	if n := f.options.Footer; n != nil {
		return footerBytes + *n*footerRowBytes
	}
	return footerBytes
}

// regular reports whether a row has the table's shape.
func (l *layout) regular(row cells.Row) bool { return len(row.Cells) == l.width }

// findFooter is given the last records of a file. It gives the length of those that are the table's.
func (f *file) findFooter(end string) (length int, foot cells.Foot, err error) {
	start := f.wholeRecords(end[:max(0, len(end)-f.footerReserve())])
	s := scanner{dialect: f.dialect, text: strings.Clone(end[start:])}
	rows, extents := s.rows(len(s.text))
	// Reading the rows will name either fault, with its line.
	if s.err != nil || f.badLine(s.text) > 0 {
		return len(end), nil, nil
	}
	if foot, err = f.head.FindFoot(rows, f.regular); len(foot) == 0 {
		return len(end), nil, err
	}
	if last := len(rows) - len(foot) - 1; last >= 0 {
		start += extents[last].end
	}
	return start, foot, nil
}
