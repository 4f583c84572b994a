package chart

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/draw"
	"slices"

	"git.sr.ht/~sbinet/gg"
	"github.com/klauspost/compress/zlib"
	"gonum.org/v1/plot/vg/vgimg"
)

func (s *scene) png() ([]byte, error) {
	pixels := image.NewRGBA(image.Rect(0, 0, int(s.width)*pixelRatio, int(s.height)*pixelRatio))
	context := gg.NewContextForRGBA(pixels)
	context.InvertY()
	context.SetLineCapButt()
	canvas := vgimg.NewWith(vgimg.UseImageWithContext(pixels, context), vgimg.UseDPI(96*pixelRatio))
	for _, shape := range s.shapes {
		// Most of the ink is in boxes on whole pixels, which need no rasterizer.
		if area, isBox := shape.pixels(); isBox {
			draw.Draw(pixels, area, image.NewUniform(shape.colour), image.Point{}, draw.Over)
		} else {
			s.paintShape(canvas, shape)
		}
	}
	s.paintLabels(canvas)
	return encodePNG(pixels)
}

// pixels gives the area of a shape that is a filled box on whole pixels.
func (sh shape) pixels() (area image.Rectangle, isBox bool) {
	if sh.width > 0 || len(sh.points) != 4 {
		return area, false
	}
	from, to := sh.points[0], sh.points[2]
	area = image.Rect(int(from.x*pixelRatio), int(from.y*pixelRatio), int(to.x*pixelRatio), int(to.y*pixelRatio))
	return area, slices.Equal(sh.points, box{from.x, from.y, to.x, to.y}.corners())
}

// encodePNG writes each row as its difference from the row above, which in a chart is mostly
// nothing. Package image/png tries all five filters on every row, and at its fastest takes 25 ms over a
// bar chart where this takes 5 (BenchmarkEncodePNG), which would more than double the time to draw one.
func encodePNG(pixels *image.RGBA) ([]byte, error) {
	const bitDepth, trueColour, upFilter = 8, 2, 2
	size := pixels.Rect.Size()
	var rows bytes.Buffer
	deflater, err := zlib.NewWriterLevel(&rows, zlib.BestSpeed)
	if err != nil {
		return nil, err
	}
	above, filtered := make([]byte, pixels.Stride), make([]byte, 1+3*size.X)
	for row := range slices.Chunk(pixels.Pix, pixels.Stride) {
		clear(filtered)
		filtered[0] = upFilter
		const stretch = 16
		for start := 0; start < size.X; start += stretch {
			end := min(start+stretch, size.X)
			if bytes.Equal(row[4*start:4*end], above[4*start:4*end]) {
				continue
			}
			for x := start; x < end; x++ {
				for channel := range 3 {
					filtered[1+3*x+channel] = row[4*x+channel] - above[4*x+channel]
				}
			}
		}
		if _, err := deflater.Write(filtered); err != nil {
			return nil, err
		}
		above = row
	}
	if err := deflater.Close(); err != nil {
		return nil, err
	}
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(size.X)), uint32(size.Y))
	return slices.Concat([]byte("\x89PNG\r\n\x1a\n"),
		chunk("IHDR", append(header, bitDepth, trueColour, 0, 0, 0)), chunk("IDAT", rows.Bytes()), chunk("IEND", nil)), nil
}

func chunk(kind string, data []byte) []byte {
	whole := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(data))), []byte(kind), data)
	return binary.BigEndian.AppendUint32(whole, crc32.ChecksumIEEE(whole[4:]))
}
