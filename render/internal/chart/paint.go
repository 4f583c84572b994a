package chart

import (
	"bytes"
	"image/color"

	"github.com/go-text/typesetting/font/opentype"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// cssPixel is a 96th of an inch.
const cssPixel = vg.Inch / 96

func length(pixels float64) vg.Length { return vg.Length(pixels) * cssPixel }

// onCanvas converts a point, since a canvas measures upwards from the bottom.
func (s *scene) onCanvas(p point) vg.Point {
	return vg.Point{X: length(p.x), Y: length(s.height - p.y)}
}

func (s *scene) paintShapes(canvas vg.Canvas) {
	for _, shape := range s.shapes {
		s.paintShape(canvas, shape)
	}
}

func (s *scene) paintShape(canvas vg.Canvas, shape shape) {
	path := make(vg.Path, 0, len(shape.points)+1)
	path.Move(s.onCanvas(shape.points[0]))
	for _, p := range shape.points[1:] {
		path.Line(s.onCanvas(p))
	}
	canvas.SetColor(shape.colour)
	if shape.width > 0 {
		canvas.SetLineWidth(length(shape.width))
		canvas.Stroke(path)
	} else {
		path.Close()
		canvas.Fill(path)
	}
}

// paintLabels draws labels as shapes, which works for every script in every viewer.
func (s *scene) paintLabels(canvas vg.Canvas) {
	var path vg.Path
	for _, l := range s.labels {
		path = path[:0]
		for _, g := range s.fonts.shape(l.text, l.bold).glyphs {
			s.trace(&path, l, g)
		}
		if len(path) > 0 {
			canvas.SetColor(l.ink)
			canvas.Fill(path)
		}
	}
}

// pen gives the point that lies along and below the start of a label's baseline.
func (l label) pen(along, below float64) point {
	ascent := 0.97 * l.size
	if l.upright {
		return point{snap(l.left+ascent) + below, l.bottom - along}
	}
	return point{l.left + along, snap(l.top+ascent) + below}
}

func (s *scene) trace(path *vg.Path, l label, g glyph) {
	units := float64(g.face.Upem())
	at := func(p opentype.SegmentPoint) vg.Point {
		return s.onCanvas(l.pen((g.along+float64(p.X)/units)*l.size, -(g.above+float64(p.Y)/units)*l.size))
	}
	var last vg.Point
	for _, segment := range s.fonts.outline(g.glyphKey) {
		end := at(segment.Args[0])
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			path.Move(end)
		case opentype.SegmentOpLineTo:
			path.Line(end)
		case opentype.SegmentOpQuadTo:
			// PDF has only cubic curves.
			control := end.Scale(2.0 / 3)
			end = at(segment.Args[1])
			path.CubeTo(control.Add(last.Scale(1.0/3)), control.Add(end.Scale(1.0/3)), end)
		case opentype.SegmentOpCubeTo:
			end = at(segment.Args[2])
			path.CubeTo(at(segment.Args[0]), at(segment.Args[1]), end)
		}
		last = end
	}
}

// pdfCanvas corrects vgpdf, which takes premultiplied channels for straight ones and so darkens translucent colours.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) SetColor(colour color.Color) {
	c.Canvas.SetColor(color.RGBA(color.NRGBAModel.Convert(colour).(color.NRGBA)))
}

func (s *scene) pdf() ([]byte, error) {
	canvas := pdfCanvas{vgpdf.New(length(s.width), length(s.height))}
	s.paintShapes(canvas)
	s.paintLabels(canvas)
	var file bytes.Buffer
	_, err := canvas.WriteTo(&file)
	return file.Bytes(), err
}
