package stats

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// scattered is a vector of which few values are not zero, in the order of their places.
// A row scores in one cell only, so its work does not grow with the cells, as it would in Spec.sandwich.
type scattered []entry

type entry struct {
	place int
	value float64
}

func (s *scattered) add(place int, value float64) {
	at, found := slices.BinarySearchFunc(*s, place, func(e entry, place int) int { return e.place - place })
	if !found {
		*s = slices.Insert(*s, at, entry{place: place})
	}
	(*s)[at].value += value
}

// addSquare adds scale·ss′ to a sum.
func (s scattered) addSquare(sum *mat.SymDense, scale float64) {
	raw := sum.RawSymmetric()
	for i, e := range s {
		row, scaled := raw.Data[e.place*raw.Stride:], scale*e.value
		for _, other := range s[i:] {
			row[other.place] += scaled * other.value
		}
	}
}

// unitScan goes through the units. Each has a stratum, and stands for so many that have those scores.
type unitScan func(yield func(stratum int, copies float64, scores scattered)) error

// addSpread adds the meat of Spec.linearize, times a sign, as Σdd′ − n·d̄d̄′ in each stratum. Here d is u less its mean
// in the places where most units have a value. In the others nothing can cancel, and d stays scattered.
func addSpread(sum *mat.SymDense, sign float64, strata []Stratum, units unitScan) error {
	totals, counts, seen := make([]scattered, len(strata)), make([]scattered, len(strata)), make([]float64, len(strata))
	err := units(func(h int, copies float64, scores scattered) {
		seen[h] += copies
		for _, e := range scores {
			totals[h].add(e.place, copies*e.value)
			counts[h].add(e.place, copies)
		}
	})
	if err != nil {
		return err
	}
	shifts := make([]scattered, len(strata))
	for h, stratum := range strata {
		var rare scattered
		n := float64(stratum.Units)
		for j, e := range totals[h] {
			if mean := (entry{e.place, e.value / n}); counts[h][j].value > n/2 {
				shifts[h] = append(shifts[h], mean)
			} else {
				rare = append(rare, mean)
			}
		}
		rare.addSquare(sum, -sign*stratum.factor()*n)
		shifts[h].addSquare(sum, sign*stratum.factor()*(n-seen[h]))
	}
	var shifted scattered
	return units(func(h int, copies float64, scores scattered) {
		shifted = append(shifted[:0], scores...)
		for _, e := range shifts[h] {
			shifted.add(e.place, -e.value)
		}
		shifted.addSquare(sum, sign*strata[h].factor()*copies)
	})
}
