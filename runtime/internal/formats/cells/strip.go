package cells

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Strip is a run of full rows, few enough to stay in the processor's cache while each column is read in turn.
type Strip struct {
	// Cells holds one row after another, each of Width cells.
	Cells  []Cell
	Width  int
	Places []int64
	// Text is that of which most cells are slices. Such cells are read faster.
	Text string
}

// AddColumn counts the cells of one column.
func (p *Profile) AddColumn(s *Strip, source int, o *Options) {
	for row, place := range s.Places {
		p.Add(s.Cells[row*s.Width+source], place, o)
	}
}

// run is what a short cut reads: rows of one column, in which no cell is one of the user's markers.
type run struct {
	// cells starts at the column's cell in the first row.
	cells   []Cell
	stride  int
	text    string
	places  []int64
	profile *Profile
}

// ReadColumn converts the reader's column into v, and counts its cells in p unless that is nil.
// It counts every cell even when it fails, which it does if one is not of the reader's type.
func (r *Reader) ReadColumn(v *plan.Vector, s *Strip, p *Profile) (err error) {
	column, rows := s.Cells[r.Source:], len(s.Places)
	c := run{cells: column, stride: s.Width, text: s.Text, profile: p}
	if p == nil {
		// The short cuts count in any case, and wait for the first cell of their kind.
		c.profile = &Profile{}
		c.profile.kinds[whole].count, c.profile.kinds[other].count = 1, 1
	}
	for row := 0; row < rows && !c.profile.unquoted; row++ {
		c.profile.unquoted = column[row*s.Width].Form == Bare
	}
	for row := 0; row < rows; row++ {
		// The short cuts do not try dateformat(), so they wait for a cell that it does not fit.
		if p == nil || r.options.Dates == nil || p.unformatted.count > 0 {
			if row >= len(c.places) {
				c.places = s.Places[:r.nextMarked(s, row)]
			}
			if row = r.shortCut(v, &c, row, p != nil); row == rows {
				break
			}
		}
		cell := column[row*s.Width]
		if p != nil {
			p.Add(cell, s.Places[row], r.options)
		}
		if !r.set(v, row, rows, cell) && err == nil {
			err = unforeseen(cell)
		}
	}
	return err
}

// nextMarked gives the first row from that one on whose cell is one of the user's markers, or else the number of rows.
func (r *Reader) nextMarked(s *Strip, row int) int {
	for ; len(r.options.Markers) > 0 && row < len(s.Places); row++ {
		if slices.Contains(r.options.Markers, trim(s.Cells[row*s.Width+r.Source].Text)) {
			return row
		}
	}
	return len(s.Places)
}
