package tables

import (
	"context"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// This file tells flow how rows came and went as tables were put together.

// linking is the passage of a join in the making.
type linking struct {
	state.Passage
	// others names the tables that the data were matched with.
	others string
}

func linkingWith(partners ...state.Partner) *linking {
	var names []string
	for _, partner := range partners {
		names = append(names, partner.Name)
	}
	others := wording.Listed(names)
	l := &linking{state.Passage{Stage: state.Saying("After linking with " + others), Partners: partners}, others}
	if len(names) > 1 {
		l.others = "one or more of " + others
	}
	return l
}

func (s side) partner(unused int64) state.Partner {
	return state.Partner{Name: command.ShortName(s.name), Passage: s.passage, Linked: true, Unused: unused}
}

func (l *linking) move(kind state.MoveKind, reason string, rows int64) {
	l.Moves = append(l.Moves, state.Move{Kind: kind, Reason: state.Saying(reason + l.others), Rows: rows})
}

func (l *linking) dropUnmatched(rows int64) { l.move(state.Dropped, "No match in ", rows) }
func (l *linking) dropMatched(rows int64)   { l.move(state.Dropped, "Has a match in ", rows) }
func (l *linking) addUnmatched(rows int64)  { l.move(state.Added, "Only in ", rows) }
func (l *linking) repeatTheRest()           { l.move(state.Repeated, "Further matches in ", state.TheRest) }

func (j join) passage(m matches) state.Passage {
	j.left.passage.Rows.Settle(m.leftRows)
	strays, unused := m.rightRows-m.rightMatched, int64(0)
	if !j.addsRows() && !j.filters() {
		unused = strays
	}
	l := linkingWith(j.right.partner(unused))
	switch j.kind {
	case plan.AntiJoin:
		l.dropMatched(m.leftMatched)
	case plan.InnerJoin, plan.RightJoin, plan.SemiJoin:
		l.dropUnmatched(m.leftRows - m.leftMatched)
	case plan.LeftJoin, plan.OuterJoin:
	}
	if l.repeatTheRest(); j.addsRows() {
		l.addUnmatched(strays)
	}
	return l.Passage
}

func (m merge) passage(found matches, counts mergeCounts) state.Passage {
	m.left.passage.Rows.Settle(found.leftRows)
	added := int64(0)
	if m.typed.keeps(usingOnly) {
		added = counts[usingOnly]
	}
	l := linkingWith(m.right.partner(counts[usingOnly] - added))
	if !m.typed.keeps(masterOnly) {
		l.dropUnmatched(counts[masterOnly])
	}
	if !slices.ContainsFunc([]mergeResult{matched, updated, conflicted}, m.typed.keeps) {
		l.dropMatched(found.leftMatched)
	} else {
		// One row's matches may have different results, so they are told apart after it is repeated.
		l.repeatTheRest()
		for i, reason := range []string{"Not updated by ", "Updated by ", "In conflict with "} {
			if r := matched + mergeResult(i); !m.typed.keeps(r) && counts[r] > 0 {
				l.move(state.Dropped, reason, counts[r])
			}
		}
	}
	l.addUnmatched(added)
	return l.Passage
}

// losses counts each input's rows that are in none of those that kept chooses from the outer join, and the kept rows that lack the followed input.
func (m *multiJoin) losses(ctx context.Context, joined plan.Relation, kept keptRows, report *matchReport, followed int) (lost []int64, added int64, err error) {
	lost = make([]int64, len(m.inputs))
	if len(m.inputs) == 2 {
		for i := range lost {
			if !kept.all[i] {
				lost[i] = report.unmatched[i]
			}
		}
		return lost, report.unmatched[1-followed] - lost[1-followed], nil
	}
	// Among more inputs, a row that matches some may lack the one that would keep it.
	statistics := []*expr.Expr{expr.CountWhere(expr.All(kept.condition, m.inputs[followed].position.Ref().Missing()))}
	var doubtful []int
	for i, input := range m.inputs {
		if !kept.all[i] {
			doubtful, statistics = append(doubtful, i), append(statistics, expr.Statistic(expr.CountDistinct, input.position.Ref().Only(kept.condition)))
		}
	}
	counts, err := m.call.Query.Counts(ctx, joined, statistics...)
	for at, i := range doubtful {
		lost[i] = report.rows[i] - counts[at+1]
	}
	return lost, counts[0], err
}

// passage follows the active data, or else the first input.
func (m *multiJoin) passage(ctx context.Context, joined plan.Relation, kept keptRows, report *matchReport) (state.Passage, error) {
	followed := max(0, m.active())
	lost, added, err := m.losses(ctx, joined, kept, report, followed)
	var partners []state.Partner
	for i, input := range m.inputs {
		if input.passage.Rows.Settle(report.rows[i]); i != followed {
			partners = append(partners, state.Partner{Name: input.alias.Text, Passage: input.passage, Linked: true, Unused: lost[i]})
		}
	}
	l := linkingWith(partners...)
	if l.Before = m.inputs[followed].passage; !kept.all[followed] {
		l.dropUnmatched(lost[followed])
	}
	l.repeatTheRest()
	l.addUnmatched(added)
	return l.Passage, err
}

// appending follows the first of the tables that were stacked.
func appending(ctx context.Context, c *command.Call, inputs []side) (state.Passage, error) {
	passage := state.Passage{Before: inputs[0].passage, Stage: state.Saying("Combined")}
	for _, input := range inputs[1:] {
		rows, err := c.Query.Count(ctx, input.Relation)
		if err != nil {
			return passage, err
		}
		name := command.ShortName(input.name)
		passage.Moves = append(passage.Moves, state.Move{Kind: state.Added, Reason: state.Saying("Rows from " + name), Rows: rows})
		passage.Partners = append(passage.Partners, state.Partner{Name: name, Passage: input.passage})
	}
	return passage, nil
}

// querying follows the active data if a query reads from them, or else the first table that it does. What SQL did to
// the rows is not known. It gives nil for a query of files or of constants, whose rows start with it.
func querying(c *command.Call, query syntax.Query, rows plan.Relation) *state.Passage {
	var read []state.Partner
	words := query.Words()
	for i := 1; i < len(words); i++ {
		// A word elsewhere may be a variable that has a table's name.
		if !strings.EqualFold(words[i-1], "from") && !strings.EqualFold(words[i-1], "join") ||
			slices.ContainsFunc(read, func(earlier state.Partner) bool { return strings.EqualFold(earlier.Name, words[i]) }) {
			continue
		}
		if strings.EqualFold(words[i], activeName) && c.State.Data != nil {
			read = slices.Insert(read, 0, state.Partner{Name: activeName, Passage: c.State.Data.Passage})
		}
		for name, table := range state.Tables.All(c.State) {
			if strings.EqualFold(name, words[i]) {
				read = append(read, state.Partner{Name: name, Passage: command.PassageOf(table), Linked: true})
			}
		}
	}
	if read == nil {
		return nil
	}
	return &state.Passage{Before: read[0].Passage, Rows: state.TallyOf(rows), Stage: state.Saying("After an SQL query"), Partners: read[1:]}
}
