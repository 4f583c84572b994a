package chart

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"testing"
)

// BenchmarkEncodePNG is the reason for encodePNG: it sets that beside the standard library at its fastest.
func BenchmarkEncodePNG(b *testing.B) {
	picture, err := Draw(gallery()["bar"], PNG)
	if err != nil {
		b.Fatal(err)
	}
	decoded, err := png.Decode(bytes.NewReader(picture.Data))
	if err != nil {
		b.Fatal(err)
	}
	pixels := decoded.(*image.RGBA)
	for name, encode := range map[string]func() error{
		"ours":    func() error { _, err := encodePNG(pixels); return err },
		"library": func() error { return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(io.Discard, pixels) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := encode(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
