package models

import (
	"context"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
)

// prediction writes a model as an expression over the active data. It keeps its first error.
type prediction struct {
	*model
	call *command.Call
	// relation is the active data, with whatever fields the expression needs.
	relation plan.Relation
	// codes holds what code has looked up, by the position of the variable.
	codes map[int]*expr.Expr
	// operated holds L.x and its kin in these data, by their fields in the fit.
	operated map[expr.Field]expr.Column
	// indices holds what index has written, by the position of the equation.
	indices map[int]*expr.Expr
	changed []string
	err     error
}

func newPrediction(c *command.Call) (*prediction, error) {
	data, err := c.Data.Active()
	if err != nil {
		return nil, err
	}
	m, err := lastModel(c)
	return &prediction{model: m.predicting(), call: c, relation: data.Relation, codes: map[int]*expr.Expr{}, operated: map[expr.Field]expr.Column{}, indices: map[int]*expr.Expr{}}, err
}

// of gives the statistic that was asked for, and says what it is.
func (p *prediction) of(ctx context.Context, t target, asked targetSyntax) (value *expr.Expr, meaning string) {
	if p.twist != nil && (p.twist.altersIndex() || asked.statistic != xbStatistic && asked.statistic != stdpStatistic) {
		return p.twisted(ctx, asked)
	}
	// Fixed effects that only add to xb are left out, as in Stata. Without them, any other prediction would mean nothing.
	effects := p.Absorbed != nil && (asked.statistic == residualsStatistic || !t.isLinear() && t.kind != stats.ProbabilityWithoutEffect)
	index := func(equation int) *expr.Expr { return p.index(equation, !asked.noOffset, effects, !t.isLinear()) }
	switch meaning = t.meaning; {
	case asked.statistic == stdpStatistic:
		return p.stdErr(t.formula), "the standard error of " + meaning
	case asked.statistic == residualsStatistic:
		outcome := p.present(p.spec.Outcome.Parts[0].Variable)
		return expr.Arithmetic(expr.Subtract, outcome, p.translate(t.formula, index)), p.outcome().Name + " less its prediction"
	case t.formula.Op == stats.Index && t.outcome == "":
		meaning = linearMeaning
	}
	if asked.noOffset && p.Offset != nil {
		meaning += ", without " + p.Offset.Name
	}
	if p.Absorbed != nil && !effects && t.isLinear() {
		meaning += ", without the fixed effects"
	}
	return p.translate(t.formula, index), meaning
}

// index gives an equation's xb, with what else belongs in the first. A shared one has a field of its own.
func (p *prediction) index(equation int, offset, effects, shared bool) *expr.Expr {
	if p.indices[equation] != nil {
		return p.indices[equation]
	}
	xb := p.linear(p.Equations[equation])
	if equation == 0 && offset && p.Offset != nil {
		value := p.present(p.Offset.Parts[0].Variable)
		if p.Offset.Logged {
			value = raw(expr.Finite, raw(expr.Ln, value))
		}
		xb = expr.Arithmetic(expr.Add, xb, value)
	}
	if equation == 0 && effects {
		xb = raw(expr.Add, xb, p.fixedEffects())
	}
	if shared {
		xb = p.computed(xb)
	}
	p.indices[equation] = xb
	return xb
}

// present reads the variable that now has the name of one of the model's.
func (p *prediction) present(position int) *expr.Expr {
	v, columns := p.variables[position], p.relation.Columns
	fitted, operation := v.Column, p.operationOf(v.Field)
	if operation != nil {
		fitted = operation.base
	}
	at := columns.Index(fitted.Name)
	switch name := lang.QuoteName(fitted.Name); {
	case p.err != nil:
	case at < 0:
		p.err = lang.Errorf(lang.UnknownVariable, "the model needs %s, and the data have no variable of that name", name).
			Hintf("bring it back, or fit the model again")
	case columns[at].Type.Domain() != fitted.Type.Domain() && (v.levels != nil || !isQuantity(columns[at])):
		p.err = lang.Errorf(lang.TypeMismatch, "%s was %s in the fit, and is now %s", name, fitted.Type.Domain(), columns[at].Type.Domain())
	}
	if p.err != nil {
		return v.value
	}
	// In other data every variable differs, which is no surprise.
	column := columns[at]
	if column.Field != fitted.Field && slices.Contains(p.relation.Carried.Fields(), p.mark.Field) && !slices.Contains(p.changed, fitted.Name) {
		p.changed = append(p.changed, fitted.Name)
	}
	if operation != nil {
		column = p.again(operation, column)
	}
	if v.levels != nil {
		return column.Ref()
	}
	return asNumber(column)
}

// products groups an equation's terms by their variables. A row is in at most one term of each group.
func (m *model) products(e stats.Equation) (all [][]int) {
	for j := e.From; j < e.To; j++ {
		if j == e.From || !slices.Equal(productOf(m.Terms[j]), productOf(m.Terms[j-1])) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], j)
	}
	return all
}

// weighted gives the sum of one product's terms, each times its weight. They share a look-up of that.
func (p *prediction) weighted(terms []int, weight func(term int) float64) *expr.Expr {
	value := p.weightIn(terms, weight)
	for _, part := range p.Terms[terms[0]].Parts {
		if !part.Indicator {
			value = expr.Arithmetic(expr.Multiply, value, p.present(part.Variable))
		}
	}
	return value
}

// linear gives xb.
func (p *prediction) linear(e stats.Equation) *expr.Expr {
	var addends []*expr.Expr
	for _, terms := range p.products(e) {
		addends = append(addends, p.weighted(terms, func(term int) float64 { return p.Coefficients[term] }))
	}
	return total(append(addends, p.loneLevels()...))
}

// loneLevels gives a 0 for each factor with one level, which has no term, yet says nothing of the levels that it lacked.
func (p *prediction) loneLevels() (zeros []*expr.Expr) {
	for position, v := range p.variables {
		if v.factor != nil && len(v.names) == 1 {
			zeros = append(zeros, p.byLevel(position, expr.Double, plan.Vector{Floats: []float64{0}}))
		}
	}
	return zeros
}

func total(addends []*expr.Expr) *expr.Expr {
	if len(addends) == 0 {
		return expr.Real(0)
	}
	if half := len(addends) / 2; half > 0 {
		return expr.Arithmetic(expr.Add, total(addends[:half]), total(addends[half:]))
	}
	return addends[0]
}

// computed gives a value a field of its own, so that using it many times computes it once.
func (p *prediction) computed(value *expr.Expr) *expr.Expr {
	var columns expr.Schema
	p.relation, columns = p.relation.Compute(plan.Named{Expr: value})
	return columns[0].Ref()
}
