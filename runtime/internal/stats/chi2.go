package stats

import "math"

// PearsonChi2 tests that the rows and columns of a table of counts are independent:
// Σ (observed − expected)² / expected on (rows − 1)(columns − 1) degrees of freedom (Pearson 1900),
// with no continuity correction. Empty rows and columns do not count. With fewer than two
// rows or two columns there is nothing to test: df is 0, and the statistic and p are NaN.
func PearsonChi2(observed [][]float64) (statistic float64, df int, p float64) {
	rows, columns, total := marginsOf(observed)
	df = max(positives(rows)-1, 0) * max(positives(columns)-1, 0)
	if df == 0 {
		return math.NaN(), 0, math.NaN()
	}
	for i, row := range observed {
		for j, count := range row {
			if expected := rows[i] * columns[j] / total; expected > 0 {
				statistic += (count - expected) * (count - expected) / expected
			}
		}
	}
	return statistic, df, chi2Tail(statistic, float64(df))
}

func marginsOf(observed [][]float64) (rows, columns []float64, total float64) {
	if len(observed) == 0 {
		return nil, nil, 0
	}
	rows, columns = make([]float64, len(observed)), make([]float64, len(observed[0]))
	for i, row := range observed {
		for j, count := range row {
			rows[i] += count
			columns[j] += count
			total += count
		}
	}
	return rows, columns, total
}

func positives(values []float64) int {
	n := 0
	for _, v := range values {
		if v > 0 {
			n++
		}
	}
	return n
}
