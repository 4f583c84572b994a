package chart

import (
	"math"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
)

// Lengths in a flow diagram, in CSS pixels.
const (
	cardPadding = 8
	// cardGap lies between neighbouring boxes, and sideArrow between the middle and a box at its side.
	cardGap, sideArrow = 12, 36
	arrowHead          = 7
	itemIndent         = 12
	// The text of a box wraps within these widths.
	narrowestCard, widestStage = 110, 300
	narrowestFlow              = 420
)

var flowStyle = style{size: textSize, ink: rgb(0)}

// card is a figure.Card whose text is wrapped.
type card struct {
	heading       []string
	items         [][]string
	width, height float64
}

// flow draws the stages down the middle. What came in is on the left, and what went out on the right.
func (s *scene) flow(marks figure.Flow) {
	arms := float64(len(marks.Arms))
	s.width = math.Ceil(max(s.width, narrowestFlow, 2*margin+arms*(narrowestCard+cardGap)-cardGap))
	asked := float64(s.chart.Height)
	// The first drawing finds the height, and the second shares what is spare among the arrows.
	s.drawFlow(marks, 0)
	if arrows := float64(len(marks.Stages)-1) + min(arms, 1); s.height < asked {
		s.drawFlow(marks, (asked-s.height)/max(arrows, 1))
		s.height = asked
	}
}

func (s *scene) drawFlow(marks figure.Flow, stretch float64) {
	s.shapes, s.labels = nil, nil
	middle, y := snap(s.width/2), float64(margin)
	if title := s.wrap(s.chart.Title, s.width-2*margin, titleStyle); len(title) > 0 {
		s.write(title, point{middle, y}, topMid, titleStyle)
		y += titleStyle.height(len(title)) + cardGap
	}
	var stages, ins, outs []figure.Card
	for _, stage := range marks.Stages {
		stages = append(stages, stage.Card)
		for _, side := range stage.Sides {
			if side.Way == figure.Out {
				outs = append(outs, side.Card)
			} else {
				ins = append(ins, side.Card)
			}
		}
	}
	beside := middle - sideArrow - margin
	stageWidth, inWidth, outWidth := s.cardsWidth(stages, widestStage), s.cardsWidth(ins, beside), s.cardsWidth(outs, beside)
	for i, stage := range marks.Stages {
		if i > 0 {
			from := y
			y += cardGap + stretch/2
			for _, side := range stage.Sides {
				width := inWidth
				if side.Way == figure.Out {
					width = outWidth
				}
				y = s.sideCard(s.card(side.Card, width), side.Way, middle, y) + cardGap
			}
			y = max(y+arrowHead, from+sideArrow) + stretch/2
			s.arrow(point{middle, from}, point{middle, y})
		}
		y = s.drawCard(s.card(stage.Card, stageWidth), point{middle - stageWidth/2, y}, true).bottom
	}
	if len(marks.Arms) > 0 {
		y = s.arms(marks.Arms, middle, y, stretch)
	}
	if notes := s.notes(); len(notes) > 0 {
		s.write(notes, point{margin, y + cardGap}, topLeft, noteStyle)
		y += cardGap + noteStyle.height(len(notes))
	}
	s.height = math.Ceil(y + margin)
}

// sideCard draws a box with its arrow to or from the middle, and gives its foot.
func (s *scene) sideCard(c card, way figure.Way, middle, top float64) float64 {
	level, left := snap(top+c.height/2), middle-sideArrow-c.width
	switch way {
	case figure.Out:
		left = middle + sideArrow
		s.arrow(point{middle, level}, point{left, level})
	case figure.In:
		s.arrow(point{middle - sideArrow, level}, point{middle, level})
	case figure.Along:
		s.rule(flowStyle.ink, 1, point{middle - sideArrow, level}, point{middle, level})
	}
	return s.drawCard(c, point{left, top}, false).bottom
}

