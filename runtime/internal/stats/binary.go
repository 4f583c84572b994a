package stats

import "math"

// Binary is the family of an outcome that is 0 or 1. Its Link is Logistic or Normal.
type Binary struct{ Link Link }

func (f Binary) state(y *outcome) (statement, error) {
	if y.least < 0 || y.most > 1 || y.fractional {
		return statement{}, problem(BadOutcome, "%s must be 0 or 1, or true or false, but it has other values, from %g to %g", y.name, y.least, y.most)
	}
	shares, null := y.shares(2)
	s := statement{
		equations: []equation{{start: f.Link.of(shares[1])}}, kernel: fixedKernel(logitKernel), row: f.row, predictions: predicts(Probability, f.Link),
		null: null, typicalWeight: shares[0] * shares[1],
	}
	if f.Link == Normal {
		s.kernel = fixedKernel(probitKernel)
	}
	return s, y.requireVariation()
}

// logitKernel has ln L = −ln(1 + exp(−q·xb)), where q = 2y − 1 (Cameron and Trivedi 2005, 14.3).
func logitKernel(d *derivatives) float64 {
	y, score, weight, linear, odds := d.y, d.scores[0], d.curvature(0, 0), d.column(), d.column()
	for i, eta := range d.xb[0] {
		q := 2*y[i] - 1
		tail := math.Exp(-math.Abs(eta))
		likelier := 1 / (1 + tail)
		// wrong is 1 where the outcome is the less likely one, else 0. A branch would be mispredicted.
		wrong := float64(math.Float64bits(q*eta) >> 63)
		linear[i], odds[i] = wrong*q*eta, 1+tail
		score[i] = q * likelier * (wrong + (1-wrong)*tail)
		weight[i] = tail * likelier * likelier
	}
	return d.sum(linear) - d.sumLogs(odds)
}

// probitKernel has ln L = ln Φ(q·xb), where q = 2y − 1 (Cameron and Trivedi 2005, 14.3).
func probitKernel(d *derivatives) float64 {
	score, weight, exponents, factors := d.scores[0], d.curvature(0, 0), d.column(), d.column()
	for i, eta := range d.xb[0] {
		q := 2*d.y[i] - 1
		z := q * eta
		var mills float64
		if z > farTail {
			factors[i] = normalBelow(z)
			mills = normalDensity(z) / factors[i]
		} else {
			mills = farMills(z)
			exponents[i], factors[i] = -z*z/2, 1/(mills*math.Sqrt2*math.SqrtPi)
		}
		score[i], weight[i] = q*mills, mills*(mills+z)
	}
	return d.sum(exponents) + d.sumLogs(factors)
}
