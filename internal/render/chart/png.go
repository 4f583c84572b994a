package chart

import (
	"bytes"
	"image/png"

	"gonum.org/v1/plot/vg/vgimg"
)

func (s *scene) png() ([]byte, error) {
	canvas := vgimg.NewWith(vgimg.UseWH(length(s.width), length(s.height)), vgimg.UseDPI(96*pixelRatio))
	s.paint(canvas, s.writeOutlines)
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, canvas.Image())
	return file.Bytes(), err
}
