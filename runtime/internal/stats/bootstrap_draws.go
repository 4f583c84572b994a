package stats

import (
	"context"
	"slices"
)

// Limits on a bootstrap: the values that it holds, of 8 bytes each, and the observations that frequency weights have it draw.
const (
	MaxResampledValues = 200_000_000
	MaxDraws           = 100_000_000
)

// heldSample is a copy of a Source's chunks.
type heldSample struct {
	chunks       [][][]float64
	rows, values int
}

func holdSample(ctx context.Context, data Source) (*heldSample, error) {
	h := &heldSample{}
	return h, data(ctx, func(chunk [][]float64) error {
		if h.add(chunk); h.values > MaxResampledValues {
			return problem(TooLargeToResample, "a bootstrap holds at most %d million values, and the model's rows and variables are more", MaxResampledValues/1_000_000)
		}
		return nil
	})
}

func (h *heldSample) add(chunk [][]float64) {
	rows := len(chunk[0])
	h.rows, h.values = h.rows+rows, h.values+rows*len(chunk)
	for from := 0; from < rows; from += batchRows {
		own := newColumns(len(chunk), min(batchRows, rows-from))
		for j, values := range chunk {
			copy(own[j], values[from:])
		}
		h.chunks = append(h.chunks, own)
	}
}

// scan is a Source.
func (h *heldSample) scan(ctx context.Context, yield func([][]float64) error) error {
	for _, chunk := range h.chunks {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := yield(chunk); err != nil {
			return err
		}
	}
	return nil
}

// each calls a function with every row's position and its value of a variable.
func (h *heldSample) each(variable int, visit func(row int, value float64)) {
	row := 0
	for _, chunk := range h.chunks {
		for _, value := range chunk[variable] {
			visit(row, value)
			row++
		}
	}
}

// urn holds the units that a bootstrap draws: clusters, or else observations. They are numbered from 0 in the order of their first rows.
type urn struct {
	*heldSample
	units int
	// unitOf has each row's cluster, if there are any.
	unitOf []int32
	// copies has, for frequency weights without clusters, the observations up to and including each row.
	copies []int32
	nested []nestedGroups
}

// nestedGroups is a variable each of whose codes lies in one cluster.
type nestedGroups struct {
	variable int
	// unitOf is 1 more than each code's cluster.
	unitOf []int32
}

func newUrn(held *heldSample, spec Spec, groups []int) (*urn, error) {
	u := &urn{heldSample: held, units: held.rows}
	switch {
	case len(spec.Clusters) > 0:
		u.findClusters(spec.Clusters[0].Variable)
		for _, variable := range groups {
			u.noteIfNested(variable)
		}
	case spec.Weight.is(Frequency):
		total := 0.0
		u.each(spec.Weight.Parts[0].Variable, func(_ int, weight float64) {
			total = min(total+weight, MaxDraws+1)
			u.copies = append(u.copies, int32(total))
		})
		if u.units = int(total); u.units > MaxDraws {
			return nil, problem(TooLargeToResample, "a bootstrap draws at most %d million observations, and %s adds up to more", MaxDraws/1_000_000, spec.Weight.Name)
		}
	}
	return u, nil
}

func (u *urn) findClusters(variable int) {
	var numbers []int32
	u.units, u.unitOf = 0, make([]int32, u.rows)
	u.each(variable, func(row int, value float64) {
		code := int(value)
		if numbers = extend(numbers, code+1); numbers[code] == 0 {
			u.units++
			numbers[code] = int32(u.units)
		}
		u.unitOf[row] = numbers[code] - 1
	})
}

func (u *urn) noteIfNested(variable int) {
	groups, nested := nestedGroups{variable: variable}, true
	u.each(variable, func(row int, value float64) {
		code, unit := int(value), u.unitOf[row]+1
		groups.unitOf = extend(groups.unitOf, code+1)
		nested = nested && (groups.unitOf[code] == 0 || groups.unitOf[code] == unit)
		groups.unitOf[code] = unit
	})
	if nested {
		u.nested = append(u.nested, groups)
	}
}

// drawnCopies is the weight of a resample under frequency weights. It is a variable of its own, since the typed one may be a term too.
func (u *urn) drawnCopies() *Weight {
	return &Weight{Term: Term{Name: "weight", Parts: []Part{{Variable: len(u.chunks[0])}}}, Kind: Frequency}
}

// draw counts how often each cluster or row is drawn. Of n units, draw i is number ⌊n·uniform(i)⌋.
// That rule is part of the results: a script with a seed must keep its numbers.
func (u *urn) draw(ctx context.Context, uniform func(int64) float64) []int32 {
	counts := make([]int32, min(u.units, u.rows))
	for i := range int64(u.units) {
		if i%batchRows == 0 && ctx.Err() != nil {
			break
		}
		unit := int(float64(u.units) * uniform(i))
		if u.copies != nil {
			unit, _ = slices.BinarySearch(u.copies, int32(unit+1))
		}
		counts[unit]++
	}
	return counts
}

// resample gives the rows in their order, each as often as it was drawn.
func (u *urn) resample(ctx context.Context, uniform func(int64) float64) Source {
	counts := u.draw(ctx, uniform)
	// The copies of a nested group take successive codes.
	firstCodes := make([][]int32, len(u.nested))
	for n, groups := range u.nested {
		firstCodes[n] = make([]int32, len(groups.unitOf)+1)
		for code, unit := range groups.unitOf {
			if firstCodes[n][code+1] = firstCodes[n][code]; unit > 0 {
				firstCodes[n][code+1] += counts[unit-1]
			}
		}
	}
	return func(ctx context.Context, yield func([][]float64) error) error {
		var rows, ordinals []int32
		first, drawn := 0, make([][]float64, len(u.chunks[0]), len(u.chunks[0])+1)
		return u.scan(ctx, func(chunk [][]float64) error {
			rows, ordinals = u.repeat(rows[:0], ordinals[:0], counts, first, len(chunk[0]))
			first += len(chunk[0])
			for j, values := range chunk {
				drawn[j] = gather(drawn[j], values, rows)
			}
			for n, groups := range u.nested {
				for i, code := range drawn[groups.variable] {
					drawn[groups.variable][i] = float64(firstCodes[n][int(code)] + ordinals[i])
				}
			}
			switch {
			case len(rows) == 0:
				return nil
			case u.copies != nil:
				return yield(append(drawn, appendConverted([]float64(nil), ordinals)))
			}
			return yield(drawn)
		})
	}
}

// repeat lists a chunk's rows that were drawn, and which copy each is. Under frequency weights it lists each once, with its count.
func (u *urn) repeat(rows, ordinals, counts []int32, first, length int) (_, _ []int32) {
	for i := range length {
		unit := first + i
		if u.unitOf != nil {
			unit = int(u.unitOf[unit])
		}
		if u.copies == nil {
			for ordinal := range counts[unit] {
				rows, ordinals = append(rows, int32(i)), append(ordinals, ordinal)
			}
		} else if counts[unit] > 0 {
			rows, ordinals = append(rows, int32(i)), append(ordinals, counts[unit])
		}
	}
	return rows, ordinals
}

// gather is pick into the room of an earlier result.
func gather(room, values []float64, rows []int32) []float64 {
	room = slices.Grow(room[:0], len(rows))[:len(rows)]
	for i, row := range rows {
		room[i] = values[row]
	}
	return room
}
