package charts

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// description is alt text in the making: sentences on what a figure shows, on its range, its extremes and its direction.
type description struct {
	figure.Figure
	xTitle, yTitle string
	sentences      []string
}

func altText(f figure.Figure, title, xTitle, yTitle string) string {
	const mostSentences = 10
	d := description{Figure: f, xTitle: cmp.Or(xTitle, "x"), yTitle: cmp.Or(yTitle, "y")}
	d.ranges()
	for _, panel := range f.Panels {
		switch marks := panel.Marks.(type) {
		case figure.Bars:
			for i, values := range marks.Series {
				d.say(panel, i, course(marks.Ordered, values, d.value, func(at int) string { return "for " + marks.Categories[at] }))
			}
		case figure.Histogram:
			d.histogram(panel, marks)
		case figure.Boxes:
			d.boxes(panel, marks)
		case figure.Heatmap:
			d.say(panel, 0, course(false, slices.Concat(marks.Values...), d.value, func(at int) string {
				return "for " + marks.Rows[at/len(marks.Columns)] + " and " + marks.Columns[at%len(marks.Columns)]
			}))
		case figure.Intervals:
			d.intervals(panel, marks)
		case figure.Layers:
			for _, layer := range marks {
				d.say(panel, layer.Series, d.layer(layer))
			}
		}
		for i, counts := range panel.AtRisk {
			if last := len(counts) - 1; last >= 0 {
				d.say(panel, i, fmt.Sprintf("%d at risk at %s, and %d at %s", counts[0], f.X.Ticks[0].Text, counts[last], f.X.Ticks[last].Text))
			}
		}
	}
	if left := len(d.sentences) - mostSentences; left > 1 {
		d.sentences = append(d.sentences[:mostSentences], wording.Grouped(left)+" more are not described")
	}
	return fmt.Sprintf("%s: %s. %s.", f.Kind, title, cmp.Or(strings.Join(d.sentences, ". "), "There are no values to draw"))
}

// say adds a sentence on a series in a panel.
func (d *description) say(panel figure.Panel, series int, facts string) {
	subject := panel.Title
	if series < len(d.Series) {
		subject = named(subject, d.Series[series])
	}
	if facts != "" && subject != "" {
		d.sentences = append(d.sentences, subject+": "+facts)
	} else if facts != "" {
		d.sentences = append(d.sentences, capitalized(facts))
	}
}

func (d *description) value(v float64) string { return readingOf(d.Y).rounded(v) }
func (d *description) place(v float64) string { return readingOf(d.X).rounded(v) }

// course tells the highest and the lowest of some values and, if they are in order, which way they go. where names a value's place.
func course(ordered bool, values []float64, value func(float64) string, where func(at int) string) string {
	var present []int
	for at, v := range values {
		if figure.Finite(v) {
			present = append(present, at)
		}
	}
	if present == nil {
		return ""
	}
	point := func(at int) string { return value(values[at]) + " " + where(at) }
	byValue := func(a, b int) int { return cmp.Compare(values[a], values[b]) }
	first, last, low, high := present[0], present[len(present)-1], slices.MinFunc(present, byValue), slices.MaxFunc(present, byValue)
	switch {
	case first == last:
		return point(first)
	case values[low] == values[high]:
		return "level at " + value(values[low])
	case !ordered:
		return "highest " + point(high) + ", lowest " + point(low)
	}
	// Ends that differ by little of the range, as a bell's do, give no direction.
	verb, change := "runs", (values[last]/2-values[first]/2)/(values[high]/2-values[low]/2)
	if change > 0.05 {
		verb = "rises"
	} else if change < -0.05 {
		verb = "falls"
	}
	facts := verb + " from " + point(first) + " to " + point(last)
	if values[high] > max(values[first], values[last]) {
		facts += ", highest " + point(high)
	}
	if values[low] < min(values[first], values[last]) {
		facts += ", lowest " + point(low)
	}
	return facts
}

func (d *description) histogram(panel figure.Panel, marks figure.Histogram) {
	for i, amounts := range marks.Series {
		filled := func(amount float64) bool { return amount > 0 }
		first, last, tallest := slices.IndexFunc(amounts, filled), len(amounts)-1, 0
		if first < 0 {
			continue
		}
		for !filled(amounts[last]) {
			last--
		}
		var total, moment float64
		for bin, amount := range amounts {
			if total, moment = total+amount, moment+amount*float64(bin); amount > amounts[tallest] {
				tallest = bin
			}
		}
		facts := fmt.Sprintf("%s from %s to %s; the tallest, from %s to %s, has %s", wording.Plural(last-first+1, "bin"), d.place(marks.Edges[first]), d.place(marks.Edges[last+1]),
			d.place(marks.Edges[tallest]), d.place(marks.Edges[tallest+1]), rounded(amounts[tallest]))
		if lean := (moment/total - float64(first+last)/2) / float64(last-first+1); lean < -0.08 {
			facts += "; the longer tail is to the right"
		} else if lean > 0.08 {
			facts += "; the longer tail is to the left"
		}
		d.say(panel, i, facts)
	}
}

func (d *description) boxes(panel figure.Panel, marks figure.Boxes) {
	for i, boxes := range marks.Series {
		medians, covered := slices.Repeat([]float64{math.NaN()}, len(boxes)), nowhere()
		for at, b := range boxes {
			if b != nil {
				medians[at], covered = b.Median, covered.holding(b.Low, b.High).holding(b.Outliers...)
			}
		}
		if !covered.empty() {
			d.say(panel, i, "values from "+d.value(covered.low)+" to "+d.value(covered.high)+"; median "+course(false, medians, d.value, func(at int) string {
				return fmt.Sprintf("(quartiles %s and %s) for %s", d.value(boxes[at].Q1), d.value(boxes[at].Q3), marks.Categories[at])
			}))
		}
	}
}

func (d *description) intervals(panel figure.Panel, marks figure.Intervals) {
	for i, intervals := range marks.Series {
		points := slices.Repeat([]float64{math.NaN()}, len(intervals))
		var lows, highs []float64
		for at, interval := range intervals {
			if interval != nil {
				points[at], lows, highs = interval.Point, append(lows, interval.Low), append(highs, interval.High)
			}
		}
		facts := course(marks.Connected, points, d.value, func(at int) string {
			if one := intervals[at]; one.Low <= one.High {
				return fmt.Sprintf("(%s to %s) for %s", d.value(one.Low), d.value(one.High), marks.Terms[at])
			}
			return "for " + marks.Terms[at]
		})
		if sides := d.sides(lows, highs); facts != "" && sides != "" {
			facts += "; " + sides
		}
		d.say(panel, i, facts)
	}
}

// sides counts the intervals that lie wholly to each side of the first line across the values.
func (d *description) sides(lows, highs []float64) string {
	if d.Y.Rules == nil {
		return ""
	}
	at := d.Y.Rules[0].At
	var all, above, below int
	for i, low := range lows {
		switch {
		case math.IsNaN(low):
			continue
		case min(low, highs[i]) > at:
			above++
		case max(low, highs[i]) < at:
			below++
		}
		all++
	}
	return fmt.Sprintf("of %s, %d wholly above %s and %d below", wording.Plural(all, "interval"), above, d.value(at), below)
}
