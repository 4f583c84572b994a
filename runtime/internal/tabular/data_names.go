package tabular

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/datum"
	"github.com/tabdat/tabdat-jupyter/internal/lexical"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// dataNames holds the headings that are not simply put in snake case. Models with t and with z tests
// get the same names, so that their rows can be stacked.
var dataNames = map[string]string{
	"Std Err": "std_error", "Std Dev": "sd", "t": "statistic", "z": "statistic",
	"P>|t|": "p_value", "P>|z|": "p_value", "Prob > F": "p_value", "Prob > chi2": "p_value", "Pr(|T| > |t|)": "p_value",
	"Pr(T < t)": "p_lower", "Pr(T > t)": "p_upper", "Prob, alpha=0": "p_alpha", "Prob, all u=0": "p_effects",
	"interval Lower": "ci_lower", "interval Upper": "ci_upper", "1/VIF": "tolerance",
}

// signs spells those that tell categories apart, as in <18 and 65+.
var signs = strings.NewReplacer(datum.MissingLabel, "missing", `""`, "empty", "'", "", "%", " percent ", "<=", " le ", ">=", " ge ", "<", " lt ", ">", " gt ", "+", " plus ")

var intervalLevel = regexp.MustCompile(`^[\d.]+% (interval )`)

var minusSign = regexp.MustCompile(` -(\d)`)

// heading gives all that stands above a column.
func heading(column result.Column) string {
	return strings.TrimSpace(strings.Join(column.Groups, " ") + " " + cmp.Or(strings.TrimSpace(column.Header), column.Name))
}

func dataName(column result.Column) string {
	whole := heading(column)
	if name, known := dataNames[intervalLevel.ReplaceAllString(whole, "$1")]; known {
		return name
	}
	spelled := signs.Replace(minusSign.ReplaceAllString(strings.ToLower(whole), " minus $1"))
	return strings.Join(strings.FieldsFunc(spelled, func(r rune) bool { return !lexical.ContinuesName(r) }), "_")
}

// NamedAsData gives a preview's columns, of which those that a command has added to the data's get names as in AsData.
func NamedAsData(columns, data expr.Schema) expr.Schema {
	isUsers := map[expr.Field]bool{}
	for _, field := range data.Fields() {
		isUsers[field] = true
	}
	var users, ours []int
	columns = slices.Clone(columns)
	for at, column := range columns {
		if isUsers[column.Field] {
			users = append(users, at)
		} else {
			columns[at].Name, ours = dataName(result.Column{Name: column.Name}), append(ours, at)
		}
	}
	nameApart(columns, append(users, ours...))
	return columns
}

// nameApart adds _ to each name that a column before it, in that order, has too.
func nameApart(columns expr.Schema, order []int) {
	taken := map[string]bool{}
	for _, at := range order {
		for taken[columns[at].Name] {
			columns[at].Name += "_"
		}
		taken[columns[at].Name] = true
	}
}
