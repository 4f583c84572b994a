package chart

import (
	"bytes"
	"html"
	"image/color"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	plotfont "gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
)

// cssPixel is a 96th of an inch.
const cssPixel = vg.Inch / 96

func length(pixels float64) vg.Length { return vg.Length(pixels) * cssPixel }

// onCanvas converts a point, since a canvas measures upwards from the bottom.
func (s *scene) onCanvas(p point) vg.Point {
	return vg.Point{X: length(p.x), Y: length(s.height - p.y)}
}

func (s *scene) paint(canvas vg.Canvas, write func(vg.Canvas, label)) {
	for _, shape := range s.shapes {
		s.paintShape(canvas, shape)
	}
	s.paintLabels(canvas, write)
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

func (s *scene) paintLabels(canvas vg.Canvas, write func(vg.Canvas, label)) {
	for _, l := range s.labels {
		canvas.SetColor(l.ink)
		write(canvas, l)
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

// writeOutlines draws a label as shapes, which works for every script in every viewer.
func (s *scene) writeOutlines(canvas vg.Canvas, l label) {
	var path vg.Path
	var last vg.Point
	scale, along := l.size/em, 0.0
	at := func(p fixed.Point26_6) vg.Point {
		return s.onCanvas(l.pen(along+float64(p.X)/64*scale, float64(p.Y)/64*scale))
	}
	for _, r := range l.text {
		g := s.fonts.glyph(r, l.bold)
		for _, segment := range g.outline {
			end := at(segment.Args[0])
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(end)
			case sfnt.SegmentOpLineTo:
				path.Line(end)
			case sfnt.SegmentOpQuadTo:
				// PDF has only cubic curves.
				control := end.Scale(2.0 / 3)
				end = at(segment.Args[1])
				path.CubeTo(control.Add(last.Scale(1.0/3)), control.Add(end.Scale(1.0/3)), end)
			case sfnt.SegmentOpCubeTo:
				end = at(segment.Args[2])
				path.CubeTo(at(segment.Args[0]), at(segment.Args[1]), end)
			}
			last = end
		}
		along += g.advance * scale
	}
	if len(path) > 0 {
		canvas.Fill(path)
	}
}

// writeText draws a label as text, which stays editable.
func (s *scene) writeText(canvas vg.Canvas, l label) {
	face := plotfont.Face{Font: plotfont.Font{Typeface: "Liberation", Variant: "Sans", Size: length(l.size)}, Face: s.fonts.builtIn(l.bold)}
	if l.bold {
		face.Font.Weight = font.WeightBold
	}
	canvas.Push()
	canvas.Translate(s.onCanvas(l.pen(0, 0)))
	if l.upright {
		canvas.Rotate(math.Pi / 2)
	}
	canvas.FillString(face, vg.Point{}, l.text)
	canvas.Pop()
}

// pdfCanvas corrects vgpdf, which takes premultiplied channels for straight ones and so darkens translucent colours.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) SetColor(colour color.Color) {
	c.Canvas.SetColor(color.RGBA(color.NRGBAModel.Convert(colour).(color.NRGBA)))
}

func (s *scene) pdf() ([]byte, error) {
	canvas := pdfCanvas{vgpdf.New(length(s.width), length(s.height))}
	s.paint(canvas, s.writeOutlines)
	var file bytes.Buffer
	_, err := canvas.WriteTo(&file)
	return file.Bytes(), err
}

func (s *scene) svg(alt string) ([]byte, error) {
	canvas := vgsvg.New(length(s.width), length(s.height))
	s.paint(canvas, s.writeText)
	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil {
		return nil, err
	}
	// vgsvg has no way to give a title, a background or other fonts. Arial and Helvetica have the same widths as ours.
	const rootEnd, family = `xlink">`, `style="font-family:Liberation Sans`
	opening := `xlink" role="img" xml:space="preserve" stroke-linejoin="round"><title>` + html.EscapeString(display.Line(alt)) +
		`</title><rect width="100%" height="100%" fill="#fff"/>`
	data := bytes.Replace(file.Bytes(), []byte(rootEnd), []byte(opening), 1)
	return bytes.ReplaceAll(data, []byte(family), []byte(family+",Arial,Helvetica,sans-serif")), nil
}
