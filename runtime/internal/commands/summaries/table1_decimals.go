package summaries

import (
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// decimalsRule is an item of decimals(): places for some variables, for all percentages, or else for all measurements.
type decimalsRule struct {
	variables   syntax.VarList
	percentages bool
	places      int
}

var decimalsForm = syntax.Form[[]decimalsRule]{Usage: "[VARS|%] N …", Offer: syntax.OfferVariables, Parse: syntax.List(func(p *syntax.Parser) (rule decimalsRule) {
	if rule.percentages = strings.HasPrefix(p.Remaining(), "%"); rule.percentages {
		p.Skip(1)
	} else if p.SeesVarItem() {
		rule.variables = p.VarList()
	}
	p.Accept("=")
	rule.places = int(syntax.Whole(0, 12).Parse(p))
	return rule
})}

// setDecimals has a rule that names a variable win over one that does not.
func setDecimals(rules []decimalsRule, variables []*described, columns expr.Schema) error {
	for _, rule := range rules {
		named, err := columns.Resolve(rule.variables)
		if err != nil {
			return err
		}
		for _, v := range variables {
			if named.Has(v.Name) || rule.variables == nil && v.decimals == nil && rule.percentages != v.isMeasured() {
				v.decimals, named = &rule.places, named.Without(expr.Schema{v.Column})
			}
		}
		if len(named) > 0 {
			return lang.Errorf(lang.ExecutionError, "%s is not among the variables to describe", lang.QuoteName(named[0].Name)).At(rule.variables.Where())
		}
	}
	return nil
}

// rounded gives a variable's cell the decimals that were asked for, if any.
func (v *described) rounded(cell result.Value) result.Value {
	if _, isCount := cell.(result.Tally); v.decimals == nil || isCount {
		return cell
	}
	return datum.Rounded{Cell: cell, Decimals: *v.decimals}
}
