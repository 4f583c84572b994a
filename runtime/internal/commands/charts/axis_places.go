package charts

import (
	"context"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// mostPlaces bounds the ticks or the lines of an axis.
const mostPlaces = 200

// typedPlace is a place on an axis as it was typed: a number, a date or a time, an expression, or a dot for none.
type typedPlace struct {
	span lang.Span
	// number is the seconds since 1970 on a clock if dated.
	number float64
	dated  bool
	node   syntax.Node
	// text is what a tick there is to say.
	text *string
}

var datePattern = regexp.MustCompile(`^"?(\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?)"?`)

// parsePlaces reads a list, which ends where a comma is followed by a word.
func parsePlaces(p *syntax.Parser) (places []typedPlace) {
	for {
		places = append(places, parsePlace(p)...)
		if len(places) > mostPlaces {
			p.Fail(lang.Errorf(lang.LimitExceeded, "an axis takes at most %d places", mostPlaces).At(places[mostPlaces].span))
		}
		if next := p.Peek(); next.Kind == lang.String && !datePattern.MatchString(p.Remaining()) {
			places[len(places)-1].text = new(p.Next().Text)
		}
		if ahead := p.Ahead(); p.Remaining() == "" || ahead.Accept(",") && ahead.Peek().Kind == lang.Word {
			return places
		}
		p.Accept(",")
	}
}

func parsePlace(p *syntax.Parser) (places []typedPlace) {
	start, rest := p.Offset(), p.Remaining()
	if date := datePattern.FindStringSubmatch(rest); date != nil {
		span := p.Skip(len(date[0]))
		clock, err := time.Parse(time.DateTime[:len(date[1])], strings.Replace(date[1], "T", " ", 1))
		if err != nil {
			p.Failf(span, "there is no %s in the calendar", date[1])
		}
		return []typedPlace{{span: span, number: float64(clock.Unix()), dated: true}}
	}
	switch next := p.Peek(); {
	case next.Kind == lang.Number || next.Is("-"):
		for value := range p.Steps().All {
			number, _ := value.Float64()
			if places = append(places, typedPlace{span: p.From(start), number: number}); len(places) > mostPlaces {
				break
			}
		}
		return places
	case strings.HasPrefix(rest, "."):
		return []typedPlace{{span: p.Skip(1), number: math.NaN()}}
	case !next.IsName() && !next.Is("("):
		p.Expected("a number, a date such as 2024-03-01, or an expression")
		return make([]typedPlace, 1)
	}
	node := p.Expression()
	return []typedPlace{{span: p.From(start), node: node}}
}

// on gives the place on an axis, or NaN for a dot.
func (t typedPlace) on(ctx context.Context, c *command.Call, along figure.Axis) (at float64, err error) {
	at, dated := t.number, t.dated
	if t.node != nil {
		if at, dated, err = t.evaluate(ctx, c); err != nil {
			return 0, err
		}
	} else if dated {
		at = float64(along.Zone.InstantAt(int64(at)))
	}
	switch {
	case math.IsNaN(at):
	case along.Scale.Temporal() && !dated:
		err = lang.Errorf(lang.TypeMismatch, "this axis has dates, and this is a number").At(t.span).Hintf("write a date, as in 2024-03-01")
	case dated && !along.Scale.Temporal():
		err = lang.Errorf(lang.TypeMismatch, "this axis has numbers, and this is a date").At(t.span)
	case !along.Holds(at):
		err = lang.Errorf(lang.ExecutionError, "%s has no place on a logarithmic axis", brief(at)).At(t.span).Hintf("choose a number above 0")
	}
	return at, err
}

func (t typedPlace) evaluate(ctx context.Context, c *command.Call) (at float64, dated bool, err error) {
	value, err := c.Check.Standalone(ctx, t.node, c.Check.ActiveColumns())
	if err != nil {
		return 0, false, err
	}
	if value.ReadsRows() {
		return 0, false, lang.Errorf(lang.TypeMismatch, "a place on an axis is a single value, but this has one for each row").At(t.span).Hintf("take a statistic such as mean(x)")
	}
	one, computed := plan.SingleRow().Compute(plan.Named{Name: "this", Expr: value})
	if err := computed.Require("an axis", t.span, onAxis...); err != nil {
		return 0, false, err
	}
	fetched, err := c.Query.Fetch(ctx, one.Project(plan.Named{Expr: placeOf(computed[0]).Only(usable(computed[0]))}))
	if err != nil {
		return 0, false, err
	} else if fetched[0][0] == nil {
		return 0, false, lang.Errorf(lang.ExecutionError, "this is missing, so it has no place on an axis").At(t.span)
	}
	at = number(fetched[0][0])
	return at, scaleOf(computed[0]).Temporal(), nil
}
