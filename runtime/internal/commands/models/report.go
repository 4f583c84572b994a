package models

import (
	"cmp"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func (e *estimation) coefficientTable(m *model) *result.Table {
	table := estimateTable(m.title, cmp.Or(m.ratio, m.heading, "Coefficient"), m.DF, m.Level)
	if m.Bayesian {
		m.headPosterior(table)
	}
	var omitted []string
	for _, j := range slices.Concat(m.shown(), m.ancillary()) {
		estimate := m.reported(j)
		if m.Omitted[j] {
			estimate, omitted = noEstimate(), append(omitted, m.Terms[j].Name)
		} else if m.Posterior != nil {
			estimate = m.withSampling(j, estimate)
		}
		table.Rows = append(table.Rows, estimateRow(m.Terms[j].Name, estimate))
	}
	noteNames(table, "Collinear, and so omitted: %s.", omitted)
	noteNames(table, "Base: %s.", e.bases)
	table.Notes = append(table.Notes, m.notes...)
	if m.omitsLevel() {
		table.Notes = append(table.Notes, "An omitted level that has rows serves as a base too.")
	}
	noteNames(table, "Fixed effects: %s.", m.absorbedLevels())
	if iv, instrumented := m.estimator.(stats.Instrumented); instrumented {
		noteNames(table, "Endogenous: %s.", namesOf(iv.TwoStages().Endogenous))
		noteNames(table, "Instruments: %s.", namesOf(iv.TwoStages().Instruments))
	}
	if offset := m.Offset; offset != nil && offset.Logged {
		noteNames(table, "Exposure: %s.", []string{offset.Name})
	} else if offset != nil {
		noteNames(table, "Offset: %s.", []string{offset.Name})
	}
	if m.spec.Weight != nil {
		table.Notes = append(table.Notes, m.weightRemark()+".")
	}
	if m.design != nil {
		table.Notes = append(table.Notes, m.design.Note())
	} else if m.Errorless == "" {
		table.Notes = append(table.Notes, e.varianceNotes(m)...)
	}
	table.Notes = append(table.Notes, e.leftOutNotes()...)
	return table
}

func (m *model) omitsLevel() bool {
	for j, term := range m.Terms {
		if m.Omitted[j] && !slices.Contains(m.hidden, term.Name) && slices.ContainsFunc(term.Parts, func(part stats.Part) bool { return part.Indicator }) {
			return true
		}
	}
	return false
}

func namesOf(terms []stats.Term) (names []string) {
	for _, term := range terms {
		names = append(names, term.Name)
	}
	return names
}

func (m *model) absorbedLevels() []string {
	names := m.absorbed()
	for i := range names {
		names[i] += " (" + wording.Plural(m.Absorbed.Ways[i].Levels, "level") + ")"
	}
	return names
}

// caution points out what a reader of the table could miss.
func (e *estimation) caution(m *model) {
	c := e.call
	if e.assumed != nil {
		c.Out.Asidef("In interactions, taken as quantities: %s. For categories write i.%s.", wording.Listed(e.assumed), e.assumed[0])
	}
	e.cautionOfVariance(m)
	for i := 0; m.Absorbed != nil && i < len(m.Absorbed.Ways); i++ {
		if way := m.Absorbed.Ways[i]; way.Singletons > 0 {
			c.Out.Asidef("%s has %s of one row. Such a row stays in N, but says nothing about the coefficients.", way.Name, wording.Plural(way.Singletons, "group"))
		}
	}
	if m.Absorbed != nil && m.Absorbed.UpperBound && m.Likelihood == nil {
		c.Out.Asidef("Some of the fixed effects may be redundant, which would make the standard errors slightly too large.")
	}
	if m.Squares != nil && m.Squares.Exact {
		c.Out.Warnf("The terms fit %s exactly, so there is nothing to test.", m.outcome().Name)
	}
	if l := m.Likelihood; l != nil && l.Fractional && m.isConventional() {
		c.Out.Warnf("%s is not always a whole number, so these standard errors do not hold; add the option robust.", m.outcome().Name)
	}
	for _, warning := range m.warnings {
		c.Out.Warnf("%s", warning)
	}
}
