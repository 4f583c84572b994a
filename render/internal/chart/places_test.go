package chart

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var red = color.NRGBA{R: 0xff, A: 0xff}

// redIn gives the bounds of each red shape.
func (s *scene) redIn() (bounds []box) {
	for _, one := range s.shapes {
		if one.colour == red {
			whole := boxOf(one.points[0], one.points[0])
			for _, p := range one.points {
				whole = box{min(whole.left, p.x), min(whole.top, p.y), max(whole.right, p.x), max(whole.bottom, p.y)}
			}
			bounds = append(bounds, whole)
		}
	}
	return bounds
}

// labelled gives the centres of the labels that have a text.
func (s *scene) labelled(text string) (centres []point) {
	for _, l := range s.labels {
		if l.text == text {
			centres = append(centres, l.centre())
		}
	}
	return centres
}

func redLayer(mark figure.Mark, x, y []float64) figure.Layers {
	return figure.Layers{{Mark: mark, X: x, Y: y, Style: figure.Style{Colour: &red}}}
}

func TestPointsStandByTheirTicksOnLogarithmicAxesInEveryPanel(t *testing.T) {
	logarithmic := figure.Axis{Log: true}
	s := sceneOf(t, &result.Chart{Marks: on(logarithmic, logarithmic, figureOf(nil,
		redLayer(figure.Points, []float64{1, 10, -5}, []float64{0.001, 0.1, 0.1}), redLayer(figure.Points, []float64{100, 1000}, []float64{0.01, 0})))})
	want := []point{{s.labelled("1")[0].x, s.labelled("0.001")[0].y}, {s.labelled("10")[0].x, s.labelled("0.1")[0].y}, {s.labelled("100")[1].x, s.labelled("0.01")[0].y}}
	if got := s.redIn(); !slices.EqualFunc(got, want, func(b box, p point) bool { return math.Hypot(b.centre().x-p.x, b.centre().y-p.y) < 0.1 }) {
		t.Errorf("the points are at %v, and their ticks at %v", got, want)
	}
}

func TestALineBreaksWhereAValueIsAbsentAndAtTheEndsOfItsAxes(t *testing.T) {
	line := redLayer(figure.Line, []float64{0, 10, 20, 30, 40, 50, 60}, []float64{1, 1, math.NaN(), 1, 1e300, 1, 1})
	s := sceneOf(t, &result.Chart{Marks: on(figure.Axis{}, figure.Axis{From: new(0.0), To: new(2.0)}, figureOf(nil, line))})
	got, at := s.redIn(), func(text string) float64 { return s.labelled(text)[0].x }
	if len(got) != 3 || math.Abs(got[0].right-at("10")) > 0.1 || math.Abs(got[1].left-at("30")) > 0.1 || math.Abs(got[2].right-at("60")) > 0.1 {
		t.Fatalf("the line's parts are %v", got)
	}
	if top := s.labelled("2.0")[0].y - endPadding; math.Abs(got[1].top-top) > 1.5 {
		t.Errorf("the line is cut at %v, and the plot ends at %v", got[1].top, top)
	}
}

func TestARuleIsAtItsPlaceEvenBeyondTheData(t *testing.T) {
	f := figureOf(nil, figure.Layers{{X: []float64{1, 2}, Y: []float64{101, 102}}})
	f.X.Rules = []figure.Rule{{At: 8, Style: figure.Style{Colour: &red}}}
	s := sceneOf(t, &result.Chart{Marks: f})
	dashes := s.redIn()
	if len(dashes) < 20 || slices.ContainsFunc(dashes, func(b box) bool { return math.Abs(b.left-s.labelled("8.0")[0].x) > 0.5 }) {
		t.Errorf("the dashes are at %v, and the tick at %v", dashes, s.labelled("8.0"))
	}
}

func TestCombinedChartsLineUpAndShareAnAxisIfAsked(t *testing.T) {
	low := &result.Chart{Title: "a title", XTitle: "an axis", Marks: figureOf([]string{"a legend"}, redLayer(figure.Points, []float64{1, 2}, []float64{0, 10}))}
	high := &result.Chart{Marks: figureOf(nil, redLayer(figure.Points, []float64{1, 2}, []float64{10, 30}))}
	for same, level := range map[bool][2]int{false: {1, 3}, true: {2, 3}} {
		// The first shape is the legend's.
		got := sceneOf(t, &result.Chart{Marks: figure.Combined{Charts: []*result.Chart{low, high}, SameY: same}}).redIn()
		if math.Abs(got[level[0]].top-got[level[1]].top) > 0.01 {
			t.Errorf("with one axis: %v; the points are at %v", same, got)
		}
	}
}
