package variables

import (
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

// egenFunction is one entry of the table that egen's parser, help and completion all read.
type egenFunction struct {
	// names has the present name, and then Stata's older ones.
	names string
	takes argumentKind
	// options are those that it takes beside by(). One of each group that starts with ! is required, and at most one of those between bars.
	options string
	summary string
	compute func(*egen) *expr.Expr
}

type argumentKind int

const (
	takesNumber argumentKind = iota
	takesValue
	takesVariables
	takesNumberVariables
	takesNothing
)

var egenFamilies = []struct {
	title     string
	functions []egenFunction
}{
	{"Of a column", []egenFunction{
		{"mean", takesNumber, "", "", statisticOf(expr.Mean)},
		{"sd", takesNumber, "", "", statisticOf(expr.SD)},
		{"min", takesValue, "", "", statisticOf(expr.Min)},
		{"max", takesValue, "", "", statisticOf(expr.Max)},
		{"count", takesValue, "", "", statisticOf(expr.Count)},
		{"median", takesNumber, "", "", (*egen).percentile},
		{"pctile", takesNumber, "p", "", (*egen).percentile},
		{"iqr", takesNumber, "", "", (*egen).interquartileRange},
		{"skew", takesNumber, "", "", standardMoment(3)},
		{"kurt", takesNumber, "", "", standardMoment(4)},
		{"total sum", takesNumber, "missing", "is 0 of no values", (*egen).total},
		{"nunique nvals", takesValue, "", "counts the distinct values", statisticOf(expr.CountDistinct)},
		{"mode", takesValue, "minmode|maxmode missing", "is missing if there are several", (*egen).mode},
		{"mad", takesNumber, "", "is the median distance from the median", (*egen).medianDeviation},
		{"mdev", takesNumber, "", "is the mean distance from the mean", (*egen).meanDeviation},
	}},
	{"A row's place in its column", []egenFunction{
		{"std", takesNumber, "mean sd", "standardises", (*egen).standardised},
		{"pc", takesNumber, "prop", "is the percentage of the total", (*egen).percentage},
		{"rank", takesValue, "field|track|unique", "gives ties their mean rank", (*egen).rank},
		{"cut", takesNumber, "!at|group icodes label", "is the left end of the interval, and missing from the last break on", (*egen).cut},
		{"xtile", takesNumber, "nquantiles", "is as the command", func(e *egen) *expr.Expr { return expr.QuantileGroup(e.x, nil, e.quantiles.Or(2), e.groups, e.hold) }},
		{"group", takesVariables, "missing label lname", "numbers the combinations from 1 in sorted order", (*egen).groupNumber},
		{"tag", takesVariables, "missing", "is 1 in the first row of each combination and else 0", (*egen).tag},
		{"seq", takesNothing, "from to block", "counts the rows", (*egen).sequence},
	}},
	{"Across a row", []egenFunction{
		{"rowmean rmean", takesNumberVariables, "", "", inRow((*egen).rowMean)},
		{"rowsd rsd", takesNumberVariables, "", "", inRow((*egen).rowDeviation)},
		{"rowmedian", takesNumberVariables, "", "", inRow((*egen).rowPercentile)},
		{"rowpctile", takesNumberVariables, "p", "", inRow((*egen).rowPercentile)},
		{"rowmin rmin", takesVariables, "", "", inRow(func(e *egen) *expr.Expr { return e.oneOf(expr.Least) })},
		{"rowmax rmax", takesVariables, "", "", inRow(func(e *egen) *expr.Expr { return e.oneOf(expr.Greatest) })},
		{"rowfirst rfirst", takesVariables, "", "", inRow(func(e *egen) *expr.Expr { return e.oneOf(expr.Coalesce) })},
		{"rowlast rlast", takesVariables, "", "", inRow((*egen).rowLast)},
		{"rowmiss rmiss", takesVariables, "", "", inRow(func(e *egen) *expr.Expr { return e.countOf((*expr.Expr).Missing) })},
		{"rownonmiss robs", takesVariables, "strok", "", inRow((*egen).rowPresent)},
		{"rowtotal rsum", takesNumberVariables, "missing", "is 0 of no values", inRow((*egen).rowTotal)},
		{"anycount neqany", takesNumberVariables, "!values", "counts the variables that have one of the values", (*egen).anyCount},
		{"anymatch eqany", takesNumberVariables, "!values", "is 1 if any has", (*egen).anyMatch},
		{"anyvalue", takesNumber, "!values", "is x if it is one of them", func(e *egen) *expr.Expr { return e.x.Only(e.isListed(e.x)) }},
		{"diff", takesVariables, "", "is 1 unless all are equal", inRow((*egen).differ)},
		{"concat", takesVariables, "punct decode", "joins them as text, with a dot for a missing number", inRow((*egen).concat)},
	}},
}

func (f *egenFunction) name() string { return strings.Fields(f.names)[0] }

func (f *egenFunction) signature() string {
	switch f.takes {
	case takesNothing:
		return f.name() + "()"
	case takesVariables, takesNumberVariables:
		return f.name() + "(VARS)"
	}
	return f.name() + "(x)"
}

// findEgenFunction takes a name in any case, and gives nil for an unknown one.
func findEgenFunction(name string) *egenFunction {
	for _, family := range egenFamilies {
		for i, function := range family.functions {
			if slices.Contains(strings.Fields(function.names), strings.ToLower(name)) {
				return &family.functions[i]
			}
		}
	}
	return nil
}

func egenNames() (names []string) {
	for _, family := range egenFamilies {
		for _, function := range family.functions {
			names = append(names, function.name())
		}
	}
	return names
}

// egenManual has a paragraph for each family, which lists the functions that need no words before the others.
func egenManual() string {
	var paragraphs []string
	for _, family := range egenFamilies {
		var plain, explained []string
		for _, function := range family.functions {
			if function.summary == "" {
				plain = append(plain, function.signature())
			} else {
				explained = append(explained, function.signature()+" "+function.summary)
			}
		}
		if plain != nil {
			explained = slices.Insert(explained, 0, strings.Join(plain, ", "))
		}
		paragraphs = append(paragraphs, family.title+": "+strings.Join(explained, "; ")+".")
	}
	return strings.Join(paragraphs, "\n\n")
}