// arms draws a row of boxes of one size beneath the last stage, and gives their foot.
func (s *scene) arms(arms []figure.Card, middle, top, stretch float64) float64 {
	slot := min((s.width-2*margin+cardGap)/float64(len(arms)), widestStage)
	width, height := s.cardsWidth(arms, slot-cardGap), 0.0
	for _, arm := range arms {
		height = max(height, s.card(arm, width).height)
	}
	slot = min(slot, width+2*sideArrow)
	reach, fork := slot*float64(len(arms)-1)/2, snap(top+(sideArrow+stretch)/2)
	head := fork + sideArrow*2/3 + stretch/2
	s.rule(flowStyle.ink, 1, point{middle, top}, point{middle, fork})
	s.rule(flowStyle.ink, 1, point{middle - reach - 0.5, fork}, point{middle + reach + 0.5, fork})
	for i, arm := range arms {
		c, x := s.card(arm, width), snap(middle-reach+slot*float64(i))
		c.height = height
		s.arrow(point{x, fork}, point{x, head})
		s.drawCard(c, point{x - width/2, head}, true)
	}
	return head + height
}

// cardsWidth gives the least width that suits all of some boxes, once their text wraps within a limit.
func (s *scene) cardsWidth(cards []figure.Card, limit float64) float64 {
	width := 0.0
	for _, one := range cards {
		c := s.card(one, limit)
		width = max(width, s.widest(c.heading, flowStyle))
		for _, item := range c.items {
			width = max(width, itemIndent+s.widest(item, flowStyle))
		}
	}
	return min(limit, max(narrowestCard, math.Ceil(width)+2*cardPadding+1))
}

func (s *scene) card(text figure.Card, width float64) card {
	c := card{width: width}
	for _, line := range text.Heading {
		c.heading = append(c.heading, s.wrapCounted(line, width-2*cardPadding)...)
	}
	lines := len(c.heading)
	for _, item := range text.Items {
		wrapped := s.wrapCounted(item, width-2*cardPadding-itemIndent)
		c.items, lines = append(c.items, wrapped), lines+len(wrapped)
	}
	c.height = flowStyle.height(lines) + 2*cardPadding
	return c
}

// wrapCounted keeps a closing count, such as (n = 12), whole: it is neither broken nor cut off with a long text.
func (s *scene) wrapCounted(text string, width float64) []string {
	at := strings.LastIndex(text, " (n = ")
	if at <= 0 {
		return s.wrap(text, width, flowStyle)
	}
	lines, count := s.wrap(text[:at], width, flowStyle), text[at:]
	if last := len(lines) - 1; last >= 0 && s.measure(lines[last]+count, flowStyle) <= width {
		return append(lines[:last], lines[last]+count)
	}
	return append(lines, s.wrap(count[1:], width, flowStyle)...)
}

// drawCard centres the text of a box that is in the line of flow, and starts that of any other at the left.
func (s *scene) drawCard(c card, corner point, inLine bool) box {
	frame := box{corner.x, corner.y, corner.x + c.width, corner.y + c.height}
	s.fill(flowStyle.ink, frame.corners()...)
	s.fill(white, box{frame.left + 1, frame.top + 1, frame.right - 1, frame.bottom - 1}.corners()...)
	at := point{frame.left + cardPadding, frame.top + cardPadding}
	if inLine && len(c.items) == 0 {
		s.write(c.heading, frame.centre(), centred, flowStyle)
	} else {
		s.write(c.heading, at, topLeft, flowStyle)
	}
	at.y += flowStyle.height(len(c.heading))
	for _, item := range c.items {
		s.write([]string{"•"}, point{at.x + 2, at.y}, topLeft, flowStyle)
		s.write(item, point{at.x + itemIndent, at.y}, topLeft, flowStyle)
		at.y += flowStyle.height(len(item))
	}
	return frame
}

// arrow points down or to the right.
func (s *scene) arrow(from, tip point) {
	along := point{0, arrowHead}
	if from.y == tip.y {
		along = point{arrowHead, 0}
	}
	base := point{tip.x - along.x, tip.y - along.y}
	s.rule(flowStyle.ink, 1, from, point{base.x + along.x/4, base.y + along.y/4})
	s.fill(flowStyle.ink, tip, point{base.x - along.y/2, base.y - along.x/2}, point{base.x + along.y/2, base.y + along.x/2})
}
