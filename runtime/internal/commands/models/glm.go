package models

import (
	"context"
	"fmt"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

var glmCommand = command.Command{
	Name: "glm", By: true, Survey: true, Tables: true,
	Summary: "Fit a generalized linear model",
	Manual: "Fits by maximum likelihood. Each family's own link is the default: identity, logit, log, power -1 and power -2. " +
		"A binomial outcome may be a share from 0 to 1, which needs robust. " +
		"Standard errors come from the observed information, as in Stata; R's come from the expected, which differs under other links." + asForRegress,
	Examples: []string{"glm income age urban, family(gamma) link(log) eform", "generate share = hours / 100\nglm share age, family(binomial) robust"},
	Declare: func(g *syntax.Grammar) command.Run {
		l := likelihoodModel{title: "Generalized linear model", outcome: "the outcome", ratios: ratios{"eform", "Ratio"}, ofRates: true}
		typed, asRatios := l.declareSyntax(g)
		family := syntax.Option(g, "family|f|fam", familyForm, "the distribution; gaussian by default")
		link := syntax.Option(g, "link|l", linkForm, "the function of the mean that is linear in the terms")
		var chosen glmLink
		g.Check(func() error {
			chosen = link.Or(family.Or(glmFamilies[0]).canonical)
			switch {
			case typed.exposure.Given && chosen.link != stats.Log:
				return lang.Errorf(lang.SyntaxError, "exposure() needs link(log), but the link is %s", chosen.name).At(typed.exposure.Span)
			case *asRatios && chosen.ratio == "":
				return lang.Errorf(lang.SyntaxError, "under link(%s), a coefficient's exponential is no ratio", chosen.name).Hintf("leave eform out")
			}
			return nil
		})
		return func(ctx context.Context, c *command.Call) error {
			distribution := family.Or(glmFamilies[0])
			l.family, l.ratios.heading = stats.Generalized{Distribution: distribution.distribution, Link: chosen.link, Power: chosen.power}, chosen.ratio
			l.describe = func(m *model) { describeDeviation(m, distribution.spellings[0], chosen.name) }
			return l.run(ctx, c, typed, *asRatios)
		}
	},
}

type glmLink struct {
	name  string
	link  stats.Link
	power float64
	// ratio says what a coefficient's exponential is, if anything.
	ratio string
}

var (
	identityLink = glmLink{name: "identity"}
	logLink      = glmLink{name: "log", link: stats.Log, ratio: "Ratio"}
	logitLink    = glmLink{name: "logit", link: stats.Logistic, ratio: oddsRatios.heading}
	namedLinks   = []glmLink{identityLink, logLink, logitLink, {name: "probit", link: stats.Normal}, {name: "cloglog", link: stats.LogLog, ratio: hazardRatio}}
)

func powerLink(power float64) glmLink {
	switch power {
	case 0:
		return logLink
	case 1:
		return identityLink
	}
	return glmLink{name: fmt.Sprint("power ", power), power: power}
}

var linkNames = syntax.Choice("identity", "log", "logit", "probit", "cloglog", "power")

var linkForm = syntax.Form[glmLink]{Usage: linkNames.Usage + " P", Offer: syntax.OfferChoices, Choices: linkNames.Choices, Parse: func(p *syntax.Parser) glmLink {
	name := linkNames.Parse(p)
	if at := slices.IndexFunc(namedLinks, func(link glmLink) bool { return link.name == name }); at >= 0 {
		return namedLinks[at]
	}
	return powerLink(p.Float())
}}

type glmFamily struct {
	// spellings has the name, and then Stata's short forms of it.
	spellings    []string
	distribution stats.Distribution
	canonical    glmLink
}

var glmFamilies = []glmFamily{
	{[]string{"gaussian", "gau", "gauss", "normal"}, stats.Gaussian, identityLink},
	{[]string{"binomial", "b", "bin", "binom"}, stats.Binomial, logitLink},
	{[]string{"poisson", "p", "poi", "pois"}, stats.PoissonCount, logLink},
	{[]string{"gamma", "gam"}, stats.Gamma, powerLink(-1)},
	{[]string{"igaussian", "ig"}, stats.InverseGaussian, powerLink(-2)},
}

var familyNames = syntax.Choice("gaussian", "binomial", "poisson", "gamma", "igaussian")

var familyForm = syntax.Form[glmFamily]{Usage: familyNames.Usage, Offer: syntax.OfferChoices, Choices: familyNames.Choices, Parse: func(p *syntax.Parser) glmFamily {
	for _, family := range glmFamilies {
		if !slices.ContainsFunc(family.spellings, p.Accept) {
			continue
		}
		if family.distribution == stats.Binomial && p.Remaining() != "" && !p.Sees(")") {
			p.Fail(lang.Errorf(lang.SyntaxError, "family(binomial) takes no number of trials").At(p.Peek().Span).
				Hintf("generate the share of successes, and give the trials as [fweight=VAR]"))
		}
		return family
	}
	familyNames.Parse(p)
	return glmFamily{}
}}

func describeDeviation(m *model, family, link string) {
	details := m.Details.(stats.Deviation)
	m.figures.real("Deviance", "deviance", details.Deviance)
	m.figures.real("Pearson chi2", "deviance_p", details.Pearson)
	m.figures.real("Dispersion", "phi", details.Dispersion)
	m.notes = append(m.notes, fmt.Sprintf("Family: %s. Link: %s.", family, link))
}
