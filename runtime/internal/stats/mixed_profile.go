package stats

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// profile is a Mixed model's deviance, −2 ln L, as a function of the ratio θ = var(u)/var(e) alone (Bates et al. 2015, 3.4).
// At any θ, generalized least squares is least squares on the deviations from the groups' means, stacked on
// those means with the weights w = n/(1 + nθ). Since dw/dθ = −w², its derivatives come from the same rows.
type profile struct {
	units
	restricted bool
	// kept lists the columns of the terms that are not collinear, and then the outcome's.
	kept []int
	// deviations and between are those columns. Each row of between stands for groups of the size in betweenSizes.
	deviations, between [][]float64
	betweenSizes        []float64
	// bySize has each size of group, and how many have it.
	bySize []sizeCount
	// df divides the sum of squares: N, less the coefficients if the likelihood is restricted.
	df float64
	// leastSquares is the within regression's sum of squares, which is the limit as θ grows.
	leastSquares float64
}

type sizeCount struct{ size, groups float64 }

func (m Mixed) newProfile(ctx context.Context, u units) (*profile, error) {
	p := &profile{units: u, restricted: m.Restricted, df: float64(u.observations)}
	for _, column := range u.triangle.columns {
		p.deviations = append(p.deviations, column[1:])
	}
	if err := p.reduceMeans(ctx); err != nil {
		return nil, err
	}
	pooled, err := p.stack(ctx, 0)
	if err != nil {
		return nil, err
	}
	p.kept = newSpan(pooled.columns, pooled.noise(u.frame.terms), interval(1-m.constants(), u.width)).kept
	rank, inside := len(p.kept), u.solve(interval(0, u.width))
	switch groups, varying := len(u.sizes), inside.rank()-1; {
	case rank == 0:
		return nil, problem(NotIdentified, "the model has no term that is not zero in every row")
	case groups == 1:
		return nil, problem(NotIdentified, "%s has only one value in these rows, so there is no variance between its groups", m.Group.Name)
	case groups == u.observations:
		return nil, problem(NotIdentified, "each %s has only one row, so its variance cannot be told from the residual's", m.Group.Name)
	case groups <= rank-varying:
		return nil, problem(NotIdentified, "the terms account for every difference between the %d groups of %s, so no variance is left to estimate", groups, m.Group.Name)
	case u.observations <= groups+varying:
		return nil, tooFewRows(u.observations, groups+varying)
	case math.Sqrt(inside.residual) <= u.noise[u.outcome]:
		return nil, problem(BadOutcome, "%s has no residual variation within %s", m.Outcome.Name, m.Group.Name)
	}
	if m.Restricted {
		p.df -= float64(rank)
	}
	p.kept, p.leastSquares = append(p.kept, u.outcome), inside.residual
	p.deviations, p.between = pick(p.deviations, p.kept), pick(p.between, p.kept)
	return p, nil
}

// reduceMeans puts a triangle in the place of many groups of one size, which have one weight. A step of the search then costs little however many there are.
func (p *profile) reduceMeans(ctx context.Context) error {
	groupsOf, width := map[float64][]int{}, len(p.means)
	for group, size := range p.sizes {
		groupsOf[size] = append(groupsOf[size], group)
	}
	p.between = make([][]float64, width)
	for _, size := range slices.Sorted(maps.Keys(groupsOf)) {
		columns := make([][]float64, width)
		for j, means := range p.means {
			columns[j] = pick(means, groupsOf[size])
		}
		if len(groupsOf[size]) > width {
			t := newTriangle(width)
			if err := t.absorbTall(ctx, columns); err != nil {
				return err
			}
			columns = t.columns
		}
		for j, column := range columns {
			p.between[j] = append(p.between[j], column...)
		}
		p.betweenSizes = append(p.betweenSizes, slices.Repeat([]float64{size}, len(columns[0]))...)
		p.bySize = append(p.bySize, sizeCount{size, float64(len(groupsOf[size]))})
	}
	return nil
}

