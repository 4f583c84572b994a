package models

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// typedPrior is "TERM, DISTRIBUTION(A, B)".
type typedPrior struct {
	term         syntax.Text
	distribution string
	a, b         float64
}

const varianceName = "sigma2"

var priorForm = syntax.Form[typedPrior]{Usage: "TERM, normal(MEAN, SD)|uniform(A, B)|igamma(A, B)", Offer: syntax.OfferVariables, Parse: func(p *syntax.Parser) (prior typedPrior) {
	start := p.Offset()
	if strings.HasPrefix(p.Remaining(), "{") {
		p.Fail(lang.Errorf(lang.SyntaxError, "a prior's term takes no braces here").At(p.Skip(1)).Hintf("write prior(x, normal(0, 10)), where 10 is the SD, and not the variance as in Stata"))
	}
	if next := p.Peek(); next.Kind == lang.String {
		prior.term = p.Word("a term")
	} else {
		for p.Next(); !p.Sees(",") && p.Peek().Kind != lang.End; {
			p.Next()
		}
		prior.term = syntax.Text{Text: withoutBackticks(p.Source(p.From(start))), Span: p.From(start)}
	}
	p.Expect(",")
	start = p.Offset()
	for _, kind := range []string{"normal", "uniform", "igamma"} {
		if prior.distribution == "" && p.Accept(kind) {
			prior.distribution = kind
		}
	}
	if prior.distribution == "" {
		p.Expected("normal, uniform or igamma")
	}
	p.Expect("(")
	prior.a = p.Float()
	p.Expect(",")
	prior.b = p.Float()
	p.Expect(")")
	switch {
	case prior.distribution == "normal" && prior.b <= 0:
		p.Failf(p.From(start), "a normal prior's SD must be above 0")
	case prior.distribution == "uniform" && prior.b <= prior.a:
		p.Failf(p.From(start), "a uniform prior goes from a lower number to a higher")
	case prior.distribution == "igamma" && min(prior.a, prior.b) <= 0:
		p.Failf(p.From(start), "an inverse gamma prior's shape and scale must be above 0")
	}
	return prior
}}

func (p typedPrior) String() string { return fmt.Sprintf("%s(%g, %g)", p.distribution, p.a, p.b) }

// assignPriors gives every coefficient its prior. It lists those that were typed by the terms' positions, with the variance's last.
func (e *estimation) assignPriors(sampled *stats.Sampled, typed []typedPrior) map[int]typedPrior {
	terms := sampled.Terms
	if !sampled.NoConstant {
		terms = append([]stats.Term{{Name: stats.Intercept}}, terms...)
	}
	sampled.Priors = slices.Repeat([]stats.Prior{stats.UsualPrior}, len(terms))
	unfitted := &model{Fit: &stats.Fit{Terms: terms, Omitted: make([]bool, len(terms)), Equations: []stats.Equation{{To: len(terms)}}}, sample: e.sample, spec: e.spec}
	x, given := unfitted.index(), map[int]typedPrior{}
	for _, prior := range typed {
		named := x.all(prior.term.Text)
		if named == nil && strings.EqualFold(prior.term.Text, stats.Intercept) {
			named = x.all(stats.Intercept)
		} else if (named == nil || prior.distribution == "igamma") && prior.term.Text == varianceName && !sampled.Logit {
			named = []int{len(terms)}
		} else if named == nil {
			e.fail(x.unknown(prior.term))
		}
		for _, j := range named {
			switch _, twice := given[j]; {
			case twice:
				e.fail(lang.Errorf(lang.SyntaxError, "%s is given two priors", prior.term.Text).At(prior.term.Span))
			case (j == len(terms)) != (prior.distribution == "igamma"):
				e.fail(lang.Errorf(lang.SyntaxError, "a coefficient's prior is normal or uniform, and that of sigma2 is igamma").At(prior.term.Span))
			case prior.distribution == "igamma":
				sampled.Variance = stats.InverseGamma{Shape: prior.a, Scale: prior.b}
			case prior.distribution == "normal":
				sampled.Priors[j] = stats.Prior{Mean: prior.a, SD: prior.b}
			default:
				sampled.Priors[j] = stats.Prior{Low: prior.a, High: prior.b}
			}
			given[j] = prior
		}
	}
	return given
}

// describePriors also warns of a default that is far from flat in the data's units. A normal prior with mean 0 and variance v
// moves a posterior mean by mean·sd/v of its standard deviations, and is all that holds one whose sd is near its own.
func (m *model) describePriors(sampled stats.Sampled, given map[int]typedPrior) {
	var stated, strong []string
	usual, defaulted := stats.UsualPrior.SD, false
	for _, j := range m.estimated() {
		prior, isGiven := given[j]
		switch e := m.Coefficient(j); {
		case isGiven:
			stated = append(stated, m.Terms[j].Name+" "+prior.String())
		case j == len(sampled.Priors):
			stated = append(stated, varianceName+" "+typedPrior{distribution: "igamma", a: sampled.Variance.Shape, b: sampled.Variance.Scale}.String())
			if sampled.Variance.Scale > 0.05*e.Value*float64(m.Rows)/2 {
				strong = append(strong, m.Terms[j].Name)
			}
		default:
			if defaulted = true; math.Abs(e.Value)*e.StdErr/(usual*usual) > 0.2 || e.StdErr > 0.4*usual {
				strong = append(strong, m.Terms[j].Name)
			}
		}
	}
	if defaulted {
		stated = append(stated, fmt.Sprintf("all else normal(0, %g)", usual))
	}
	if defaulted && len(stated) == 1 {
		stated[0] = strings.TrimPrefix(stated[0], "all else ")
	}
	m.notes = append(m.notes, "Priors: "+strings.Join(stated, "; ")+". A normal has its mean and SD.")
	if strong != nil {
		m.warnings = append(m.warnings, "The default prior is not flat for "+wording.Listed(strong)+", and so shapes the estimates. Give prior() one that suits the units, or rescale the variables.")
	}
}
