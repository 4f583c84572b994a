package summaries

import (
	"cmp"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// describedLine is a line of a table1.
type describedLine struct {
	name, statistic string
	// brief, if set, is shown in place of the statistic.
	brief string
	cells []describedCell
	// continues is true on all of a variable's lines but the first, and only the first has its comparison.
	continues  bool
	comparison *comparison
}

// describedCell is what a reader sees, and the numbers behind it that into() keeps.
type describedCell struct {
	shown, count, percent, mean, sd, median, lower, upper result.Value
}

func (d *description) lines() []describedLine {
	lines := []describedLine{d.line("N", "", func(i int) describedCell { return d.observationsCell(d.columns[i].size.observations) })}
	if d.kind == syntax.SamplingWeight {
		lines = append(lines, d.line("Weighted N", "", func(i int) describedCell { return d.weightCell(d.columns[i].size.weight) }))
	}
	for _, v := range d.variables {
		for i, line := range d.linesOf(v) {
			if line.continues = i > 0; !line.continues {
				line.comparison = &v.comparison
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func (d *description) line(name, statistic string, cell func(column int) describedCell) describedLine {
	line := describedLine{name: name, statistic: statistic}
	for i := range d.headings() {
		line.cells = append(line.cells, cell(i))
	}
	return line
}

func (d *description) linesOf(v *described) (lines []describedLine) {
	add := func(statistic string, cell func(columnSummary) describedCell) {
		lines = append(lines, d.line(d.nameOf(v.Column), statistic, func(i int) describedCell {
			own := cell(v.in[i])
			own.shown = v.rounded(own.shown)
			return own
		}))
	}
	overall, categories := v.in[d.overall()], v.categories
	sd, _ := result.Float(overall.sd)
	switch v.form {
	case byMean:
		add("mean (SD)", func(s columnSummary) describedCell {
			return describedCell{shown: result.MeanSD{Mean: s.mean, SD: s.sd, OverallSD: sd}, mean: s.mean, sd: s.sd}
		})
	case byMedian:
		// The outliers for which a median was chosen would have the SD hide the quartiles' digits.
		spread := orNaN(overall.upper) - orNaN(overall.lower)
		if !(spread > 0) || math.IsInf(spread, 1) {
			spread = sd
		}
		whole := !slices.ContainsFunc(v.in, func(s columnSummary) bool {
			return hasFraction(s.lower) || hasFraction(s.median) || hasFraction(s.upper)
		})
		add("median [Q1, Q3]", func(s columnSummary) describedCell {
			shown := datum.Quartiles{Lower: s.lower, Median: s.median, Upper: s.upper, Spread: spread, Whole: whole}
			return describedCell{shown: shown, median: s.median, lower: s.lower, upper: s.upper}
		})
	case byTruth:
		categories = categories[:1]
	case byCategories:
	}
	for k, category := range categories {
		add(datum.Label(d.labelled(v.Column, category))+", n (%)", func(s columnSummary) describedCell { return d.shareCell(s.categories[k], s.present) })
	}
	// A boolean's label says what is counted.
	if v.form == byTruth && d.labels && v.Label != "" && v.Values == nil {
		lines[0].brief = "n (%)"
	}
	if overall.missing.observations > 0 {
		add("missing, n", func(s columnSummary) describedCell { return d.countCell(s.missing) })
	}
	return lines
}

func hasFraction(value result.Value) bool {
	number, _ := result.Float(value)
	return number != math.Trunc(number)
}

// countCell gives the n of some rows.
func (d *description) countCell(rows amount) describedCell {
	if d.kind == syntax.SamplingWeight && !d.obs {
		return d.weightCell(rows.weight)
	}
	return d.observationsCell(rows.observations)
}

func (d *description) observationsCell(observations float64) describedCell {
	// Only an fweight can give fractions.
	if hasFraction(observations) {
		return d.weightCell(observations)
	}
	return describedCell{shown: result.Tally(observations), count: int64(observations)}
}

func (d *description) weightCell(sum float64) describedCell {
	mean := 1.0
	if size := d.columns[d.overall()].size; d.kind == syntax.SamplingWeight && size.observations > 0 {
		mean = size.weight / size.observations
	}
	return describedCell{shown: datum.Weighted{Sum: sum, Mean: mean}, count: sum}
}

func (d *description) shareCell(part, whole amount) describedCell {
	cell := d.countCell(part)
	if d.kind == syntax.AnalyticWeight && !d.obs && whole.weight > 0 {
		cell = d.weightCell(part.weight / whole.weight * whole.observations)
	}
	cell.percent = datum.PercentOf(part.weight, whole.weight)
	switch shown := cell.shown.(type) {
	case result.Tally:
		cell.shown = result.Share{Count: int64(shown), Percent: cell.percent}
	case datum.Weighted:
		shown.Percent = cell.percent
		cell.shown = shown
	}
	return cell
}

func (d *description) nameOf(v expr.Column) string {
	if !d.labels {
		return v.Name
	}
	return cmp.Or(v.Label, v.Name)
}

func (d *description) labelled(variable expr.Column, value result.Value) result.Value {
	if !d.labels {
		return value
	}
	return tabular.Labelled(variable, value)
}
