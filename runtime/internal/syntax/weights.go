package syntax

import (
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
)

// WeightKind says what a weight stands for.
type WeightKind int

const (
	// FrequencyWeight counts identical rows.
	FrequencyWeight WeightKind = iota
	// AnalyticWeight is inversely proportional to a row's variance.
	AnalyticWeight
	// SamplingWeight is the inverse of the chance that a row was sampled.
	SamplingWeight
)

// String gives the kind as it is typed.
func (k WeightKind) String() string { return [...]string{"fweight", "aweight", "pweight"}[k] }

var weightKinds = map[string]WeightKind{
	"weight": FrequencyWeight, "w": FrequencyWeight, "fweight": FrequencyWeight, "fw": FrequencyWeight,
	"aweight": AnalyticWeight, "aw": AnalyticWeight, "pweight": SamplingWeight, "pw": SamplingWeight,
}

// Weight is the variable of [fweight=VAR], [aweight=VAR] or [pweight=VAR].
type Weight struct {
	Arg[Text]
	Kind WeightKind
}

// Weights declares that the command takes each kind of weight, and tells them apart.
func (g *Grammar) Weights() *Weight {
	return g.weight("in square brackets: fweight or weight counts identical rows, aweight is for precision, and pweight for sampling")
}

// AnyWeight is Weights for a command whose results do not depend on the weights' scale, so that all of Stata's kinds mean the same.
func (g *Grammar) AnyWeight() *Arg[Text] {
	return &g.weight("in square brackets: count each row this many times").Arg
}

func (g *Grammar) weight(help string) *Weight {
	weight := &Weight{}
	g.addClause(Slot{Name: "weight", Usage: "weight=VAR", Help: help, Offer: OfferVariables},
		func(p *Parser) bool { return p.Sees("[") }, func(p *Parser) {
			p.Next()
			typed := p.Name("weight")
			kind, known := weightKinds[strings.ToLower(typed.Text)]
			if !known {
				p.Fail(lang.Errorf(lang.SyntaxError, "there is no %s", typed.Text).At(typed.Span).Hintf("the kinds of weight are fweight, aweight and pweight"))
			} else if g.Surveyed {
				p.Fail(lang.Errorf(lang.SyntaxError, "under svy, the weights are those of the design").At(typed.Span).Hintf("leave this weight out; svyset declares one"))
			}
			weight.Kind = kind
			p.Expect("=")
			weight.read(p, Variable.Parse)
			p.Expect("]")
		})
	return weight
}
