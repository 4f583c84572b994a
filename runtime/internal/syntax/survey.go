package syntax

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
)

// SurveyWord is the prefix under which a command uses the survey design.
const SurveyWord = "svy"

// Survey is the prefix "svy [linearized] [, subpop([VAR] [if] CONDITION)]:".
type Survey struct {
	// Subpopulation holds what must all be true in it, or for a variable nonzero. It is empty without subpop().
	Subpopulation []Node
}

var replicatingVariances = []string{"brr", "jackknife", "jack", "jknife", "bootstrap", "boot", "sdr"}

// SurveyPrefix reads the prefix, which must come next.
func (p *Parser) SurveyPrefix() *Survey {
	survey := &Survey{}
	p.Expect(SurveyWord)
	p.acceptLinearized()
	for hasOptions := p.Accept(","); hasOptions && p.Remaining() != "" && !p.Sees(":"); {
		switch name := p.Next(); {
		case slices.ContainsFunc([]string{"subpop", "sub"}, name.Is) && survey.Subpopulation == nil:
			survey.Subpopulation = p.subpopulation()
		case name.Is("vce"):
			if p.Expect("("); !p.acceptLinearized() {
				p.Expected("linearized")
			}
			p.Expect(")")
		default:
			p.Fail(lang.Errorf(lang.SyntaxError, "unexpected %s", p.Source(name.Span)).At(name.Span).
				Hintf("svy takes one subpop(CONDITION) and then a colon; other options go with the command"))
		}
	}
	if !p.Accept(":") {
		p.Fail(lang.Errorf(lang.SyntaxError, "svy needs a colon, and then a command").At(p.From(p.Offset())).Hintf("the syntax is: svy [, subpop(CONDITION)]: COMMAND"))
	}
	return survey
}

func (p *Parser) acceptLinearized() bool {
	if slices.ContainsFunc(replicatingVariances, p.Sees) {
		p.Fail(lang.Errorf(lang.SyntaxError, "svy has only linearized variances").At(p.Peek().Span).Hintf("write svy: alone"))
	}
	return p.Accept("linearized") || p.Accept("linear")
}

func (p *Parser) subpopulation() (conditions []Node) {
	if p.Expect("("); !p.Sees("if") {
		conditions = append(conditions, p.Expression())
	}
	if p.Accept("if") {
		conditions = append(conditions, p.Expression())
	}
	p.Expect(")")
	return conditions
}

// RefuseUnderSurvey is Refuse for what the command takes only without the prefix svy.
func (g *Grammar) RefuseUnderSurvey(start, problem, hint string) {
	g.Refuse(start, problem, hint)
	g.refusals[len(g.refusals)-1].underSurvey = true
}