// absorbTall is absorb for columns of any length.
func (t *triangle) absorbTall(ctx context.Context, columns [][]float64) error {
	part := make([][]float64, len(columns))
	for from := 0; from < len(columns[0]) && ctx.Err() == nil; from += blockRows {
		for j, column := range columns {
			part[j] = column[from:min(from+blockRows, len(column))]
		}
		t.absorb(part)
	}
	return ctx.Err()
}

// weighted gives each row's w, and a copy of the means times w to a power.
func (p *profile) weighted(ratio, power float64) (weights []float64, columns [][]float64) {
	var factors []float64
	for _, size := range p.betweenSizes {
		w := size / (1 + size*ratio)
		weights, factors = append(weights, w), append(factors, math.Pow(w, power))
	}
	columns = newColumns(len(p.between), len(weights))
	for j, column := range columns {
		floats.MulTo(column, p.between[j], factors)
	}
	return weights, columns
}

func (p *profile) stack(ctx context.Context, ratio float64) (*triangle, error) {
	_, columns := p.weighted(ratio, 0.5)
	for j := range columns {
		columns[j] = append(columns[j], p.deviations[j]...)
	}
	t := newTriangle(len(columns))
	return t, t.absorbTall(ctx, columns)
}

// profiled is the best fit at one ratio.
type profiled struct {
	ratio, deviance, slope float64
	span                   *span
	coefficients           []float64
	// squares is the generalized sum of squares, and drift the slope of its logarithm.
	squares, drift float64
	// The orthonormalized terms and the residuals of the means are each times their weights.
	weights, residuals []float64
	terms              [][]float64
}

// at gives df·(1 + ln(2π·squares/df)) + Σ ln(1 + nθ), to which the restricted deviance adds ln |R′R|.
func (p *profile) at(ctx context.Context, ratio float64) (*profiled, error) {
	t, err := p.stack(ctx, ratio)
	if err != nil {
		return nil, err
	}
	k := len(p.kept) - 1
	h := &profiled{ratio: ratio, span: newSpan(t.columns, make([]float64, k), interval(0, k))}
	inside, outside := h.span.split(t.columns[k])
	h.coefficients, h.squares = h.span.solve(inside), squared(length(outside))
	if h.span.rank() < k || !finite(h.squares) {
		return nil, noConvergence()
	}
	weights, columns := p.weighted(ratio, 1)
	h.weights, h.terms, h.residuals = weights, columns[:k], columns[k]
	for j, column := range h.terms {
		floats.AddScaled(h.residuals, -h.coefficients[j], column)
	}
	h.span.orthonormalize(h.terms)
	h.drift = -floats.Dot(h.residuals, h.residuals) / h.squares
	h.deviance, h.slope = p.df*(1+math.Log(2*math.Pi*h.squares/p.df)), p.df*h.drift
	for _, c := range p.bySize {
		h.deviance += c.groups * math.Log1p(c.size*ratio)
		h.slope += c.groups * c.size / (1 + c.size*ratio)
	}
	for j := 0; p.restricted && j < k; j++ {
		h.deviance += 2 * math.Log(math.Abs(h.span.diagonal(j)))
		h.slope -= floats.Dot(h.terms[j], h.terms[j])
	}
	return h, nil
}

// curvature is the deviance's second derivative.
func (p *profile) curvature(h *profiled) float64 {
	room := make([]float64, len(h.weights))
	// As θ moves, so do the weights, and so does the projection on the terms.
	bend := func(column []float64, share float64) float64 {
		total := floats.Dot(floats.MulTo(room, column, h.weights), column)
		for _, term := range h.terms {
			total -= share * squared(floats.Dot(term, column))
		}
		return total
	}
	total := p.df * (2*bend(h.residuals, 1)/h.squares - squared(h.drift))
	for _, c := range p.bySize {
		total -= c.groups * squared(c.size/(1+c.size*h.ratio))
	}
	for j := 0; p.restricted && j < len(h.terms); j++ {
		total += 2 * bend(h.terms[j], 0.5)
	}
	return total
}
