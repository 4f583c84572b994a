package stats

import (
	"context"
	"slices"
)

// pilotCells bounds the numbers in the sample that a Reducer hands over.
const pilotCells = 1 << 17

// outcomeNeeds is what a Family reads of its outcome, beyond the extremes and the mean. Each costs totals.
type outcomeNeeds struct {
	// values counts the whole numbers from 0 up whose weights it reads.
	values     int
	factorials bool
	// kind is a classifier's.
	kind *Formula
}

// reducible is a Family whose statement has a row.
type reducible interface {
	needs(y *Formula) outcomeNeeds
}

// reduceFirstPass is makeFirstPass through a Reducer, which takes one more pass for the sample.
func reduceFirstPass(ctx context.Context, f frame, spec Spec, family Family) (*firstPass, Source, error) {
	stated, reduces := family.(reducible)
	if !reduces {
		return nil, nil, ErrNeedsRows
	}
	var q request
	first := &firstPass{outcome: newOutcome(spec.Outcome.Name)}
	finish := first.outcome.ask(&q, spec, stated.needs(spec.Outcome.formula()))
	q.sum(&first.offsets, spec.Offset.formula())
	var err error
	if first.triangle, err = factorizeReduced(ctx, f, q); err != nil {
		return nil, nil, err
	} else if !finite(first.offsets) {
		return nil, nil, notFinite(spec.Offset.Term)
	}
	finish()
	sample, whole := f.reducer.Sample(pilotCells, first.triangle.rows)
	if !whole {
		first.halvings = 1
	}
	return first, Remembered(sample), nil
}

// ask is add and count as totals. Once those are in, finish must be called.
func (o *outcome) ask(q *request, spec Spec, needs outcomeNeeds) (finish func()) {
	y, weight, copies := spec.Outcome.formula(), spec.Weight.formula(), Constant(1)
	if spec.Weight.is(Frequency) {
		copies = weight
	}
	var fraction float64
	var kinds [len(o.kinds)]float64
	o.least, o.most = 0, 0
	q.sum(&o.weight, weight)
	q.sum(&o.total, weight.times(y))
	q.ask(&o.least, LeastOf, y)
	q.ask(&o.most, MostOf, y)
	q.ask(&fraction, MostOf, y.minus(Apply(Floor, y)))
	for value := range needs.values {
		q.sum(&o.byValue[value], weight.times(y.is(float64(value))))
	}
	if needs.factorials {
		q.sum(&o.logFactorials, weight.times(logFactorialOf(y)))
	}
	for kind := 0; needs.kind != nil && kind < len(kinds); kind++ {
		q.sum(&kinds[kind], copies.times(needs.kind.is(float64(kind))))
	}
	return func() {
		o.fractional = fraction > 0
		for kind, count := range kinds {
			o.kinds[kind] = int(count)
		}
	}
}

// Remembered keeps what a Source gives in its first whole scan, and gives that again in the others.
func Remembered(data Source) Source {
	var chunks [][][]float64
	complete := false
	return func(ctx context.Context, yield func([][]float64) error) error {
		if !complete {
			chunks = nil
			if err := data(ctx, func(chunk [][]float64) error {
				kept := make([][]float64, len(chunk))
				for j, values := range chunk {
					kept[j] = slices.Clone(values)
				}
				chunks = append(chunks, kept)
				return nil
			}); err != nil {
				return err
			}
			complete = true
		}
		for _, chunk := range chunks {
			if err := yield(slices.Clone(chunk)); err != nil {
				return err
			}
		}
		return ctx.Err()
	}
}
