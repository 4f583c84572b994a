package chart

import (
	"image/color"
	"math"
)

var (
	white   = rgb(0xffffff)
	ink     = rgb(0x222222)
	softInk = rgb(0x595959)
	gridInk = rgb(0xe4e4e4)
	faint   = rgb(0xf4f4f4)
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// seriesColour gives Okabe and Ito's colours, which readers with any kind of colour
// blindness can tell apart, then some from Paul Tol's muted scheme.
func seriesColour(series int) color.NRGBA {
	palette := [...]uint32{
		0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00,
		0x333333, 0xf0e442, 0x882255, 0x999933, 0x332288, 0xaaaaaa,
	}
	return rgb(palette[series%len(palette)])
}

// sequential runs from light at 0 to dark at 1.
func sequential(t float64) color.NRGBA { return gradient(t, 0xe3eef8, 0x8fc1e3, 0x2b7fbd, 0x08306b) }

// diverging runs from orange at 0 through near white to blue at 1.
func diverging(t float64) color.NRGBA {
	return gradient(t, 0x8c3b00, 0xeda550, 0xf7f7f7, 0x6aaad6, 0x08306b)
}

func gradient(t float64, stops ...uint32) color.NRGBA {
	position := min(max(t, 0), 1) * float64(len(stops)-1)
	i := min(int(position), len(stops)-2)
	return mix(rgb(stops[i]), rgb(stops[i+1]), position-float64(i))
}

// mix moves a share t of the way from a to b.
func mix(a, b color.NRGBA, t float64) color.NRGBA {
	channel := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + t*(float64(b)-float64(a)))) }
	return color.NRGBA{channel(a.R, b.R), channel(a.G, b.G), channel(a.B, b.B), 0xff}
}

func translucent(colour color.NRGBA, opacity float64) color.NRGBA {
	colour.A = uint8(opacity * 0xff)
	return colour
}

// inkOn gives the colour of text that can be read on a background.
func inkOn(background color.NRGBA) color.NRGBA {
	if color.GrayModel.Convert(background).(color.Gray).Y < 135 {
		return white
	}
	return ink
}
