package summaries

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// comparison is how a variable differs between the groups. A number that does not exist is not finite.
type comparison struct {
	smd, p float64
	// test names the test, and sparse says that its approximation is poor.
	test   string
	sparse bool
}

// compared gives the number of groups whose key is not missing. They come first.
func (d *description) compared() int {
	return slices.IndexFunc(d.columns, func(column sampleColumn) bool { return column.key == nil })
}

func (d *description) compare(ctx context.Context) (err error) {
	if !d.smd && !d.tested {
		return nil
	}
	if d.compared() < 2 {
		return lang.Errorf(lang.ExecutionError, "a comparison needs two groups, but %s has %d in these rows", lang.QuoteName(d.groups[0].Name), d.compared())
	}
	for _, v := range d.variables {
		groups := slices.DeleteFunc(slices.Clone(v.in[:d.compared()]), func(s columnSummary) bool { return s.present.observations == 0 })
		v.smd, v.p = standardisedDifference(v, groups), math.NaN()
		switch {
		case !d.tested:
		case d.design != nil:
			err = d.testByDesign(ctx, v, groups)
		case v.form == byMean:
			v.test = d.byGroupCount("t test", "ANOVA")
			v.p = pValue(anovaOf(groups).Test())
		case v.form == byMedian:
			if v.test = d.byGroupCount("Wilcoxon rank-sum test", "Kruskal–Wallis test"); areMeasurable(groups) {
				err = d.testRanks(ctx, v)
			}
		default:
			err = v.testCategories(ctx, weightsOf(groups))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// areMeasurable reports whether there are numbers to compare. NaN, which would rank highest, leaves a group without a mean.
func areMeasurable(groups []columnSummary) bool {
	return len(groups) > 1 && !slices.ContainsFunc(groups, func(s columnSummary) bool { return finiteOrNil(orNaN(s.mean)) == nil })
}

// byGroupCount chooses between words for two groups and words for more.
func (d *description) byGroupCount(ofTwo, ofMore string) string {
	if d.compared() == 2 {
		return ofTwo
	}
	return ofMore
}

// pValue is NaN where the data allow no test. That is no error, since the table's other lines still hold.
func pValue(test stats.Test, problem error) float64 {
	if problem != nil {
		return math.NaN()
	}
	return test.P
}

func orNaN(value result.Value) float64 {
	if number, present := result.Float(value); present {
		return number
	}
	return math.NaN()
}

func standardisedDifference(v *described, groups []columnSummary) float64 {
	if !v.isMeasured() {
		return stats.ShareDifference(weightsOf(groups))
	}
	var means, stdDevs []float64
	for _, group := range groups {
		means, stdDevs = append(means, orNaN(group.mean)), append(stdDevs, orNaN(group.sd))
	}
	return stats.MeanDifference(means, stdDevs)
}

// weightsOf has a row for each group, and a column for each category.
func weightsOf(groups []columnSummary) [][]float64 {
	weights := make([][]float64, len(groups))
	for i, group := range groups {
		for _, category := range group.categories {
			weights[i] = append(weights[i], category.weight)
		}
	}
	return weights
}

func anovaOf(summaries []columnSummary) stats.ANOVA {
	groups := make([]stats.Group, len(summaries))
	for i, s := range summaries {
		groups[i] = stats.Group{Moments: stats.NewMoments(s.present.observations, orNaN(s.mean), orNaN(s.sd)), Observations: s.present.observations}
	}
	return stats.NewANOVA(groups)
}

// rank is the mid-rank. Under a weight it is the weight of the lower values, and half that of the equal ones.
func (m measure) rank() *expr.Expr {
	if m.weight == nil {
		return expr.MeanRank(m.x, nil)
	}
	weight, tied := m.presentWeight().CastTo(expr.Double), expr.Over{Partition: []*expr.Expr{m.x}}
	reached := expr.Windowed(expr.RunningSum, weight, expr.Over{Order: []*expr.Expr{m.x}})
	return minus(expr.Windowed(expr.Max, reached, tied), over(expr.Windowed(expr.Sum, weight, tied), expr.Real(2)))
}

func (d *description) comparedRows(v *described) plan.Relation {
	return d.Where(expr.Schema{v.Column, d.groups[0]}.Complete())
}

func (d *description) testRanks(ctx context.Context, v *described) error {
	ranked, ranks := d.comparedRows(v).Compute(plan.Named{Expr: d.measure(v.Column, nil).rank()})
	m := d.measure(ranks[0], d.groups)
	rows, err := d.fewGroups(ctx, ranked, d.groups[0], m.count(), m.totalWeight(), m.mean(), m.sd())
	groups := make([]columnSummary, len(rows))
	for i, row := range rows {
		groups[i] = columnSummary{present: amountOf(row[1:]), mean: row[3], sd: row[4]}
	}
	v.p = pValue(stats.KruskalWallis(anovaOf(groups)))
	return err
}

func (v *described) testCategories(ctx context.Context, observed [][]float64) error {
	if !v.exact {
		v.test, v.sparse = "Pearson's chi-squared test", stats.IsSparse(observed)
		_, _, v.p = stats.PearsonChi2(observed)
		return nil
	}
	fisher, err := stats.FisherExact(ctx, observed)
	if errors.Is(err, stats.ErrTooManyTables) {
		return lang.Errorf(lang.LimitExceeded, "for %s, %v", lang.QuoteName(v.Name), err).
			Hintf("leave it out of exact(), and write test; if many cells have few rows, first join categories with recode")
	}
	v.test, v.p = "Fisher's exact test", fisher.P
	return err
}
