package past

import (
	"context"
	"errors"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// story turns the passages of a sample into lines.
type story struct {
	query            *command.Query
	present          expr.Schema
	separate, noZero bool

	lines []line
	// told holds the sample's own passages, which a table that was made from it need not tell again.
	told map[*state.Passage]bool
	// lost says why a count could not be had.
	lost error
}

// tell starts and ends with a stage. Between stages, steps that only drop rows or only add them run together.
func (s *story) tell(ctx context.Context, last *state.Passage) error {
	steps := s.stepsTo(last)
	s.told = map[*state.Passage]bool{}
	for _, step := range steps {
		s.told[step] = true
	}
	if err := s.count(ctx, steps); err != nil {
		return err
	}
	s.stage(steps[0])
	previous := steps[0]
	for _, step := range steps[1:] {
		moves, shows := s.movesOf(step, "")
		if !shows {
			continue
		}
		alone := len(moves) == 0 || slices.ContainsFunc(step.Partners, func(p state.Partner) bool { return p.Linked })
		if open := s.lines[len(s.lines)-1]; open.kind != stageLine && (alone || open.kind != moves[0].kind) {
			s.stage(previous)
		}
		for _, partner := range step.Partners {
			if err := s.tellOf(ctx, partner); err != nil {
				return err
			}
		}
		if s.add(moves...); alone || step.Named || s.separate {
			s.stage(step)
		}
		if previous = step; len(s.lines) > command.MaxSavedRows {
			return lang.Errorf(lang.LimitExceeded, "a flow has at most %s", wording.Plural(command.MaxSavedRows, "line")).Hintf("save the data and use that file, to start the flow there")
		}
	}
	if s.lines[len(s.lines)-1].kind != stageLine {
		s.stage(previous)
	}
	if end := &s.lines[len(s.lines)-1]; previous.Stage == nil {
		end.text = "Final sample"
	}
	return nil
}

// tellOf gives a table's own steps, but not those of the tables that took part in them.
func (s *story) tellOf(ctx context.Context, partner state.Partner) error {
	steps := s.stepsTo(partner.Passage)
	if err := s.count(ctx, steps); err != nil {
		return err
	}
	var own []line
	for _, step := range steps[1:] {
		if moves, shows := s.movesOf(step, partner.Name); shows && len(step.Moves) == 0 {
			own = append(own, s.stageOf(step, partner.Name))
		} else {
			own = append(own, moves...)
		}
	}
	rows := rowsOf(partner.Passage)
	if partner.Linked {
		s.add(line{partner.Name, tableLine, "Linked with " + partner.Name, rows, rows})
	} else if own != nil {
		s.add(line{partner.Name, tableLine, "Table " + partner.Name, rows, rows})
	}
	if start := s.stageOf(steps[0], partner.Name); own != nil {
		if s.told[steps[0]] {
			start.text = "Taken from the sample"
		}
		s.add(append([]line{start}, own...)...)
	}
	if partner.Unused > 0 {
		s.add(line{partner.Name, unusedLine, "Not used, for want of a match", partner.Unused, less(rows, partner.Unused)})
	}
	return nil
}

// stepsTo lists passages from their start, or from where they part from the sample's.
func (s *story) stepsTo(last *state.Passage) (steps []*state.Passage) {
	for steps = append(steps, last); last.Before != nil && !s.told[last]; steps = append(steps, last) {
		last = last.Before
	}
	slices.Reverse(steps)
	return steps
}

// count settles the tallies of lazy data, unless their files have changed.
func (s *story) count(ctx context.Context, steps []*state.Passage) error {
	for _, step := range steps {
		relation := step.Rows.Relation()
		if relation.Node == nil {
			if relation.Rows == unknown {
				s.lost = errors.New("their rows were not kept")
			}
			continue
		}
		rows, err := s.query.Count(ctx, relation)
		if mistake, isOurs := errors.AsType[*lang.Error](err); isOurs && mistake.Kind == lang.FileError {
			rows, s.lost = unknown, errors.New(mistake.Message)
		} else if err != nil {
			return err
		}
		step.Rows.Settle(rows)
	}
	return ctx.Err()
}

func rowsOf(step *state.Passage) int64 { return step.Rows.Relation().Rows }

func less(rows, fewer int64) int64 {
	if rows == unknown || fewer == unknown {
		return unknown
	}
	return rows - fewer
}

// movesOf gives the lines of a step's moves, and reports whether the step shows at all.
func (s *story) movesOf(step *state.Passage, table string) (lines []line, shows bool) {
	before, after := rowsOf(step.Before), rowsOf(step)
	if len(step.Moves) == 0 {
		return nil, before != after || before == unknown || len(step.Partners) > 0 && !s.noZero
	}
	rest := after - before
	for _, move := range step.Moves {
		if move.Rows != state.TheRest && move.Kind == state.Dropped {
			rest += move.Rows
		} else if move.Rows != state.TheRest {
			rest -= move.Rows
		}
	}
	remaining := before
	for i, move := range step.Moves {
		rows := move.Rows
		if rows == state.TheRest {
			if rows = max(rest, -rest); before == unknown || after == unknown {
				rows = unknown
			}
		}
		switch {
		case i == len(step.Moves)-1:
			remaining = after
		case move.Kind == state.Dropped:
			remaining = less(remaining, rows)
		default:
			remaining = sum(remaining, rows)
		}
		if rows != 0 || move.Kind == state.Dropped && !s.noZero {
			lines = append(lines, line{table, string(move.Kind), move.Reason(s.present), rows, remaining})
		}
	}
	return lines, lines != nil || step.Named || !s.noZero && slices.ContainsFunc(step.Partners, func(p state.Partner) bool { return p.Linked })
}

// add counts together the neighbouring moves that have one reason, as in a loop.
func (s *story) add(lines ...line) {
	for _, next := range lines {
		last := &s.lines[len(s.lines)-1]
		if last.table == next.table && last.kind == next.kind && last.text == next.text && next.kind != stageLine && next.kind != tableLine {
			last.rows, last.remaining = sum(last.rows, next.rows), next.remaining
		} else {
			s.lines = append(s.lines, next)
		}
	}
}

func (s *story) stage(step *state.Passage) { s.lines = append(s.lines, s.stageOf(step, "")) }

func (s *story) stageOf(step *state.Passage, table string) line {
	text := "Remaining"
	if step.Stage != nil {
		text = step.Stage(s.present)
	} else if step.Moves[0].Kind != state.Dropped {
		text = "Combined"
	}
	return line{table, stageLine, text, rowsOf(step), rowsOf(step)}
}
