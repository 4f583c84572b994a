package stats

import (
	"context"
	"math"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
)

const (
	// blockRows keeps a block of a dozen terms in the first-level cache.
	blockRows = 256
	// batchRows is how many rows go to a lane at once.
	batchRows = 16 * blockRows
	// allLanes is fixed, rather than the number of cores, so that sums come out the same everywhere.
	allLanes = 4
	// oneLane is for sums by group, which are too large to hold once for each lane.
	oneLane = 1
)

// frame says how the rows of a Source become the columns that an estimator works on.
type frame struct {
	source Source
	// reducer, when set, makes the passes that are stated as totals, in the source's place.
	reducer Reducer
	terms   []Term
	// adjust, when set, alters each block's columns, as by taking out group means.
	adjust func(*block)
	// adjusted does the same to the columns' formulas.
	adjusted func(columns []*Formula)
	// weight, when set, multiplies each row by its square root, after adjust.
	weight *Weight
}

// block is a few rows of a frame.
type block struct {
	// first is the position of the first row in the sample.
	first int
	rows  int
	// weight is the rows' total.
	weight float64
	// variables are the Source's own.
	variables [][]float64
	// columns holds the frame's terms, and may be overwritten.
	columns [][]float64
	spare   [][]float64
}

// scratch gives the block's nth working column, whose values are arbitrary.
func (b *block) scratch(n int) []float64 {
	for len(b.spare) <= n {
		b.spare = append(b.spare, make([]float64, blockRows))
	}
	return b.spare[n][:b.rows]
}

type batch struct {
	first, rows int
	variables   [][]float64
}

// lane is a goroutine's queue. Two batches circulate, so one fills while the other is worked on.
type lane struct {
	full, empty chan *batch
}

// fold makes one pass. It deals the rows out to at most that many lanes, which run beside the
// scan, each adding to a sum of its own. It returns the sums, of which there is at least one.
func fold[Sum any](ctx context.Context, f frame, lanes int, start func() Sum, add func(Sum, *block)) ([]Sum, error) {
	group, groupCtx := errgroup.WithContext(ctx)
	var sums []Sum
	b := batcher{lanes: make([]*lane, lanes), open: func(width int) *lane {
		l := &lane{full: make(chan *batch, 2), empty: make(chan *batch, 2)}
		for range cap(l.empty) {
			l.empty <- &batch{variables: newColumns(width, batchRows)}
		}
		sum := start()
		sums = append(sums, sum)
		group.Go(func() error { return f.work(groupCtx, l, func(b *block) { add(sum, b) }) })
		return l
	}}
	err := f.source(ctx, func(chunk [][]float64) error { return b.distribute(groupCtx, chunk) })
	b.finish()
	if laneErr := group.Wait(); err == nil {
		err = laneErr
	}
	if err != nil {
		return nil, err
	}
	if len(sums) == 0 {
		return nil, noRows()
	}
	return sums, nil
}

// batcher cuts chunks of any length into batches of one length, and hands them round the lanes.
type batcher struct {
	lanes   []*lane
	open    func(width int) *lane
	sent    int
	filling *batch
}

func (b *batcher) distribute(ctx context.Context, chunk [][]float64) error {
	for from := 0; from < len(chunk[0]); {
		turn := b.sent % len(b.lanes)
		if b.lanes[turn] == nil {
			b.lanes[turn] = b.open(len(chunk))
		}
		if b.filling == nil {
			select {
			case b.filling = <-b.lanes[turn].empty:
				b.filling.first, b.filling.rows = b.sent*batchRows, 0
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		copied := 0
		for j, values := range chunk {
			copied = copy(b.filling.variables[j][b.filling.rows:], values[from:])
		}
		from += copied
		if b.filling.rows += copied; b.filling.rows == batchRows {
			b.send()
		}
	}
	return nil
}

func (b *batcher) send() {
	b.lanes[b.sent%len(b.lanes)].full <- b.filling
	b.filling = nil
	b.sent++
}

func (b *batcher) finish() {
	if b.filling != nil {
		b.send()
	}
	for _, l := range b.lanes {
		if l != nil {
			close(l.full)
		}
	}
}

func (f frame) work(ctx context.Context, l *lane, add func(*block)) error {
	b := &block{columns: newColumns(len(f.terms), blockRows)}
	for batch := range l.full {
		for from := 0; from < batch.rows; from += blockRows {
			if err := ctx.Err(); err != nil {
				return err
			}
			b.first, b.rows = batch.first+from, min(blockRows, batch.rows-from)
			b.variables = b.variables[:0]
			for _, values := range batch.variables {
				b.variables = append(b.variables, values[from:from+b.rows])
			}
			f.evaluate(b)
			add(b)
		}
		l.empty <- batch
	}
	return nil
}

func (f frame) evaluate(b *block) {
	for j, term := range f.terms {
		b.columns[j] = b.columns[j][:b.rows]
		term.evaluate(b.columns[j], b.variables)
	}
	if f.adjust != nil {
		f.adjust(b)
	}
	if b.weight = float64(b.rows); f.weight == nil {
		return
	}
	roots := b.scratch(0)
	f.weight.evaluate(roots, b.variables)
	b.weight = floats.Sum(roots)
	for i, w := range roots {
		roots[i] = math.Sqrt(w)
	}
	for _, column := range b.columns {
		floats.Mul(column, roots)
	}
}

// combine writes Σ weights[j]·columns[j] to out.
// For 11 columns it takes 0.7 µs, and MulVec, which needs them gathered, 1.3 (BenchmarkBlock).
func combine(out []float64, columns [][]float64, weights []float64) {
	clear(out)
	for j, column := range columns {
		floats.AddScaled(out, weights[j], column)
	}
}
