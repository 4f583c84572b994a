package charts

import (
	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// typedLegend is what legend() asks.
type typedLegend struct {
	off   bool
	title *string
	// texts counts those that were given without a number.
	texts   int64
	entries []typedEntry
}

type typedEntry struct {
	// number counts the series from 1.
	number int64
	span   lang.Span
	text   *string
	// ordered is true of an entry of order(), which leaves the others out.
	ordered bool
}

var legendForm = syntax.Form[typedLegend]{Usage: "TEXTS|off", Parse: func(p *syntax.Parser) (legend typedLegend) {
	for first := true; first || p.Remaining() != ""; first = false {
		legend.read(p)
		p.Accept(",")
	}
	return legend
}}

func (l *typedLegend) read(p *syntax.Parser) {
	switch next := p.Next(); {
	case next.Kind == lang.String:
		l.texts++
		l.entries = append(l.entries, typedEntry{number: l.texts, span: next.Span, text: &next.Text})
	case next.Is("off") || next.Is("on"):
		l.off = next.Is("off")
	case next.Is("title") || next.Is("subtitle"):
		p.Bracketed(func(p *syntax.Parser) { l.title = new(p.Phrase().Text) })
	case next.Is("label") || next.Is("lab") || next.Is("order"):
		p.Bracketed(func(p *syntax.Parser) {
			for first := true; first || p.Remaining() != ""; first = false {
				start := p.Offset()
				entry := typedEntry{number: syntax.Whole(1, mostLayers*mostSeries).Parse(p), span: p.From(start), ordered: next.Is("order")}
				if p.Peek().Kind == lang.String {
					entry.text = new(p.Next().Text)
				} else if !entry.ordered {
					p.Expected("a text in quotes")
				}
				l.entries = append(l.entries, entry)
			}
		})
	default:
		p.Fail(lang.Errorf(lang.SyntaxError, "legend() takes texts in quotes, off, label(), order() and title()").At(next.Span).
			Hintf(`write legend("Men" "Women"), or legend(order(2 "Women" 1 "Men") title("Sex")); the legend always stands above the plot`))
	}
}

func (l *typedLegend) apply(chart *result.Chart, f *figure.Figure) error {
	var order []int
	for _, entry := range l.entries {
		series := int(entry.number) - 1
		if len(f.Series) == 0 {
			break // There is nothing to draw, and the picture says so.
		} else if series >= len(f.Series) {
			return lang.Errorf(lang.ExecutionError, "the legend has only %s", wording.Plural(len(f.Series), "entry")).At(entry.span)
		}
		if entry.text != nil {
			f.Series[series] = *entry.text
		}
		if entry.ordered {
			order = append(order, series)
		}
	}
	if f.Name(f.Series...); order != nil {
		f.Legend = order
	}
	if l.off {
		f.Legend = nil
	}
	if l.title != nil {
		chart.LegendTitle = *l.title
	}
	return nil
}
