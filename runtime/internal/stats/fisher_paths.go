package stats

import (
	"cmp"
	"slices"
)

// tableNode stands for the partly filled tables that leave the same totals for their rows, in whatever order.
type tableNode struct {
	// rows are those totals, ascending.
	rows []int
	// least and most enclose the log chances of the ways to fill the rest.
	least, most float64
	// slots are a hash table of count paths, in which an empty slot has no mass. Most of a search's time goes here.
	slots []tablePath
	count int
}

// tablePath stands for the ways to a node that are equally likely.
type tablePath struct {
	// logChance is that of each of them, and mass the chance of them all.
	logChance, mass float64
	// before is the mass of the node's less likely paths.
	before float64
}

// add takes on paths that have gone a step further, in a number of ways with that chance in all.
func (n *tableNode) add(paths []tablePath, logChance, chance float64) {
	for _, path := range paths {
		if 3*n.count >= 2*len(n.slots) {
			held := n.slots
			n.slots, n.count = make([]tablePath, max(4, 2*len(held))), 0
			for _, path := range held {
				n.put(path.logChance, path.mass)
			}
		}
		n.put(path.logChance+logChance, path.mass*chance)
	}
}

// put joins a path to one that differs from it by rounding alone. If it misses one, only time is lost.
func (n *tableNode) put(logChance, mass float64) {
	const grain, golden = 1 << 30, 0x9E3779B97F4A7C15
	if mass == 0 {
		return
	}
	key := int64(logChance * grain)
	for at := int(uint64(key) * golden >> 33); ; at++ {
		switch slot := &n.slots[at&(len(n.slots)-1)]; {
		case slot.mass == 0:
			slot.logChance, slot.mass = logChance, mass
			n.count++
			return
		case int64(slot.logChance*grain) == key:
			slot.mass += mass
			return
		}
	}
}

// take empties the node, and gives its paths from the least likely on.
func (n *tableNode) take() []tablePath {
	paths := slices.DeleteFunc(n.slots, func(path tablePath) bool { return path.mass == 0 })
	slices.SortFunc(paths, func(a, b tablePath) int { return cmp.Compare(a.logChance, b.logChance) })
	for i := 1; i < len(paths); i++ {
		paths[i].before = paths[i-1].before + paths[i-1].mass
	}
	n.slots, n.count = nil, 0
	return paths
}

// upTo counts the sorted paths whose log chance is at most a bound.
func upTo(paths []tablePath, bound float64) int {
	count, _ := slices.BinarySearchFunc(paths, bound, func(path tablePath, bound float64) int {
		if path.logChance <= bound {
			return -1
		}
		return 1
	})
	return count
}

// massOf adds up a run of sorted paths. The difference loses only digits that the
// result has no use for, since the less likely paths of a node are counted wherever these are.
func massOf(paths []tablePath) float64 {
	last := paths[len(paths)-1]
	return last.before - paths[0].before + last.mass
}
