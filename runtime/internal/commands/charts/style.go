package charts

import (
	"image/color"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// styleOptions choose the look of a layer or of a line across the plot.
type styleOptions struct {
	colour  *syntax.Arg[*color.NRGBA]
	pattern *syntax.Arg[string]
}

var dashes = map[string][]float64{"solid": {1}, "dash": {4, 3}, "dot": {1, 2}, "dash_dot": {5, 2, 1, 2}, "shortdash": {2.5, 2}, "longdash": {8, 3}}

func declareStyle(g *syntax.Grammar) styleOptions {
	return styleOptions{
		colour:  syntax.Option(g, "color|colour|col|lcolor|lc|mcolor|mc|fcolor|fc", colourForm, "a colour's name, #rrggbb, or gs0 to gs16 for a grey; %30 after it gives the opacity"),
		pattern: syntax.Option(g, "lpattern|lp", syntax.Choice(slices.Sorted(maps.Keys(dashes))...), "the pattern of a line"),
	}
}

// over gives a style with what these options say in the place of its own.
func (o styleOptions) over(style figure.Style) figure.Style {
	if style.Colour = o.colour.Or(style.Colour); o.pattern.Given {
		style.Dashes = dashes[o.pattern.Value]
	}
	return style
}

var colourPattern = regexp.MustCompile(`^(?:#([0-9a-f]{6})|gs([0-9]|1[0-6])|([a-z]+))(?:%([0-9]{1,2}|100))?$`)

var colourForm = syntax.Form[*color.NRGBA]{Usage: "COLOR", Parse: func(p *syntax.Parser) *color.NRGBA {
	typed := p.Phrase()
	parts := colourPattern.FindStringSubmatch(strings.ToLower(typed.Text))
	if parts == nil || parts[3] != "" && colornames.Map[parts[3]].A == 0 {
		p.Fail(lang.Errorf(lang.SyntaxError, "there is no colour %s", typed.Text).At(typed.Span).
			Hintf(`write a name from CSS such as navy, or "#1f77b4", or gs8 for a grey`).Suggest(strings.ToLower(typed.Text), colornames.Names))
		return nil
	}
	colour := color.NRGBA(colornames.Map[parts[3]])
	if hex, err := strconv.ParseUint(parts[1], 16, 24); err == nil {
		colour = color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
	} else if step, err := strconv.Atoi(parts[2]); err == nil {
		grey := uint8(min(16*step, 0xff))
		colour = color.NRGBA{R: grey, G: grey, B: grey, A: 0xff}
	}
	if percent, err := strconv.Atoi(parts[4]); err == nil {
		colour.A = uint8(percent * 0xff / 100)
	}
	return &colour
}}
