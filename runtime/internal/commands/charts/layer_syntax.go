package charts

import (
	"maps"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// mostLayers is room for each colour to have a range, points and a line.
const mostLayers = 3 * mostSeries

// layerKind is what a word such as scatter stands for in twoway.
type layerKind struct {
	mark figure.Mark
	// usage shows its arguments, and variables is how many it takes, or 0 for "YVARS X".
	usage     string
	variables int
	// takes lists its options, beside label() and color().
	takes string
	// name leads its name in the legend.
	name   string
	tracer func(layerOptions, syntax.Node) tracer
}

func joined(o layerOptions, _ syntax.Node) tracer { return joining{noGaps: *o.noGaps}.trace }

func fitted(degree int) func(layerOptions, syntax.Node) tracer {
	return func(o layerOptions, _ syntax.Node) tracer { return fitting{degree: degree, ends: o.ends.Value}.trace }
}

var layerKinds = map[string]layerKind{
	"scatter":   {figure.Points, "YVARS X", 0, "hollow", "", func(layerOptions, syntax.Node) tracer { return traceScatter }},
	"line":      {figure.Line, "YVARS X", 0, "lpattern nogaps", "", joined},
	"connected": {figure.Connected, "YVARS X", 0, "lpattern nogaps hollow", "", joined},
	"lfit":      {figure.Fit, "Y X", 2, "lpattern range", "Linear fit", fitted(1)},
	"qfit":      {figure.Fit, "Y X", 2, "lpattern range", "Quadratic fit", fitted(2)},
	"rcap":      {figure.Caps, "LOW HIGH X", 3, "horizontal", "", func(layerOptions, syntax.Node) tracer { return traceCaps }},
	"rarea":     {figure.Band, "LOW HIGH X", 3, "nogaps", "", joined},
	"kdensity":  {figure.Line, "X", 1, "lpattern bwidth", "", func(o layerOptions, _ syntax.Node) tracer { return smoothing{width: o.width.Value}.trace }},
	"function":  {figure.Line, "y = EXPR", -1, "lpattern range", "", func(o layerOptions, node syntax.Node) tracer { return function{node, o.ends.Value}.trace }},
}

var layerWords = slices.Sorted(maps.Keys(layerKinds))

// layerOptions are those of one layer.
type layerOptions struct {
	style                      styleOptions
	label                      *syntax.Arg[syntax.Text]
	ends                       *syntax.Arg[[]typedPlace]
	width                      *syntax.Arg[float64]
	hollow, noGaps, horizontal *bool
}

func declareLayerOptions(g *syntax.Grammar) layerOptions {
	o := layerOptions{
		label: syntax.Option(g, "label", syntax.Phrase, "the layer's text in the legend"), style: declareStyle(g),
		hollow: g.Flag("hollow", "draw a layer's markers as outlines"), noGaps: declareNoGaps(g),
		ends:  syntax.Option(g, "range|ra", endsForm, "where a function or a fit starts and ends"),
		width: declareBandwidth(g), horizontal: g.Flag("horizontal|hor", "draw rcap's ranges along the horizontal axis"),
	}
	g.Flag("sort", "do nothing, since a line is always in order")
	return o
}

// given names those that were typed, of the options that not every layer takes.
func (o layerOptions) given() (names []string) {
	for name, given := range map[string]bool{
		"lpattern": o.style.pattern.Given, "hollow": *o.hollow, "nogaps": *o.noGaps, "range": o.ends.Given, "bwidth": o.width.Given, "horizontal": *o.horizontal,
	} {
		if given {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (o layerOptions) any() bool { return o.given() != nil || o.label.Given || o.style.colour.Given }

// typedLayer is one layer of twoway, as typed.
type typedLayer struct {
	word      string
	span      lang.Span
	bracketed bool
	variables syntax.VarList
	// formula is that of a function. It and the rows' condition are named by their text.
	formula                    syntax.Node
	formulaText, conditionText string
	rows                       *syntax.Rows
	weight                     *syntax.Weight
	options                    layerOptions
}

var layersForm = syntax.Form[[]*typedLayer]{Usage: "(LAYER) …", Offer: syntax.OfferVariables, Choices: layerWords, Parse: func(p *syntax.Parser) (layers []*typedLayer) {
	for more := true; more && p.Err() == nil; more = p.Accept("||") && !p.AtBoundary() || p.Sees("(") {
		layer := &typedLayer{bracketed: p.Sees("(")}
		if layers = append(layers, layer); layer.bracketed {
			p.Bracketed(layer.read)
		} else {
			p.Part(layer.read)
		}
	}
	return layers
}}

func (l *typedLayer) read(p *syntax.Parser) {
	word := p.Name("a layer, such as (scatter Y X)")
	l.word = strings.ToLower(word.Text)
	kind, known := layerKinds[l.word]
	if !known {
		p.Fail(lang.Errorf(lang.SyntaxError, "there is no layer %s", word.Text).At(word.Span).Hintf("the layers are %s", enumerated(layerWords, "and")))
	}
	var g syntax.Grammar
	if kind.variables < 0 {
		if ahead := p.Ahead(); ahead.Next().IsName() && ahead.Sees("=") {
			p.Next()
			p.Next()
		}
		start := p.Offset()
		l.formula, l.rows, l.weight = p.Expression(), &syntax.Rows{}, &syntax.Weight{}
		l.formulaText = p.Source(p.From(start))
	} else {
		l.variables, l.rows, l.weight = p.VarList(), g.Rows(), g.Weights()
	}
	l.options = declareLayerOptions(&g)
	p.Read(&g)
	l.span = p.From(word.Span.Start)
	if p.Err() != nil {
		return
	}
	if l.rows.If != nil {
		l.conditionText = p.Source(l.rows.If.Where())
	}
	if in := l.rows.In; in != nil {
		l.conditionText = named(l.conditionText, "rows "+p.Source(in.Span))
	}
	if kind.variables > 0 && (len(l.variables) != kind.variables || slices.ContainsFunc(l.variables, syntax.VarItem.IsRange)) {
		p.Fail(lang.Errorf(lang.SyntaxError, "%s takes %s", l.word, wording.Plural(kind.variables, "variable")).At(l.variables.Where()).Hintf("write (%s %s)", l.word, kind.usage))
	}
}

// checkLayers gives a last layer that has no brackets the layer's options that follow it, and checks that each layer takes its own.
func checkLayers(layers []*typedLayer, after layerOptions) error {
	if last := layers[len(layers)-1]; after.any() && (last.options.any() || last.bracketed && len(layers) > 1) {
		return lang.Errorf(lang.SyntaxError, "the options of a layer go within its brackets").At(last.span).Hintf("write twoway (line Y X, color(navy)) (…), title(TEXT)")
	} else if after.any() {
		last.options = after
	}
	for _, layer := range layers {
		takes := strings.Fields("label color " + layerKinds[layer.word].takes)
		for _, name := range layer.options.given() {
			if !slices.Contains(takes, name) {
				return lang.Errorf(lang.SyntaxError, "%s does not take %s", layer.word, name).At(layer.span).Hintf("it takes %s", enumerated(takes, "and"))
			}
		}
	}
	return nil
}

// refuseLayers explains Stata's way to add a layer to a chart that is not twoway.
func refuseLayers(g *syntax.Grammar) {
	g.Refuse("||", "only twoway takes several layers", "put twoway before this command")
}
