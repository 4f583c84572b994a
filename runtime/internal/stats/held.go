package stats

import (
	"context"
	"slices"
)

const (
	// heldPerLevel bounds the numbers that are held for each level of the fixed effects, so that memory still follows the levels.
	heldPerLevel = 256
	mostHeld     = 1 << 25
)

// heldRows keeps the rows of a first pass while they are few beside the levels, as in a short panel.
// Later passes then need not read them and look their levels up again. They give the same digits either way.
type heldRows struct {
	categorical []Grouping
	// batches[n][j] holds batchRows values of variable j.
	batches [][]heldValues
	dropped bool
}

// heldValues has codes, which take half the room, or else numbers.
type heldValues struct {
	codes   []int32
	numbers []float64
}

func (h *heldRows) add(b *block, levels int) {
	if (b.first+b.rows)*len(b.variables) > min(1<<18+heldPerLevel*levels, mostHeld) {
		h.batches, h.dropped = nil, true
	}
	if h.dropped {
		return
	}
	if b.first%batchRows == 0 {
		h.batches = append(h.batches, h.newBatch(len(b.variables)))
	}
	for j, values := range b.variables {
		if held := &h.batches[len(h.batches)-1][j]; held.codes != nil {
			held.codes = appendConverted(held.codes, values)
		} else {
			held.numbers = append(held.numbers, values...)
		}
	}
}

func (h *heldRows) newBatch(variables int) []heldValues {
	batch := make([]heldValues, variables)
	for j := range batch {
		if slices.ContainsFunc(h.categorical, func(g Grouping) bool { return g.Variable == j }) {
			batch[j].codes = make([]int32, 0, batchRows)
		} else {
			batch[j].numbers = make([]float64, 0, batchRows)
		}
	}
	return batch
}

// or gives a Source of the rows if all were held, and otherwise the one that they came from.
func (h *heldRows) or(original Source) Source {
	if len(h.batches) == 0 {
		return original
	}
	return func(_ context.Context, yield func([][]float64) error) error {
		chunk := make([][]float64, len(h.batches[0]))
		for _, batch := range h.batches {
			for j, held := range batch {
				if held.codes != nil {
					chunk[j] = appendConverted(chunk[j][:0], held.codes)
				} else {
					chunk[j] = held.numbers
				}
			}
			if err := yield(chunk); err != nil {
				return err
			}
		}
		return nil
	}
}

func appendConverted[To, From int32 | float64](to []To, values []From) []To {
	to = slices.Grow(to, len(values))[:len(to)+len(values)]
	added := to[len(to)-len(values):]
	for i, value := range values {
		added[i] = To(value)
	}
	return to
}

// heldIfFew gives a Source that keeps the rows of its first scan if they are few, for an estimator that makes many.
func heldIfFew(data Source) Source {
	var held *heldSample
	scanned := false
	return func(ctx context.Context, yield func([][]float64) error) error {
		if held != nil {
			return held.scan(ctx, yield)
		} else if scanned {
			return data(ctx, yield)
		}
		kept := &heldSample{}
		err := data(ctx, func(chunk [][]float64) error {
			if kept.values <= mostHeld {
				kept.add(chunk)
			}
			return yield(chunk)
		})
		if scanned = err == nil; scanned && kept.values <= mostHeld {
			held = kept
		}
		return err
	}
}
