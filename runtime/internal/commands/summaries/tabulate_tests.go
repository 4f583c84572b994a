package summaries

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/stats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/tabular"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// testOption names a test of independence that is asked for, or is empty.
func (t tabulation) testOption() string {
	switch {
	case t.chi2:
		return "chi2"
	case t.exact:
		return "exact"
	}
	return ""
}

// admitTests fails unless the table is one that its tests hold for.
func (t tabulation) admitTests(weight *syntax.Weight) error {
	switch option := t.testOption(); {
	case option == "":
		return nil
	case len(t.columns) == 0:
		return lang.Errorf(lang.SyntaxError, "%s needs both rows and columns", option)
	case weight.Kind != syntax.FrequencyWeight:
		return lang.Errorf(lang.SyntaxError, "%s needs counts of rows, which %ss do not give", option, weight.Kind).At(weight.Span).
			Hintf("for a test under survey weights, declare the design, at its simplest with svyset _n [pweight=%s], and then use svy: tabulate %s %s",
				lang.QuoteName(weight.Value.Text), lang.QuoteName(t.rows[0].Name), lang.QuoteName(t.columns[0].Name))
	}
	return nil
}

// independence tests each by group's crosstab, and saves the results if there is only one.
func (t tabulation) independence(ctx context.Context, counted *crosstab, saved map[string]result.Value) (*result.Table, error) {
	table := &result.Table{Columns: append(tabular.KeyColumns(t.groups), result.Column{Name: "Test", Key: true}, result.Column{Name: "Value", Format: result.Statistic})}
	var observed [][]float64
	for i, row := range counted.rows {
		frequencies := make([]float64, len(counted.columns))
		for j, column := range counted.columns {
			frequencies[j] = row.cells[column].frequency
		}
		if observed = append(observed, frequencies); i+1 < len(counted.rows) && counted.rows[i+1].group == row.group {
			continue
		}
		lines, err := t.testsOf(ctx, observed)
		if observed = nil; err != nil {
			return nil, err
		}
		for _, line := range lines {
			var value result.Value
			switch {
			case math.IsNaN(line.value):
				table.Notes = []string{"The test needs at least two rows and two columns."}
			case line.format == result.Count:
				value = result.Formatted{Value: int64(line.value), Format: line.format}
			case line.format == result.PValue:
				value = result.Formatted{Value: line.value, Format: line.format}
			default:
				value = line.value
			}
			if value != nil && line.savedAs != "" && len(t.groups) == 0 {
				saved[line.savedAs] = line.value
			}
			table.Rows = append(table.Rows, slices.Concat(row.group.keys, []result.Value{line.label, value}))
		}
	}
	if !t.noLabel {
		tabular.ApplyLabels(t.groups, table.Rows)
	}
	return distinctlyNamed(table), nil
}

// testLine is one number of a test. It is NaN where the table has nothing to test.
type testLine struct {
	label, savedAs string
	value          float64
	format         result.Format
}

func (t tabulation) testsOf(ctx context.Context, observed [][]float64) (lines []testLine, err error) {
	if t.chi2 {
		statistic, df, p := stats.PearsonChi2(observed)
		lines = []testLine{{"Pearson chi2", "chi2", statistic, result.Statistic}, {"Degrees of freedom", "", float64(df), result.Count}, {"p", "p", p, result.PValue}}
	}
	if !t.exact {
		return lines, nil
	}
	fisher, err := stats.FisherExact(ctx, observed)
	if errors.Is(err, stats.ErrTooManyTables) {
		return nil, lang.Errorf(lang.LimitExceeded, "%v", err).Hintf("use chi2 in place of exact; if many cells have few rows, first join categories with recode")
	}
	lines = append(lines, testLine{"Fisher exact p", "p_exact", fisher.P, result.PValue})
	if !math.IsNaN(fisher.OneSided) {
		lines = append(lines, testLine{"Fisher one-sided p", "p1_exact", fisher.OneSided, result.PValue})
	}
	return lines, err
}
