package chart

import (
	"math"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
)

// alignment makes the charts that stand together line up.
type alignment struct {
	// part is true of a chart within another.
	part bool
	// insets are the least distances from the plot to the picture's sides.
	insets box
	// x and y are the axes as a Figure names them, or nil.
	x, y *axis
}

// combine lays each chart out twice: alone, and then with the size and the insets of the largest in its row and its column.
func (s *scene) combine(marks figure.Combined) {
	columns := columnsFor(len(marks.Charts), marks.Columns, 2)
	rows := rowsOf(len(marks.Charts), columns)
	if s.chart.Width == 0 {
		s.width = max(s.width, float64(420*columns))
	}
	top := 0.0
	if s.chart.Title != "" {
		top = titleStyle.height(1) + margin
	}
	if s.chart.Height == 0 {
		s.height = top + float64(340*rows)
	}
	widths, heights := make([]float64, columns), make([]float64, rows)
	lefts, ends := make([]float64, columns), make([]box, rows)
	shared := alignment{part: true}
	if marks.SameX {
		shared.x = &axis{}
	}
	if marks.SameY {
		shared.y = &axis{}
	}
	for i := range marks.Charts {
		alone := s.part(marks, i, s.width/float64(columns), (s.height-top)/float64(rows), alignment{part: true})
		row, column, insets := i/columns, i%columns, alone.taken.insets
		widths[column], heights[row], lefts[column] = max(widths[column], alone.width), max(heights[row], alone.height), max(lefts[column], insets.left)
		ends[row] = box{top: max(ends[row].top, insets.top), bottom: max(ends[row].bottom, insets.bottom)}
		shared.x.join(alone.taken.x)
		shared.y.join(alone.taken.y)
	}
	parts := make([]*scene, len(marks.Charts))
	for i := range parts {
		row, column := i/columns, i%columns
		shared.insets = box{lefts[column], ends[row].top, 0, ends[row].bottom}
		parts[i] = s.part(marks, i, widths[column], heights[row], shared)
		widths[column], heights[row] = max(widths[column], parts[i].width), max(heights[row], parts[i].height)
	}
	if s.width = sum(widths); top > 0 {
		top = math.Ceil(s.title())
	}
	for i, part := range parts {
		s.paste(part, point{sum(widths[:i%columns]), top + sum(heights[:i/columns])})
	}
	notes := s.notes()
	s.write(notes, point{margin, top + sum(heights)}, topLeft, noteStyle)
	if s.height = top + sum(heights); notes != nil {
		s.height += math.Ceil(noteStyle.height(len(notes)) + titleGap)
	}
}

func (s *scene) part(marks figure.Combined, position int, width, height float64, asked alignment) *scene {
	sized := *marks.Charts[position]
	sized.Width, sized.Height = max(int(width), smallestPlot), max(int(height), smallestPlot)
	part := newScene(&sized, s.fonts)
	part.asked = asked
	part.compose()
	return part
}

// join widens the axis to reach the ends of another. Either may be nil.
func (a *axis) join(other *axis) {
	if a != nil && other != nil && other.covered {
		a.reach(other.low)
		a.reach(other.high)
	}
}

func (s *scene) paste(part *scene, corner point) {
	for _, one := range part.shapes {
		moved := make([]point, len(one.points))
		for i, p := range one.points {
			moved[i] = point{p.x + corner.x, p.y + corner.y}
		}
		s.shapes = append(s.shapes, shape{moved, one.colour, one.width})
	}
	for _, one := range part.labels {
		one.box = one.moved(corner)
		s.labels = append(s.labels, one)
	}
}

func sum(lengths []float64) (total float64) {
	for _, length := range lengths {
		total += length
	}
	return total
}
