package summaries

import (
	"cmp"
	"context"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/models"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// MaxTable1Categories bounds the groups of a table1, and the categories of each of its variables.
const MaxTable1Categories = 100

var table1Command = command.Command{
	Name: "table1", Survey: true, Tables: true, Reach: command.Looks,
	Summary: "Describe a sample, as the first table of a paper does",
	Manual: "Shows mean (SD) for a number, and n (%) for each category of text or of a number that has value labels. A boolean has one line, for true. " +
		"Percentages are of the rows that have a value, and the others are counted on a line of their own. Medians and quartiles are those of tabstat.\n\n" +
		"test compares means by the pooled t test or ANOVA, medians by Wilcoxon's rank-sum test or that of Kruskal and Wallis, and categories by Pearson's chi-squared, " +
		"with no continuity correction. smd is the difference of two means over the root of their mean variance, also where medians are shown, and Yang and Dalton's " +
		"form of that for categories. With more than two groups it is the mean over their pairs. Neither takes in missing values, or the rows whose group is missing.\n\n" +
		"Weights act as in summarize. Under a pweight or svy, n is a sum of weights, and the tests allow for the design: they are the adjusted Wald F, " +
		"a Wald test of weighted ranks, and Rao and Scott's F. Under an aweight, n is scaled to the rows that have a value, and there are no tests. With obs, n counts rows. into() keeps every digit.",
	Examples: []string{"table1 age income region, by(urban)", "table1 income urban age, categorical(age)",
		`table1 age income region, by(urban) decimals(age 0 % 0) title("The shops") note("Income is in dollars.")`,
		"table1 age income region, by(urban) median(income) smd test exact(region)", "table1 age region [pweight=hours], by(urban) obs smd",
		"svyset _n [pweight=age]\nsvy, subpop(id > 1): table1 income region, by(urban) test"},
	Declare: func(g *syntax.Grammar) command.Run {
		typed := table1Syntax{
			variables:   syntax.Required(g, syntax.Variables, "the variables to describe"),
			clauses:     declareSample(g),
			by:          syntax.Option(g, "by", syntax.Variable, "a column for each of this variable's values"),
			categorical: syntax.Option(g, "categorical", syntax.Variables, "numbers that are codes of categories"),
			median:      syntax.Option(g, "median", syntax.Variables, "numbers to describe by their median and quartiles"),
			medians:     g.Flag("medians", "show a median and quartiles in place of every mean"),
			smd:         g.Flag("smd", "add the standardised difference between the groups"),
			test:        g.Flag("test|tests", "add the p-value of a test that the groups do not differ"),
			exact:       syntax.Option(g, "exact", syntax.Variables, "add the tests, with Fisher's exact one for these variables' categories"),
			obs:         g.Flag("obs", "count rows beside weighted percentages"),
			noTotal:     g.Flag("nototal", "leave out the column for the whole sample"),
			noLabel:     command.NoLabel(g),
			decimals:    syntax.Option(g, "decimals", decimalsForm, "decimal places: N for all means and medians, VARS N for those variables, % N for all percentages"),
			caption:     command.DeclareCaption(g),
		}
		g.Check(func() error { return typed.check(g.Surveyed) })
		return func(ctx context.Context, c *command.Call) error {
			d, err := typed.begin(ctx, c)
			if err != nil {
				return err
			}
			if err := d.read(ctx); err != nil {
				return err
			}
			if err := d.compare(ctx); err != nil {
				return err
			}
			d.show(typed.caption)
			return nil
		}
	},
}

type table1Syntax struct {
	variables, categorical, median, exact     *syntax.Arg[syntax.VarList]
	clauses                                   sampleClauses
	by                                        *syntax.Arg[syntax.Text]
	medians, smd, test, obs, noTotal, noLabel *bool
	decimals                                  *syntax.Arg[[]decimalsRule]
	caption                                   command.Caption
}

func (t table1Syntax) tested() bool { return *t.test || t.exact.Given }

func (t table1Syntax) check(surveyed bool) error {
	switch weight := t.clauses.weight; {
	case (*t.smd || t.tested() || *t.noTotal) && !t.by.Given:
		return lang.Errorf(lang.SyntaxError, "smd, test, exact() and nototal need the groups of by()")
	case t.exact.Given && (surveyed || weight.Kind == syntax.SamplingWeight):
		return lang.Errorf(lang.SyntaxError, "an exact test holds neither under a pweight nor under svy").At(t.exact.Span).
			Hintf("write test in place of exact(), for a test that does")
	case t.tested() && weight.Kind == syntax.AnalyticWeight:
		return lang.Errorf(lang.SyntaxError, "table1 has no tests under an aweight").At(weight.Span).
			Hintf("for weights from sampling or from propensity scores, write [pweight=%s]", lang.QuoteName(weight.Value.Text))
	}
	return nil
}

// description is a table1 in the making. Its columns of numbers are the groups, and then the whole sample.
type description struct {
	call *command.Call
	sample
	// design is nil unless the tests, if any, must allow for one.
	design                            *models.Design
	groups                            expr.Schema
	variables                         []*described
	columns                           []sampleColumn
	labels, smd, tested, obs, noTotal bool
}

func (t table1Syntax) begin(ctx context.Context, c *command.Call) (d *description, err error) {
	d = &description{call: c, labels: !*t.noLabel, smd: *t.smd, tested: t.tested(), obs: *t.obs, noTotal: *t.noTotal}
	var groupList syntax.VarList
	if t.by.Given {
		groupList = syntax.VarList{{Name: t.by.Value}}
	}
	if d.groups, err = groupsOf(c, groupList); err != nil {
		return nil, err
	}
	if d.variables, err = t.described(c.State.Data.Columns); err != nil {
		return nil, err
	}
	if err := setDecimals(t.decimals.Value, d.variables, c.State.Data.Columns); err != nil {
		return nil, err
	}
	return d, d.choose(ctx, t.clauses)
}

// described decides how each variable is shown.
func (t table1Syntax) described(columns expr.Schema) (variables []*described, err error) {
	resolve := func(list *syntax.Arg[syntax.VarList]) expr.Schema {
		found, mistake := columns.Resolve(list.Value)
		err = cmp.Or(err, mistake)
		return found
	}
	shown, codes, medians, exact := resolve(t.variables), resolve(t.categorical), resolve(t.median), resolve(t.exact)
	refuse := func(option *syntax.Arg[syntax.VarList], wrong expr.Schema, reason string) {
		if err == nil && len(wrong) > 0 {
			err = lang.Errorf(lang.ExecutionError, "%s %s", lang.QuoteName(wrong[0].Name), reason).At(option.Span)
		}
	}
	err = cmp.Or(err, medians.Require("a median", t.median.Span, expr.Numeric))
	refuse(t.median, medians.Without(shown), "is not among the variables to describe")
	refuse(t.exact, exact.Without(shown), "is not among the variables to describe")
	for _, column := range shown {
		v := &described{Column: column, form: byCategories, exact: exact.Has(column.Name)}
		isQuantity := column.Type.Domain() == expr.Numeric && column.Values == nil && !codes.Has(column.Name)
		switch {
		case column.Type == expr.Boolean:
			v.form = byTruth
		case medians.Has(column.Name) || isQuantity && *t.medians:
			v.form = byMedian
		case isQuantity:
			v.form = byMean
		}
		if v.form == byMedian && codes.Has(column.Name) {
			refuse(t.median, expr.Schema{column}, "cannot be in both median() and categorical()")
		}
		if v.exact && v.isMeasured() {
			refuse(t.exact, expr.Schema{column}, "is not shown by categories, which an exact test needs")
		}
		variables = append(variables, v)
	}
	return variables, err
}
