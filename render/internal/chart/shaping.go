package chart

import (
	"slices"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
)

// em is the size, in pixels, at which text is shaped before it is scaled.
const em = 256

// shapedLine has its glyphs from left to right, and its lengths in ems.
type shapedLine struct {
	glyphs []glyph
	width  float64
}

// glyph stands along the baseline and above it.
type glyph struct {
	glyphKey
	along, above float64
}

func (f *fonts) shape(text string, bold bool) shapedLine {
	key := textKey{text, bold}
	line, known := f.lines[key]
	if known {
		return line
	}
	for _, phrase := range display.Phrases(text) {
		var pieces []shaping.Input
		for _, run := range phrase.Runs() {
			ofRun := f.pieces(run, bold)
			if run.RightToLeft != phrase.RightToLeft {
				slices.Reverse(ofRun)
			}
			pieces = append(pieces, ofRun...)
		}
		if phrase.RightToLeft {
			slices.Reverse(pieces)
		}
		for _, piece := range pieces {
			f.extend(&line, piece)
		}
	}
	f.lines[key] = line
	return line
}

// pieces divides a run where its face or its script changes. The library's own
// Segmenter chooses a face for each character, which would part a letter from its marks.
func (f *fonts) pieces(run display.Phrase, bold bool) []shaping.Input {
	next := shaping.Input{Text: []rune(run.Text), Size: fixed.I(em), Script: language.Common}
	if run.RightToLeft {
		next.Direction = di.DirectionRTL
	}
	var pieces []shaping.Input
	f.clusters.Init(next.Text)
	for clusters := f.clusters.GraphemeIterator(); clusters.Next(); {
		cluster := clusters.Grapheme()
		next.RunStart, next.RunEnd, next.Face = cluster.Offset, cluster.Offset+len(cluster.Text), f.faceFor(cluster.Text, bold)
		if script := language.LookupScript(cluster.Text[0]); script.Strong() {
			next.Script = script
		}
		if last := len(pieces) - 1; last >= 0 && pieces[last].Face == next.Face && (pieces[last].Script == next.Script || pieces[last].Script == language.Common) {
			pieces[last].RunEnd, pieces[last].Script = next.RunEnd, next.Script
		} else {
			pieces = append(pieces, next)
		}
	}
	return pieces
}

func (f *fonts) extend(line *shapedLine, piece shaping.Input) {
	ems := func(length fixed.Int26_6) float64 { return float64(length) / 64 / em }
	for _, g := range f.shaper.ShapeNoExtents(piece).Glyphs {
		placed, advance := glyph{glyphKey{piece.Face, g.GlyphID}, line.width + ems(g.XOffset), ems(g.YOffset)}, ems(g.Advance)
		if g.GlyphID == 0 {
			f.lacking = true
			box, _ := f.regular.NominalGlyph('□')
			placed, advance = glyph{glyphKey{f.regular, box}, line.width, 0}, float64(f.regular.HorizontalAdvance(box))/float64(f.regular.Upem())
		}
		if advance == 0 && g.XOffset == 0 && g.YOffset == 0 && piece.Script == language.Greek && len(line.glyphs) > 0 {
			placed = placed.over(line.glyphs[len(line.glyphs)-1])
		}
		line.glyphs, line.width = append(line.glyphs, placed), line.width+advance
	}
}

// over sets an accent on a letter for which its font gives it no place, as the built-in one does not for the hat of β̂.
func (g glyph) over(letter glyph) glyph {
	const gap = 0.05
	middle, foot, _ := g.ink()
	if letterMiddle, _, top := letter.ink(); foot > 0 {
		g.along, g.above = g.along+letterMiddle-middle, max(0, top+gap-foot)
	}
	return g
}

func (g glyph) ink() (middle, foot, top float64) {
	extents, _ := g.face.GlyphExtents(g.id)
	units := float64(g.face.Upem())
	top = g.above + float64(extents.YBearing)/units
	return g.along + float64(extents.XBearing+extents.Width/2)/units, top + float64(extents.Height)/units, top
}
