package expr

import "slices"

// Spread is a number whose deviations from its mean go into a statistic, such as its variance.
// Engines take those in one pass, with a running mean, whose rounding errors swamp the deviations
// of numbers that lie close together and far from zero. LosesDigits tells when, and Centre mends it.
type Spread struct {
	number *Expr
	// squared is true where the errors grow with the square of the distance from zero.
	squared bool
}

// Relative gives a number as a DOUBLE, for a statistic that stays the same when a constant is added to it.
func Relative(x *Expr) *Expr { return relative(Spread{number: x.Number()}) }

// RelativeInProducts is Relative for a number that is multiplied by another before its deviations are taken.
func RelativeInProducts(x *Expr) *Expr { return relative(Spread{x.Number(), true}) }

func relative(spread Spread) *Expr {
	marked := *spread.number.CastTo(Double)
	marked.spread = &spread
	return &marked
}

// Is reports whether two spreads are of one number.
func (s *Spread) Is(other *Spread) bool {
	return s.squared == other.squared && (s.number == other.number || s.number.Op == Ref && s.number.Field == other.number.Field)
}

// Spreads lists the distinct Relative numbers in a statistic.
func (e *Expr) Spreads() (spreads []*Spread) {
	e.Walk(func(part *Expr) {
		if part.spread != nil && !slices.ContainsFunc(spreads, part.spread.Is) {
			spreads = append(spreads, part.spread)
		}
	})
	return spreads
}

// LosesDigits is a statistic that is true in a group where one pass may keep fewer than seven digits.
// The relative error is at most about nκε, where κ is the distance from zero in units of the spread
// (Chan, Golub and LeVeque 1983); sorted rows come near that bound.
func (s *Spread) LosesDigits() *Expr {
	const tolerated = 1e-7 * largestWhole
	least, most := Statistic(Min, s.number), Statistic(Max, s.number)
	low, high := least.CastTo(Double), most.CastTo(Double)
	// Engines plan this for every variable of a summary, so it names each statistic as seldom as it can.
	allowed := Apply(Divide, Double, Real(tolerated), Statistic(Count, s.number).CastTo(Double))
	if s.squared {
		allowed = Apply(Sqrt, Double, allowed)
	}
	safeDistance := Apply(Multiply, Double, Apply(Subtract, Double, high, low), Apply(Greatest, Double, allowed, Real(1)))
	return All(Relate(Less, least, most), Relate(Less, safeDistance, Apply(Greatest, Double, low, Apply(Negate, Double, high))))
}

// value is the number in a type in which it can be moved exactly.
func (s *Spread) value() *Expr {
	if s.number.Type.Floating() {
		return s.number.CastTo(Double)
	}
	return s.number
}

// Origin gives the point of the number's range that is nearest to zero, among the rows that agree on
// the keys. No difference from it can overflow.
func (s *Spread) Origin(keys []*Expr) *Expr {
	x, within := s.value(), Over{Partition: keys}
	notNegative := Apply(Greatest, x.Type, Windowed(Min, x, within), Int(0).CastTo(x.Type))
	return Apply(Least, x.Type, notNegative, Windowed(Max, x, within))
}

// Centre gives a statistic with the number measured from its Origin. That is exact, even for whole
// numbers that a DOUBLE does not hold.
func (s *Spread) Centre(statistic, origin *Expr) *Expr {
	if !slices.ContainsFunc(statistic.Spreads(), s.Is) {
		return statistic
	}
	return statistic.Rewrite(func(part *Expr) *Expr {
		if part.spread == nil || !s.Is(part.spread) {
			return part
		}
		return Apply(Subtract, origin.Type, s.value(), origin).CastTo(Double)
	})
}
