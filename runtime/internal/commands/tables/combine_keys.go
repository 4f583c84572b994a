package tables

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// typedKey is a name, name = other, or rowid().
type typedKey struct {
	name, other syntax.Text
	byPosition  bool
}

func parseKeys(p *syntax.Parser) []typedKey {
	p.Expect("on")
	return syntax.List(func(p *syntax.Parser) (key typedKey) {
		if p.AtBoundary() {
			p.Expected("a key")
		}
		key.name = p.Name("a key")
		switch {
		case !key.name.Quoted && strings.EqualFold(key.name.Text, "rowid") && p.Accept("("):
			p.Expect(")")
			key.byPosition = true
		case p.Accept("=") || p.Accept("=="):
			key.other = p.Name("a key of another input")
		}
		return key
	})(p)
}

// mergedKey is one column made from the key of each input that has it.
type mergedKey struct {
	// Column has no name when the key is the position. Its Field changes with each input that is joined.
	expr.Column
	span lang.Span
	// sources has no Column for an input that does not take part.
	sources []command.Source
	// exact has each source's value in its own precision, and values in the key's type.
	exact, values []*expr.Expr
	// rough is true when different sources may have one value, so that the sources themselves must decide.
	rough bool
}

// pairedKey compares a column of an earlier input with one of a later input.
type pairedKey struct {
	earlier, later inputColumn
	matches        *expr.Expr
}

type inputColumn struct {
	expr.Column
	input int
}

