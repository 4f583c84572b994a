package syntax

import "github.com/tabdat/tabdat-jupyter/lang"

// Section declares a required clause that starts with a symbol, as in "|| GROUP:". A list or a condition before it ends there.
func Section[T any](g *Grammar, symbol string, form Form[T], help string) *Arg[T] {
	declared, arg := slotFor(form, help)
	declared.Name, declared.Usage = symbol, symbol+" "+form.Usage
	declared.sees = func(p *Parser) bool { return p.Sees(symbol) }
	declared.parse = func(p *Parser) {
		p.Next()
		arg.read(p, form.Parse)
	}
	g.clauses, g.section = append(g.clauses, declared), symbol
	g.Check(func() error {
		if !arg.Given {
			return lang.Errorf(lang.SyntaxError, "%s is missing", declared.Usage)
		}
		return nil
	})
	return arg
}

func (p *Parser) seesSection() bool { return p.section != "" && p.Sees(p.section) }
