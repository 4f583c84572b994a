package columns

import (
	"math"
	"math/big"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// cells holds an accumulator's state for each group. The zero cell has seen no rows.
type cells[T any] struct{ of []T }

func (c *cells[T]) grow(groups int) {
	if more := groups - len(c.of); more > 0 {
		c.of = append(c.of, make([]T, more)...)
	}
}

type counts struct{ cells[int64] }

func (c *counts) add(p *present) {
	if p.ids == nil {
		c.of[0] += int64(p.rows)
	}
	for _, id := range p.ids {
		c.of[id]++
	}
}

func (c *counts) merge(other accumulator, into func(int) int) {
	for group, count := range other.(*counts).of {
		c.of[into(group)] += count
	}
}

func (c *counts) put(v *plan.Vector, row, group int) { v.Ints[row] = c.of[group] }

// sum keeps what each addition rounds away (Knuth's two-sum), since a plain sum of many values is wrong in digits that a table shows.
type sum struct {
	total, lost float64
	count       int64
}

func added(total, lost, x float64) (float64, float64) {
	next := total + x
	part := next - total
	return next, lost + ((total - (next - part)) + (x - part))
}

func (s sum) with(more sum) sum {
	total, lost := added(s.total, s.lost, more.total)
	return sum{total, lost + more.lost, s.count + more.count}
}

// sumOf adds long runs eight at a time in pairs, which errs no more than Kahan's sum may and takes a quarter of the work.
func sumOf(values []float64) sum {
	const long = 256
	var total, lost float64
	rest := values
	for ; len(rest) >= 8 && len(values) >= long; rest = rest[8:] {
		total, lost = added(total, lost, ((rest[0]+rest[1])+(rest[2]+rest[3]))+((rest[4]+rest[5])+(rest[6]+rest[7])))
	}
	for _, x := range rest {
		total, lost = added(total, lost, x)
	}
	return sum{total, lost, int64(len(values))}
}

type sums struct {
	cells[sum]
	mean bool
}

func (s *sums) add(p *present) {
	values := p.args[0].Floats[:p.rows]
	if p.ids == nil {
		s.of[0] = s.of[0].with(sumOf(values))
	}
	cells := s.of
	for i, id := range p.ids {
		cell := &cells[id]
		cell.total, cell.lost = added(cell.total, cell.lost, values[i])
		cell.count++
	}
}

func (s *sums) merge(other accumulator, into func(int) int) {
	for group, more := range other.(*sums).of {
		cell := &s.of[into(group)]
		*cell = cell.with(more)
	}
}

func (s *sums) put(v *plan.Vector, row, group int) {
	cell := s.of[group]
	if v.Floats[row], v.Missing[row] = cell.total+cell.lost, cell.count == 0; s.mean {
		v.Floats[row] /= float64(cell.count)
	}
}

type exactSum struct {
	total plan.Wide
	count int64
}

type exactSums struct {
	cells[exactSum]
	mean bool
}

func wideAt(v *plan.Vector, row int) plan.Wide {
	if v.Wides != nil {
		return v.Wides[row]
	}
	return decimal128.FromI64(v.Ints[row])
}

func putWide(v *plan.Vector, row int, w plan.Wide) {
	if v.Ints[row] = int64(w.LowBits()); v.Wides != nil {
		v.Wides[row] = w
	}
}

func (s *exactSums) add(p *present) {
	cell := &s.of[0]
	if p.ids == nil && p.args[0].Wides == nil {
		// The halves of a chunk's numbers cannot overflow.
		var high, low int64
		for _, whole := range p.args[0].Ints[:p.rows] {
			high, low = high+whole>>32, low+int64(uint32(whole))
		}
		*cell = exactSum{cell.total.Add(decimal128.New(high>>32, uint64(high<<32))).Add(decimal128.FromI64(low)), cell.count + int64(p.rows)}
		return
	}
	for row := range p.rows {
		if p.ids != nil {
			cell = &s.of[p.ids[row]]
		}
		*cell = exactSum{cell.total.Add(wideAt(&p.args[0], row)), cell.count + 1}
	}
}

func (s *exactSums) merge(other accumulator, into func(int) int) {
	for group, more := range other.(*exactSums).of {
		cell := &s.of[into(group)]
		*cell = exactSum{cell.total.Add(more.total), cell.count + more.count}
	}
}

func (s *exactSums) put(v *plan.Vector, row, group int) {
	cell := s.of[group]
	switch v.Missing[row] = cell.count == 0; {
	case !s.mean:
		putWide(v, row, cell.total)
	case max(clamped(cell.total), ^clamped(cell.total)) < 1<<53:
		v.Floats[row] = float64(clamped(cell.total)) / float64(cell.count)
	default:
		v.Floats[row], _ = new(big.Rat).SetFrac(cell.total.BigInt(), big.NewInt(cell.count)).Float64()
	}
}

// product is the means of two numbers, and the sum of the products of their deviations from those.
type product struct{ count, meanX, meanY, total float64 }

// with follows Chan, Golub and LeVeque (1983), which for one more row is Welford's update. Equal values give exactly 0.
func (p product) with(more product) product {
	if p.count == 0 {
		return more
	}
	count, apartX, apartY := p.count+more.count, more.meanX-p.meanX, more.meanY-p.meanY
	weight := more.count / count
	return product{count, p.meanX + apartX*weight, p.meanY + apartY*weight, p.total + more.total + apartX*weight*p.count*apartY}
}

// productOf takes two passes. It measures from the first row, so that equal values have exactly their mean.
func productOf(xs, ys []float64) product {
	var meanX, meanY, total float64
	firstX, firstY, count := xs[0], ys[0], float64(len(xs))
	for i, x := range xs {
		meanX, meanY = meanX+(x-firstX), meanY+(ys[i]-firstY)
	}
	meanX, meanY = meanX/count, meanY/count
	for i, x := range xs {
		total += (x - firstX - meanX) * (ys[i] - firstY - meanY)
	}
	return product{count, firstX + meanX, firstY + meanY, total}
}

// squaresOf is productOf for one number, in one pass. As it measures from one of a chunk's own rows, it loses three digits at worst.
func squaresOf(xs []float64) product {
	var apart, squares float64
	first, count := xs[0], float64(len(xs))
	for ; len(xs) >= 4; xs = xs[4:] {
		a, b, c, d := xs[0]-first, xs[1]-first, xs[2]-first, xs[3]-first
		apart, squares = apart+((a+b)+(c+d)), squares+((a*a+b*b)+(c*c+d*d))
	}
	for _, x := range xs {
		apart, squares = apart+(x-first), squares+(x-first)*(x-first)
	}
	mean := apart / count
	return product{count, first + mean, first + mean, squares - apart*mean}
}

// products keeps a covariance or, with root, the standard deviation of one argument.
type products struct {
	cells[product]
	root bool
}

func (s *products) add(p *present) {
	xs, ys := p.args[0].Floats[:p.rows], p.args[1-bit(s.root)].Floats[:p.rows]
	cells := s.of
	switch {
	case p.ids == nil && s.root && p.rows > ChunkRows/2:
		cells[0] = cells[0].with(squaresOf(xs))
	case p.ids == nil:
		cells[0] = cells[0].with(productOf(xs, ys))
	}
	for i, id := range p.ids {
		cell := cells[id]
		weight, apartX := 1/(cell.count+1), xs[i]-cell.meanX
		meanY := cell.meanY + (ys[i]-cell.meanY)*weight
		cells[id] = product{cell.count + 1, cell.meanX + apartX*weight, meanY, cell.total + apartX*(ys[i]-meanY)}
	}
}

func (s *products) merge(other accumulator, into func(int) int) {
	for group, more := range other.(*products).of {
		if cell := &s.of[into(group)]; more.count > 0 {
			*cell = cell.with(more)
		}
	}
}

func (s *products) put(v *plan.Vector, row, group int) {
	cell := s.of[group]
	if v.Floats[row], v.Missing[row] = cell.total/(cell.count-1), cell.count < 2; s.root {
		v.Floats[row] = math.Sqrt(v.Floats[row])
	}
}