func (m *multiJoin) resolveKeys(ctx context.Context, typed []typedKey, conditional bool) error {
	if typed == nil && !conditional {
		for _, column := range m.inputs[0].Columns {
			if countPresent(m.named(column.Name)) == len(m.inputs) {
				typed = append(typed, typedKey{name: syntax.Text{Text: column.Name}})
			}
		}
		if typed == nil {
			return lang.Errorf(lang.ExecutionError, "the inputs have no variable in common, so say with on what to match").
				Hintf("write on %s.x = %s.y, or on rowid() to match by position", m.inputs[0].alias.Text, m.inputs[1].alias.Text)
		}
	}
	for _, key := range typed {
		var err error
		switch {
		case key.byPosition:
			err = m.merge(ctx, syntax.Text{Span: key.name.Span}, m.numberRows())
		case key.other.Text != "":
			err = m.pair(ctx, key.name, key.other)
		default:
			err = m.mergeNamed(ctx, key.name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// named gives each input's column of that name, if it has one.
func (m *multiJoin) named(name string) []command.Source {
	sources := make([]command.Source, len(m.inputs))
	for i, input := range m.inputs {
		sources[i] = input.source(name)
	}
	return sources
}

func (input combined) source(name string) command.Source {
	return side{Relation: input.Relation, name: input.alias.Text}.source(name)
}

func (m *multiJoin) numberRows() []command.Source {
	numbers := make([]command.Source, len(m.inputs))
	for i := range m.inputs {
		var computed expr.Schema
		m.inputs[i].Relation, computed = m.inputs[i].Compute(plan.Named{Expr: expr.RowID(expr.Over{})})
		numbers[i].Column = &computed[0]
	}
	return numbers
}

func (m *multiJoin) mergeNamed(ctx context.Context, name syntax.Text) error {
	sources := m.named(name.Text)
	if countPresent(sources) < 2 {
		lacking := m.inputs[slices.IndexFunc(sources, func(source command.Source) bool { return source.Column == nil })]
		return lang.Errorf(lang.UnknownVariable, "%s has no variable named %s", lacking.alias.Text, lang.QuoteName(name.Text)).At(name.Span).
			Hintf("keys of different names are written a.x = b.y").Suggest(name.Text, lacking.Columns.Names())
	}
	return m.merge(ctx, name, sources)
}

func (m *multiJoin) merge(ctx context.Context, name syntax.Text, sources []command.Source) error {
	if slices.ContainsFunc(m.merged, func(key mergedKey) bool { return key.Name == name.Text }) {
		return lang.Errorf(lang.SyntaxError, "this key is given twice").At(name.Span).Hintf("a bare name matches all the inputs that have it")
	}
	if err := refuseEmptyKey(ctx, m.call, name.Span, sources...); err != nil {
		return err
	}
	labelled, _, err := m.call.Check.Merge(ctx, name, compared(sources...)...)
	if err != nil {
		return err
	}
	exact, err := m.call.Check.Aligned(ctx, sources...)
	if err != nil {
		return err
	}
	key := mergedKey{span: name.Span, sources: sources, exact: exact, values: slices.Clone(exact)}
	common := expr.RoughType(key.values...)
	for i, value := range key.values {
		key.values[i], key.rough = common.Of(value), key.rough || value.ChangesAs(common.Held) != nil
	}
	key.Column = key.values[0].Column(name.Text).Replacing(labelled)
	m.merged = append(m.merged, key)
	return warnOfNaN(ctx, m.call, sources...)
}

func (m *multiJoin) pair(ctx context.Context, first, second syntax.Text) error {
	var sides [2]inputColumn
	for i, name := range []syntax.Text{first, second} {
		column, err := m.visible().Find(name)
		if err != nil {
			return err
		}
		if sides[i] = m.origin(column.Field); sides[i].input < 0 {
			return lang.Errorf(lang.UnknownVariable, "several inputs have %s", name.Text).At(name.Span).Hintf("put its table's name before it")
		}
	}
	span := first.Span.To(second.Span)
	slices.SortFunc(sides[:], func(a, b inputColumn) int { return a.input - b.input })
	earlier, later := sides[0], sides[1]
	if earlier.input == later.input {
		return lang.Errorf(lang.ExecutionError, "both sides of this key are from %s", m.inputs[later.input].alias.Text).At(span)
	}
	name, sources := syntax.Text{Text: later.Name, Span: span}, make([]command.Source, len(m.inputs))
	for _, side := range sides {
		sources[side.input] = m.inputs[side.input].source(side.Name)
	}
	if earlier.Name == later.Name {
		return m.merge(ctx, name, sources)
	}
	if err := refuseEmptyKey(ctx, m.call, span, sources...); err != nil {
		return err
	}
	if _, _, err := m.call.Check.Merge(ctx, name, compared(sources...)...); err != nil {
		return err
	}
	values, err := m.call.Check.Aligned(ctx, sources...)
	if err != nil {
		return err
	}
	m.pairs = append(m.pairs, pairedKey{earlier, later, equal(values[earlier.input], values[later.input])})
	return warnOfNaN(ctx, m.call, sources...)
}

// origin finds the input's column that has a field. Its input is -1 for a merged key.
func (m *multiJoin) origin(field expr.Field) inputColumn {
	for i, input := range m.inputs {
		if at := slices.Index(input.Columns.Fields(), field); at >= 0 {
			return inputColumn{input.Columns[at], i}
		}
	}
	return inputColumn{input: -1}
}

// visible gives what keys and the condition can name: table.name, a merged key, and a name that only one input has.
func (m *multiJoin) visible() expr.Schema {
	var columns, prefixed expr.Schema
	for _, key := range m.merged {
		columns = append(columns, key.Column)
	}
	inputsWith := m.inputsWithName()
	for _, input := range m.inputs {
		for _, column := range input.Columns {
			if prefixed = append(prefixed, input.prefixed(column)); inputsWith[column.Name] == 1 {
				columns = append(columns, column)
			}
		}
	}
	return append(prefixed, columns...)
}

func (m *multiJoin) inputsWithName() map[string]int {
	counts := map[string]int{}
	for _, input := range m.inputs {
		for _, column := range input.Columns {
			counts[column.Name]++
		}
	}
	return counts
}

func (input combined) prefixed(column expr.Column) expr.Column {
	column.Table, column.Name = input.alias.Text, input.alias.Text+"."+column.Name
	return column
}

func (m *multiJoin) describeKeys() string {
	var keys []string
	for _, key := range m.merged {
		keys = append(keys, cmp.Or(key.Name, "rowid()"))
	}
	for _, key := range m.pairs {
		keys = append(keys, m.inputs[key.earlier.input].prefixed(key.earlier.Column).Name+" = "+m.inputs[key.later.input].prefixed(key.later.Column).Name)
	}
	if keys == nil {
		return ""
	}
	return " on " + wording.Listed(keys)
}
