package chart

// cut gives the parts of shapes that lie within the box. Canvases cannot clip.
func (b box) cut(shapes []shape) (parts []shape) {
	// A line along the very edge is kept whole.
	b = b.grown(1)
	for _, whole := range shapes {
		if whole.width > 0 {
			for _, run := range b.cutLine(whole.points) {
				parts = append(parts, shape{run, whole.colour, whole.width})
			}
		} else if corners := b.cutPolygon(whole.points); len(corners) > 2 {
			parts = append(parts, shape{points: corners, colour: whole.colour})
		}
	}
	return parts
}

// depths says how far a point lies within each of the four sides.
func (b box) depths(p point) [4]float64 {
	return [4]float64{p.x - b.left, b.right - p.x, p.y - b.top, b.bottom - p.y}
}

// cutLine follows Liang and Barsky (1984).
func (b box) cutLine(points []point) (runs [][]point) {
	inside := false
	for i := 1; i < len(points); i++ {
		from, to := b.depths(points[i-1]), b.depths(points[i])
		enters, leaves := 0.0, 1.0
		for side := range from {
			switch crossing := from[side] / (from[side] - to[side]); {
			case from[side] < 0 && to[side] < 0:
				leaves = -1
			case from[side] < 0:
				enters = max(enters, crossing)
			case to[side] < 0:
				leaves = min(leaves, crossing)
			}
		}
		if enters <= leaves {
			if !inside {
				runs = append(runs, []point{points[i-1].towards(points[i], enters)})
			}
			runs[len(runs)-1] = append(runs[len(runs)-1], points[i-1].towards(points[i], leaves))
		}
		inside = b.holds(points[i])
	}
	return runs
}

// cutPolygon follows Sutherland and Hodgman (1974).
func (b box) cutPolygon(corners []point) []point {
	for side := range 4 {
		var kept []point
		for i, to := range corners {
			from := corners[(i+len(corners)-1)%len(corners)]
			before, after := b.depths(from)[side], b.depths(to)[side]
			if before < 0 != (after < 0) {
				kept = append(kept, from.towards(to, before/(before-after)))
			}
			if after >= 0 {
				kept = append(kept, to)
			}
		}
		corners = kept
	}
	return corners
}
