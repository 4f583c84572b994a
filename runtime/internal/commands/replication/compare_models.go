package replication

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// compareModels gives a finding for each recorded model. The script may leave others, which it needed on the way.
func compareModels(recorded, present []model, key secret) (findings []finding) {
	for _, was := range recorded {
		f := finding{subject: "model " + was.Name}
		if was.Name == "" {
			f.subject = "last model"
		}
		if at := slices.IndexFunc(present, func(m model) bool { return m.Name == was.Name }); at >= 0 {
			f.compareModel(was, present[at], key)
		} else {
			f.differ("the script leaves no such model")
		}
		findings = append(findings, f)
	}
	return findings
}

func (f *finding) compareModel(was, now model, key secret) {
	f.about = now.Command + " " + now.Outcome + ", " + wording.Plural(len(now.Terms), "term")
	if was.Command != now.Command || was.Outcome != key.veil(now.Outcome) {
		f.differ("was %s %s, and is %s %s", was.Command, was.Outcome, now.Command, now.Outcome)
	}
	name := func(t term) string { return t.Name }
	places := f.pairNames("term", namesOf(was.Terms, name), namesOf(now.Terms, name), key)
	sameTerms := f.differences == nil
	for i, t := range now.Terms {
		switch place := places[i]; {
		case place < 0:
		case was.Terms[place].Omitted != t.Omitted:
			f.differ("%s is omitted in only one of the fits", t.Name)
		case !f.agree(was.Terms[place].Coefficient, t.Coefficient, t.stdErr(), modelTolerance):
			f.differ("the coefficient of %s %s", t.Name, change(was.Terms[place].Coefficient, t.Coefficient))
		}
	}
	// Later releases may save more statistics.
	for _, name := range slices.Sorted(maps.Keys(was.Statistics)) {
		f.compareStatistic(name, was.Statistics[name], cmp.Or(now.Statistics[name], "absent"))
	}
	if sameTerms {
		f.compareCovariances(was.Terms, now.Terms)
	}
}

// stdErr is for a term that was computed here, and not read from a manifest.
func (t term) stdErr() float64 { return math.Sqrt(float64(t.Covariances[len(t.Covariances)-1])) }

func (f *finding) compareStatistic(name, was, now string) {
	a, b, numeric := asNumbers(was, now)
	areCounts := a == number(math.Trunc(float64(a))) && b == number(math.Trunc(float64(b))) && math.Abs(float64(a)) < 1e15
	// A tiny p-value moves by many times the share by which its statistic does, and an R-squared of 0 is a difference.
	const floor = 1e-6
	switch {
	case was == now:
	case !numeric:
		f.differ("e(%s) was %s, and is %s", name, was, now)
	case areCounts || !f.agree(a, b, floor, modelTolerance):
		f.differ("e(%s) %s", name, change(a, b))
	}
}

func (f *finding) compareCovariances(was, now []term) {
	for i, t := range now {
		if len(was[i].Covariances) != len(t.Covariances) {
			f.differ("%s has %s in %s", t.Name, wording.Plural(len(was[i].Covariances), "covariance"), manifestName)
			continue
		}
		for j, covariance := range slices.Backward(t.Covariances) {
			switch recorded := was[i].Covariances[j]; {
			case f.agree(recorded, covariance, t.stdErr()*now[j].stdErr(), modelTolerance):
			case i == j:
				f.differ("the variance of %s %s", t.Name, change(recorded, covariance))
			default:
				f.differ("the covariance of %s and %s %s", t.Name, now[j].Name, change(recorded, covariance))
			}
		}
	}
}
