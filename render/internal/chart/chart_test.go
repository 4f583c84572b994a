package chart

import (
	"bytes"
	"encoding/xml"
	"flag"
	"fmt"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var galleryFolder = flag.String("gallery", "", "write every chart of the gallery to this folder")

type fataler interface{ Fatalf(string, ...any) }

func sceneOf(t fataler, c *result.Chart) *scene {
	fonts, err := openFonts()
	if err != nil {
		t.Fatalf("%v", err)
	}
	return compose(c, fonts)
}

// checkTidy holds that nothing leaves the picture and that no two labels overlap.
func checkTidy(t fataler, s *scene) {
	const slack = 0.01
	within := func(p point) bool { return p.x >= 0 && p.x <= s.width && p.y >= 0 && p.y <= s.height }
	for i, a := range s.labels {
		if !within(point{a.left, a.top}) || !within(point{a.right, a.bottom}) {
			t.Fatalf("%q at %v leaves the picture of %v by %v", a.text, a.box, s.width, s.height)
		}
		for _, b := range s.labels[:i] {
			if min(a.right, b.right)-max(a.left, b.left) > slack && min(a.bottom, b.bottom)-max(a.top, b.top) > slack {
				t.Fatalf("%q at %v overlaps %q at %v", a.text, a.box, b.text, b.box)
			}
		}
	}
	for _, shape := range s.shapes {
		if slices.ContainsFunc(shape.points, func(p point) bool { return !within(p) }) {
			t.Fatalf("a shape leaves the picture: %v", shape.points)
		}
	}
}

func (s *scene) texts() []string { return namesOf(s.labels, func(l label) string { return l.text }) }

func TestGallery(t *testing.T) {
	for name, c := range gallery() {
		t.Run(name, func(t *testing.T) {
			checkTidy(t, sceneOf(t, c))
			for _, format := range []Format{PNG, SVG, PDF} {
				picture, err := Draw(c, format)
				if err != nil {
					t.Fatal(err)
				}
				checkFile(t, c, format, picture)
				if *galleryFolder != "" {
					if err := os.WriteFile(filepath.Join(*galleryFolder, name+"."+string(format)), picture.Data, 0o600); err != nil {
						t.Fatal(err)
					}
				}
			}
		})
	}
}

func checkFile(t *testing.T, c *result.Chart, format Format, picture Picture) {
	switch format {
	case PNG:
		image, err := png.Decode(bytes.NewReader(picture.Data))
		if err != nil || image.Bounds().Dx() != 2*picture.Width || image.Bounds().Dy() != 2*picture.Height {
			t.Errorf("the PNG is not twice %d by %d: %v", picture.Width, picture.Height, err)
		}
	case SVG:
		var root struct {
			Title string `xml:"title"`
		}
		if err := xml.Unmarshal(picture.Data, &root); err != nil || root.Title != c.Alt || !bytes.Contains(picture.Data, []byte("Arial")) {
			t.Errorf("the SVG has the title %q, or lacks its fonts: %v", root.Title, err)
		}
	case PDF:
		if !bytes.HasPrefix(picture.Data, []byte("%PDF")) {
			t.Error("not a PDF")
		}
	}
}

func TestBarsAreInProportionInThePixels(t *testing.T) {
	picture, err := Draw(gallery()["bar"], PNG)
	if err != nil {
		t.Fatal(err)
	}
	image, err := png.Decode(bytes.NewReader(picture.Data))
	if err != nil {
		t.Fatal(err)
	}
	var heights []float64
	for x := range image.Bounds().Dx() {
		height := 0.0
		for y := range image.Bounds().Dy() {
			if color.NRGBAModel.Convert(image.At(x, y)) == seriesColour(0) {
				height++
			}
		}
		heights = append(heights, height)
	}
	heights = slices.DeleteFunc(slices.Compact(heights), func(height float64) bool { return height == 0 })
	if len(heights) != 3 || math.Abs(heights[1]/heights[0]-124.0/152) > 0.005 || math.Abs(heights[2]/heights[0]-68.0/152) > 0.005 {
		t.Errorf("bars of 152, 124 and 68 are %v pixels high", heights)
	}
}

func TestWhatChartsSay(t *testing.T) {
	charts := gallery()
	for name, wanted := range map[string][]string{
		"bar":          {"bar", "the x title", "the y title", "Gentoo", "152", "2 rows with a missing species are left out"},
		"bar-200":      {"category 200", "40,000"},
		"bar-negative": {"-7.500", "12.345"},
		"bar-stacked":  {"island", "Dream", "56", "127"},
		"bar-percent":  {"98.0%"},
		"bar-missing":  {"no values to draw"},
		"scatter-one":  {"2006", "2007", "2008"},
		"line-dates":   {"Jan 2024"},
		"line-times":   {"2023-11-15 12:00"},
		"density":      {"points in a cell", "10,000"},
		"bar-log":      {"10", "1,000", "100,000"},
		"bar-facets":   {"panel 1", "panel 5", "68"},
		"survival":     {"Number at risk", "placebo", "1,234,567", "41", "0"},
		"combined":     {"combined", "152", "scatter-by", "Number at risk"},
	} {
		texts := sceneOf(t, charts[name]).texts()
		for _, text := range wanted {
			if !slices.Contains(texts, text) {
				t.Errorf("%s lacks %q among %q", name, text, texts)
			}
		}
	}
}

func TestGreekAndCyrillicNeedNoSystemFont(t *testing.T) {
	if s := sceneOf(t, &result.Chart{Title: "Ελληνικά и кириллица"}); s.fonts.searches > 0 {
		t.Error("the system was asked for a font")
	}
	texts := sceneOf(t, &result.Chart{Title: "\U000F1234"}).texts()
	if !strings.Contains(strings.Join(texts, " "), "no font on this system") {
		t.Errorf("a character that cannot be drawn is not reported: %q", texts)
	}
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		low, high, gap float64
		scale          figure.Scale
		want           string
	}{
		{-0.1, 0.3, 0.09, figure.Numbers, "[-0.1 0.0 0.1 0.2 0.3]"},
		{-0.05, 0.1, 0.09, figure.Numbers, "[0.0 0.1]"},
		{2007, 2009, 0.2, figure.Integers, "[2007 2008 2009]"},
		{0, 25000, 9000, figure.Numbers, "[0 10,000 20,000]"},
		{0, 2e-9, 9e-10, figure.Numbers, "[0 1e-09 2e-09]"},
		{-day, day, 60, figure.Dates, "[1969-12-31 1970-01-01 1970-01-02]"},
		{day, 200 * day, 80 * day, figure.Dates, "[Apr 1970 Jul 1970]"},
		{-30 * year, year, 9 * year, figure.Dates, "[1950 1960 1970]"},
	} {
		if got := fmt.Sprint(textsOf(ticksBetween(c.low, c.high, c.gap, c.scale))); got != c.want {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestLogarithmicTicks(t *testing.T) {
	for want, c := range map[string][3]float64{
		"[0.5 1 2 5 10 20]":           {0.4, 30, 0.2},
		"[1 3 10 30 100]":             {1, 100, 0.4},
		"[0.01 1 100 10,000]":         {0.002, 20_000, 1.5},
		"[200 300 400 500]":           {150, 520, 0.08},
		"[1e-20 1e-10 1e0 1e10 1e20]": {1e-25, 1e25, 7},
	} {
		if got := fmt.Sprint(textsOf(logTicks(math.Log10(c[0]), math.Log10(c[1]), c[2], figure.Numbers))); got != want {
			t.Errorf("%v: got %s, want %s", c, got, want)
		}
	}
}

func TestTicksFollowTheClocksOfAZone(t *testing.T) {
	newYork, _ := zone.Named("America/New_York")
	// The clocks go forward at 07:00 UTC on 10 March 2024, and back at 06:00 UTC on 3 November.
	const spring, autumn = 1710054000, 1730613600
	for _, c := range []struct {
		low, high, gap float64
		want           []tick
	}{
		{spring - hour, spring + hour, hour, []tick{{spring - hour, "2024-03-10 01:00"}, {spring, "2024-03-10 03:00"}, {spring + hour, "2024-03-10 04:00"}}},
		{autumn - hour, autumn + hour, hour, []tick{{autumn - hour, "2024-11-03 01:00"}, {autumn, "2024-11-03 01:00"}, {autumn + hour, "2024-11-03 02:00"}}},
		{autumn - 3*hour, autumn + day, day, []tick{{autumn - 2*hour, "2024-11-03"}, {autumn + 23*hour, "2024-11-04"}}},
	} {
		if got := zonedTicks(c.low, c.high, c.gap, newYork); !slices.Equal(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

var anyAxis = rapid.Custom(func(t *rapid.T) (along figure.Axis) {
	places := slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.Float64Range(0.01, 200), 4, 4, rapid.ID).Draw(t, "places")))
	if along.Log = rapid.Bool().Draw(t, "log"); rapid.Bool().Draw(t, "cut") {
		along.From, along.To, along.Rules = &places[0], &places[2], []figure.Rule{{At: places[1]}, {At: places[3]}}
	}
	for i := 0; i < len(places) && rapid.Bool().Draw(t, "tick"); i++ {
		along.Ticks = append(along.Ticks, figure.Tick{At: places[i], Text: fmt.Sprint(places[i])})
	}
	return along
})

func TestAnyChartIsTidyAndKeepsItsLabels(t *testing.T) {
	text := rapid.StringMatching(`([a-zW]{1,14} ?){0,8}`)
	number := rapid.OneOf(rapid.Float64Range(-100, 100), rapid.Float64Range(0, 1e9), rapid.Float64(), rapid.Just(math.NaN()))
	rapid.Check(t, func(t *rapid.T) {
		categories := rapid.SliceOfN(text, 1, 12).Draw(t, "categories")
		numbers := rapid.SliceOfN(number, len(categories), len(categories))
		var series [][]float64
		var layers figure.Layers
		names := rapid.SliceOfN(text, 1, 4).Draw(t, "series")
		for i := range names {
			series = append(series, numbers.Draw(t, "values"))
			mark := figure.Mark(rapid.IntRange(int(figure.Points), int(figure.Band)).Draw(t, "mark"))
			layers = append(layers, figure.Layer{Mark: mark, Series: i, Tone: i, X: numbers.Draw(t, "x"), Y: series[i], High: numbers.Draw(t, "high"), Style: figure.Style{Dashes: []float64{4, 3}[:i%3]}})
		}
		size := rapid.OneOf(rapid.Just(0), rapid.IntRange(100, 1200))
		c := &result.Chart{
			Title: text.Draw(t, "title"), XTitle: text.Draw(t, "xtitle"), YTitle: text.Draw(t, "ytitle"), LegendTitle: text.Draw(t, "legend"),
			Width: size.Draw(t, "width"), Height: size.Draw(t, "height"), Notes: rapid.SliceOfN(text, 0, 2).Draw(t, "notes"),
		}
		bars := figure.Bars{Categories: categories, Series: series, Format: result.Statistic, Stacked: rapid.Bool().Draw(t, "stacked"), Horizontal: rapid.Bool().Draw(t, "horizontal")}
		panels, parts := rapid.IntRange(1, 5).Draw(t, "panels"), figure.Combined{Columns: rapid.IntRange(0, 3).Draw(t, "columns of charts")}
		for i, marks := range []any{bars, figure.Heatmap{Columns: categories, Rows: names, Values: series}, layers} {
			f := on(anyAxis.Draw(t, "x axis"), anyAxis.Draw(t, "y axis"), figureOf(names, slices.Repeat([]any{marks}, panels)...))
			f.Panels[0].Title, f.Columns = text.Draw(t, "panel"), rapid.IntRange(0, 3).Draw(t, "columns")
			c.Marks = f
			parts.Charts = append(parts.Charts, new(*c))
			s := sceneOf(t, c)
			checkTidy(t, s)
			written := strings.ReplaceAll(strings.Join(s.texts(), ""), " ", "")
			for _, category := range categories {
				if i < 2 && !strings.Contains(written, "novaluestodraw") && !strings.Contains(written, strings.ReplaceAll(category, " ", "")) {
					t.Fatalf("%q was cut", category)
				}
			}
		}
		c.Marks = parts
		checkTidy(t, sceneOf(t, c))
	})
}

func BenchmarkPNG(b *testing.B) {
	charts := gallery()
	for _, name := range []string{"bar", "histogram", "scatter", "density"} {
		b.Run(name, func(b *testing.B) {
			var picture Picture
			for b.Loop() {
				var err error
				if picture, err = Draw(charts[name], PNG); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(len(picture.Data)), "bytes")
		})
	}
}
