package charts

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// axisOptions are xline(), xscale(), xrange() and xlabel(), or those of y.
type axisOptions struct {
	rules       *[]typedRules
	scale       *syntax.Arg[typedScale]
	ends, ticks *syntax.Arg[[]typedPlace]
}

func declareAxis(g *syntax.Grammar, letter, which string) axisOptions {
	return axisOptions{
		rules: syntax.RepeatedOption(g, letter+"line", rulesForm, "draw lines across the plot at these places on the "+which+" axis; color() and lpattern() may follow a comma"),
		scale: syntax.Option(g, letter+"scale", scaleForm, "make the "+which+" axis logarithmic"),
		ends:  syntax.Option(g, letter+"range", endsForm, "show only this part of the "+which+" axis; a dot leaves an end to the data"),
		ticks: syntax.Option(g, letter+"label|"+letter+"lab", ticksForm, "the ticks of the "+which+` axis, as in 0(10)50 or 0 "no" 1 "yes"`),
	}
}

type typedRules struct {
	places []typedPlace
	style  figure.Style
}

var rulesForm = syntax.Form[typedRules]{Usage: "PLACES", Parse: func(p *syntax.Parser) typedRules {
	var g syntax.Grammar
	places, style := parsePlaces(p), declareStyle(&g)
	p.Read(&g)
	refuseTexts(p, places)
	return typedRules{places, style.over(figure.Style{})}
}}

func refuseTexts(p *syntax.Parser, places []typedPlace) {
	if at := slices.IndexFunc(places, func(place typedPlace) bool { return place.text != nil }); at >= 0 {
		p.Failf(places[at].span, "only a tick takes a text, in xlabel() or ylabel()")
	}
}

var ticksForm = syntax.Form[[]typedPlace]{Usage: "PLACES", Parse: func(p *syntax.Parser) (places []typedPlace) {
	if !p.Sees(",") {
		places = parsePlaces(p)
	}
	if p.Sees(",") {
		p.Fail(lang.Errorf(lang.SyntaxError, "ticks take no options").At(p.Rest().Span).Hintf("leave these out: the labels are always level, and thinned to fit"))
	}
	return places
}}

var endsForm = syntax.Form[[]typedPlace]{Usage: "FROM TO", Parse: func(p *syntax.Parser) []typedPlace {
	start := p.Offset()
	places := parsePlaces(p)
	if refuseTexts(p, places); len(places) != 2 {
		p.Failf(p.From(start), "expected the two ends of a range")
	}
	return places
}}

type typedScale struct {
	log  bool
	ends []typedPlace
}

// The scale takes a range too, as Stata's does.
var scaleForm = syntax.Form[typedScale]{Usage: "log", Offer: syntax.OfferChoices, Choices: []string{"log"}, Parse: func(p *syntax.Parser) (scale typedScale) {
	for first := true; first || p.Remaining() != ""; first = false {
		if p.Accept("range") || p.Accept("r") {
			p.Bracketed(func(p *syntax.Parser) { scale.ends = endsForm.Parse(p) })
		} else {
			scale.log = syntax.Choice("log", "nolog").Parse(p) == "log"
		}
	}
	return scale
}}

// where gives the place of one of the options that were given.
func (o axisOptions) where() (span lang.Span, given bool) {
	for _, rules := range *o.rules {
		span = rules.places[0].span
	}
	span = cmp.Or(span, o.scale.Span, o.ends.Span, o.ticks.Span)
	return span, span != lang.Span{}
}

// set makes an axis, whose scale is known, as the options ask.
func (o axisOptions) set(ctx context.Context, c *command.Call, along *figure.Axis) error {
	if along.Log = along.Log || o.scale.Value.log; along.Log && along.Scale.Temporal() {
		return lang.Errorf(lang.TypeMismatch, "an axis of dates cannot be logarithmic").At(o.scale.Span)
	}
	if ends := o.ends.Or(o.scale.Value.ends); ends != nil {
		reach, err := extentOn(ctx, c, *along, ends)
		if err != nil {
			return err
		}
		if !math.IsNaN(reach.low) {
			along.From = &reach.low
		}
		if !math.IsNaN(reach.high) {
			along.To = &reach.high
		}
	}
	for _, rules := range *o.rules {
		if err := eachPlace(ctx, c, *along, rules.places, func(at float64, _ typedPlace) {
			along.Rules = append(along.Rules, figure.Rule{At: at, Style: rules.style})
		}); err != nil {
			return err
		}
	}
	if !o.ticks.Given {
		return nil
	}
	along.Ticks = nil
	err := eachPlace(ctx, c, *along, o.ticks.Value, func(at float64, typed typedPlace) {
		along.Ticks = append(along.Ticks, figure.Tick{At: at, Text: *cmp.Or(typed.text, new(readingOf(*along).brief(at)))})
	})
	along.Ticks = figure.InOrder(along.Ticks)
	return err
}

func eachPlace(ctx context.Context, c *command.Call, along figure.Axis, places []typedPlace, each func(float64, typedPlace)) error {
	for _, typed := range places {
		at, err := typed.on(ctx, c, along)
		if err != nil {
			return err
		} else if math.IsNaN(at) {
			return lang.Errorf(lang.SyntaxError, "a dot stands only for an end of a range").At(typed.span)
		}
		each(at, typed)
	}
	return nil
}

// extentOn gives the two ends of a range, with NaN for one that is left open.
func extentOn(ctx context.Context, c *command.Call, along figure.Axis, ends []typedPlace) (e extent, err error) {
	if e.low, err = ends[0].on(ctx, c, along); err != nil {
		return e, err
	}
	if e.high, err = ends[1].on(ctx, c, along); err == nil && e.low >= e.high {
		err = lang.Errorf(lang.ExecutionError, "a range must end above its start").At(ends[0].span.To(ends[1].span))
	}
	return e, err
}
