package delimited

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// columnsPerReview spaces out the reviews of a guess in a wide file, where one can cost as much as a block.
const columnsPerReview = 100

// tryGuess profiles the whole file, and yields rows for as long as the guess stands. It then completes the table.
func (f *file) tryGuess(ctx context.Context, table *formats.Table, guess *decision, yield func(*plan.Batch) error) error {
	source, err := f.blocks()
	if err != nil {
		return err
	}
	seen, out := f.newSummary(), output{schema: guess.Schema, yield: yield}
	// Once the guess has fallen, values are thrown away, but readers that fit are still the fastest way to profile.
	var current atomic.Pointer[decision]
	current.Store(guess)
	stands, count := true, 0
	err = source.each(ctx, func(b *block) { f.profileBlock(b, current.Load()) }, func(b *block) error {
		if err := f.add(seen, b); err != nil {
			return err
		}
		stands = stands && b.misfit == nil
		if count++; count%(1+f.width/columnsPerReview) == 0 {
			if latest, err := f.decide(seen); err == nil && (!stands || !guess.agrees(latest, seen)) {
				stands = false
				current.Store(latest)
			}
		}
		if !stands {
			return nil
		}
		return out.send(b)
	})
	if err != nil {
		return err
	}
	seen.foot = source.foot
	final, err := f.conclude(ctx, seen)
	if err != nil {
		return err
	}
	table.Notes, table.Rows = final.Notes, f.rows(ctx, final, seen.rows)
	if stands && guess.agrees(final, seen) {
		return nil
	}
	table.Schema = final.Schema
	return formats.ErrRevised
}

// agrees reports whether two decisions make the same table of the cells seen.
func (d *decision) agrees(other *decision, seen *summary) bool {
	return cells.Agree(d.readers, other.readers, seen.profiles) &&
		slices.EqualFunc(d.Schema, other.Schema, func(a, b expr.Column) bool { return a.Type == b.Type })
}

// rows converts a file that has been profiled, and was found to have that many rows.
func (f *file) rows(ctx context.Context, d *decision, count int) plan.Rows {
	return func(yield func(*plan.Batch) error) error {
		source, err := f.blocks()
		if err != nil {
			return err
		}
		changed := formats.Errorf("it changed while it was being read")
		out, left := output{schema: d.Schema, yield: yield}, count
		err = source.each(ctx, func(b *block) { f.readBlock(b, d, nil) }, func(b *block) error {
			if left -= b.rows; b.fault != nil || left < 0 {
				return changed
			}
			if b.misfit != nil {
				return b.misfit
			}
			return out.send(b)
		})
		if err == nil && left > 0 {
			return changed
		}
		return err
	}
}

// output yields the rows of blocks. It holds back rows of bare separators until some other row follows them.
type output struct {
	schema expr.Schema
	yield  func(*plan.Batch) error
	held   int
	voids  formats.Builder
}

func (o *output) send(b *block) error {
	if b.rows == b.trailing {
		o.held += b.trailing
		return nil
	}
	for o.held > 0 {
		rows := min(o.held, 1+blockSize/8/len(o.schema))
		o.held -= rows
		o.voids.Reset(o.schema)
		o.voids.SetMissingRows(0, rows)
		if err := o.yield(o.voids.Batch(rows)); err != nil {
			return err
		}
	}
	o.held = b.trailing
	return o.yield(b.values.Batch(b.rows - b.trailing))
}
