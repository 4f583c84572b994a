package agreement

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// forEgen gives a value as egen takes it: empty text is missing, and a boolean is 0 or 1.
func forEgen(v value) value {
	if truth, isBoolean := v.(bool); isBoolean {
		return exact(int64(toFloat(truth)))
	} else if v == "" {
		return nil
	}
	return v
}

func flag01(truth bool) value { return forEgen(truth) }

func howMany(values []value, passes func(value) bool) int64 {
	return int64(len(filtered(values, passes)))
}

func distinctOf(values []value) []value {
	return slices.CompactFunc(slices.SortedFunc(slices.Values(values), compare), func(a, b value) bool { return compare(a, b) == 0 })
}

// choice draws if or in, or neither, and says which rows they choose.
func (w *writer) choice() (typed string, chosen func(row int) bool) {
	at := oneOf(w.T, w.usable(domains...)...)
	switch oneOf(w.T, "", "if", "in") {
	case "if":
		return " if " + w.columns[at].quoted() + " != null", func(row int) bool { return w.rows[row][at] != nil }
	case "in":
		return " in 2/7", func(row int) bool { return row >= 1 && row < 7 }
	}
	return "", func(int) bool { return true }
}

// A columnMeaning gives a chosen row's result from its own value, and from those of its group's chosen rows that are not missing.
type columnMeaning struct {
	takes []domain
	gives func(own value, all []value) value
}

func ofAll(takes []domain, s summary) columnMeaning {
	return columnMeaning{takes, func(_ value, all []value) value { return s(all) }}
}

// placed is the meaning of a function that is missing where its argument is.
func placed(takes []domain, gives func(own value, all []value) value) columnMeaning {
	return columnMeaning{takes, func(own value, all []value) value {
		if own == nil {
			return nil
		}
		return gives(own, all)
	}}
}

func ranked(gives func(below, above, all int64) value) columnMeaning {
	return placed(domains, func(own value, all []value) value {
		return gives(howMany(all, func(v value) bool { return compare(v, own) < 0 }), howMany(all, func(v value) bool { return compare(v, own) > 0 }), int64(len(all)))
	})
}

// cutPointsPassed compares a value with each quantile, as Stata defines them. One that lies midway between two values is passed by the upper alone.
func cutPointsPassed(own value, all []value, groups int, least int) (passed int64) {
	sorted := slices.SortedFunc(slices.Values(all), compare)
	for i := 1; i < groups; i++ {
		upper := sorted[i*len(all)/groups]
		if between := i*len(all)%groups == 0 && compare(sorted[i*len(all)/groups-1], upper) < 0; compare(own, upper) >= least || between && compare(own, upper) == 0 {
			passed++
		}
	}
	return passed
}

func modeOf(pick func(modes []value) value) summary {
	return func(all []value) value {
		frequency := func(of value) int64 { return howMany(all, func(v value) bool { return compare(v, of) == 0 }) }
		if len(all) == 0 {
			return nil
		}
		most := slices.Max(mapped(all, frequency))
		return pick(filtered(distinctOf(all), func(v value) bool { return frequency(v) == most }))
	}
}

func totalOrZero(values []value) value {
	if len(values) == 0 {
		return exact(0)
	}
	return total(values)
}

// ofModest is a meaning in floating point, which is open where values are so far apart in size that digits cancel.
func ofModest(gives func(own float64, all []float64) float64) columnMeaning {
	return columnMeaning{measures, func(own value, all []value) value {
		numbers, x := mapped(all, toFloat), math.NaN()
		if slices.ContainsFunc(numbers, func(x float64) bool { return x != 0 && !(math.Abs(x) > 1e-3 && math.Abs(x) < 1e4) }) {
			return unknown{}
		} else if len(all) == 0 {
			return nil
		} else if own != nil {
			x = toFloat(own)
		}
		if result := gives(x, numbers); isFinite(result) {
			return near{result, 1e-6 * (1 + math.Abs(result))}
		}
		return nil
	}}
}

func averageOf(all []float64, term func(float64) float64) (mean float64) {
	for _, x := range all {
		mean += term(x)
	}
	return mean / float64(len(all))
}

func centralMoment(all []float64, term func(deviation float64) float64) float64 {
	mean := all[0] + averageOf(all, func(x float64) float64 { return x - all[0] })
	return averageOf(all, func(x float64) float64 { return term(x - mean) })
}

func standardMoment(k float64) columnMeaning {
	return ofModest(func(_ float64, all []float64) float64 {
		return centralMoment(all, func(d float64) float64 { return math.Pow(d, k) }) / math.Pow(centralMoment(all, func(d float64) float64 { return d * d }), k/2)
	})
}

func quantileOf(all []float64, share *big.Rat) float64 {
	q := quantile(share)(mapped(all, func(x float64) value { return x }))
	if rough, isRough := q.(near); isRough {
		return rough.value
	}
	return toFloat(q)
}

var measures = []domain{number, logical}

// Each key is what follows the equals sign, with @ for the variable and the options after a bar.
var columnMeanings = map[string]columnMeaning{
	"mean(@)": ofAll(measures, summaries["mean"]), "sd(@)": ofAll(measures, summaries["sd"]), "count(@)": ofAll(domains, summaries["count"]),
	"min(@)": ofAll(domains, summaries["min"]), "max(@)": ofAll(domains, summaries["max"]),
	"median(@)": ofAll(measures, summaries["median"]), "pctile(@)|p(10)": ofAll(measures, summaries["p10"]),
	"total(@)": ofAll(measures, totalOrZero), "total(@)|missing": ofAll(measures, total),
	"nunique(@)":      ofAll(domains, func(all []value) value { return exact(int64(len(distinctOf(all)))) }),
	"mode(@)|maxmode": ofAll(domains, modeOf(func(modes []value) value { return modes[len(modes)-1] })),
	"mode(@)": ofAll(domains, modeOf(func(modes []value) value {
		if len(modes) > 1 {
			return nil
		}
		return modes[0]
	})),
	"rank(@)":         ranked(func(below, above, all int64) value { return float64(below+1+all-above) / 2 }),
	"rank(@)|field":   ranked(func(_, above, _ int64) value { return exact(above + 1) }),
	"rank(@)|track":   ranked(func(below, _, _ int64) value { return exact(below + 1) }),
	"xtile(@)|nq(3)":  placed(measures, func(own value, all []value) value { return exact(1 + cutPointsPassed(own, all, 3, 1)) }),
	"cut(@)|group(4)": placed(measures, func(own value, all []value) value { return exact(cutPointsPassed(own, all, 4, 0)) }),
	"cut(@)|at(-1 0 1(2)7)": placed(measures, func(own value, _ []value) value {
		passed := filtered([]int64{-1, 0, 1, 3, 5, 7}, func(left int64) bool { return compare(own, exact(left)) >= 0 })
		if len(passed) == 0 || len(passed) == 6 {
			return nil
		}
		return exact(slices.Max(passed))
	}),
	"skew(@)": standardMoment(3), "kurt(@)": standardMoment(4),
	"mdev(@)": ofModest(func(_ float64, all []float64) float64 { return centralMoment(all, math.Abs) }),
	"iqr(@)": ofModest(func(_ float64, all []float64) float64 {
		return quantileOf(all, big.NewRat(3, 4)) - quantileOf(all, big.NewRat(1, 4))
	}),
	"mad(@)": ofModest(func(_ float64, all []float64) float64 {
		return quantileOf(mapped(all, func(x float64) float64 { return math.Abs(x - quantileOf(all, big.NewRat(1, 2))) }), big.NewRat(1, 2))
	}),
	"std(@)": ofModest(func(own float64, all []float64) float64 {
		n := float64(len(all))
		return (own - averageOf(all, func(x float64) float64 { return x })) / math.Sqrt(centralMoment(all, func(d float64) float64 { return d * d })*n/(n-1))
	}),
}

// peers lists the chosen rows that agree with a row on some keys.
func (w *writer) peers(row int, keys []int, chosen func(int) bool) []int {
	return filtered(upTo(len(w.rows)), func(other int) bool {
		return chosen(other) && slices.CompareFunc(mapped(picked(w.rows[row], keys), forEgen), mapped(picked(w.rows[other], keys), forEgen), compare) == 0
	})
}

// made is a command that adds a variable, with @ in its text for the name.
func (w *writer) made(typed string, at func(row int) value) change {
	name, values := w.newName(), mapped(upTo(len(w.rows)), at)
	return change{
		typed: strings.Replace(typed, "@", column{name: name}.quoted(), 1),
		want:  w.with(name, values, slices.ContainsFunc(values, isOpen)), mostOverflow: int64(len(w.rows)),
	}
}

func (w *writer) byOption(keys []int) string {
	if len(keys) == 0 {
		return ""
	}
	return " by(" + w.names(keys) + ")"
}

func egenOfColumn(w *writer, spelled string) change {
	meaning := columnMeanings[spelled]
	at, keys := oneOf(w.T, w.usable(meaning.takes...)...), w.keys(0)
	rows, chosen := w.choice()
	call, options, _ := strings.Cut(strings.Replace(spelled, "@", w.columns[at].quoted(), 1), ")|")
	typed := "egen @ = " + strings.TrimSuffix(call, ")") + ")" + rows + ", " + options + w.byOption(keys)
	if strings.HasPrefix(spelled, "xtile") && chance(w.T, 2) {
		typed = "xtile @ = " + w.columns[at].quoted() + rows + ", " + options + w.byOption(keys)
	}
	return w.made(typed, func(row int) value {
		if !chosen(row) {
			return nil
		}
		all := present(mapped(w.peers(row, keys, chosen), func(other int) value { return forEgen(w.rows[other][at]) }))
		v := meaning.gives(forEgen(w.rows[row][at]), all)
		if strings.HasPrefix(spelled, "total") {
			return withinWidth(w.columns[at].shape(), "sum", v)
		}
		return v
	})
}

func textOf(v value) string {
	if v == nil {
		return ""
	}
	return v.(string)
}

// A rowMeaning gives a chosen row's result from the values of variables of one type.
var rowMeanings = map[string]struct {
	takes []domain
	gives summary
}{
	"rowmean": {measures, ofPresent(summaries["mean"])}, "rowsd": {measures, ofPresent(summaries["sd"])}, "rowmedian": {measures, ofPresent(summaries["median"])},
	"rowpctile|p(25)": {measures, ofPresent(summaries["p25"])},
	"rowmin":          {domains, ofPresent(summaries["min"])}, "rowmax": {domains, ofPresent(summaries["max"])},
	"rowfirst": {domains, func(all []value) value { return append(present(all), nil)[0] }},
	"rowlast":  {domains, func(all []value) value { return slices.Insert(present(all), 0, nil)[len(present(all))] }},
	"rowmiss":  {domains, func(all []value) value { return exact(int64(len(all) - len(present(all)))) }}, "rownonmiss": {domains, ofPresent(summaries["count"])},
	"diff": {domains, func(all []value) value { return flag01(len(distinctOf(all)) > 1) }},
	"rowtotal|missing": {measures, ofPresent(func(all []value) value {
		// Long decimals are added in floating point, and a part of a sum may overflow.
		if _, size := exactly(all); size > 1e9 {
			return unknown{}
		}
		return total(all)
	})},
	"anycount|values(0/3 7)": {measures, func(all []value) value {
		return exact(howMany(all, func(v value) bool {
			return slices.ContainsFunc([]int64{0, 1, 2, 3, 7}, func(listed int64) bool { return compare(v, exact(listed)) == 0 })
		}))
	}},
	`concat|punct("-")`: {[]domain{text}, func(all []value) value { return strings.Join(mapped(all, textOf), "-") }},
}

func ofPresent(s summary) summary { return func(values []value) value { return s(present(values)) } }

func egenOfRow(w *writer, spelled string) change {
	name, options, _ := strings.Cut(spelled, "|")
	variables := some(w.T, upTo(len(w.columns)), 1, len(w.columns))
	rows, chosen := w.choice()
	return w.made(fmt.Sprintf("egen @ = %s(%s)%s, %s", name, w.names(variables), rows, options), func(row int) value {
		if chosen(row) {
			return rowMeanings[spelled].gives(mapped(picked(w.rows[row], variables), forEgen))
		} else if name == "anycount" {
			return exact(0)
		}
		return nil
	})
}

func egenOfKeys(w *writer, name string) change {
	keys, option := w.keys(1), oneOf(w.T, "", "missing")
	rows, chosen := w.choice()
	counts := func(row int) bool {
		return chosen(row) && (option != "" || !slices.Contains(mapped(picked(w.rows[row], keys), forEgen), nil))
	}
	if name == "seq" {
		return w.made("egen @ = seq()"+rows+", to(3) block(2)"+w.byOption(keys), func(row int) value {
			if !chosen(row) {
				return nil
			}
			return exact(int64(1 + slices.Index(w.peers(row, keys, chosen), row)/2%3))
		})
	}
	isFirst := func(row int) bool { return counts(row) && w.peers(row, keys, counts)[0] == row }
	sortKey := func(row int) []value {
		return mapped(keys, func(at int) value {
			if w.columns[at].shape().kind == texts {
				return textOf(w.rows[row][at])
			}
			return w.rows[row][at]
		})
	}
	return w.made(fmt.Sprintf("egen @ = %s(%s)%s, %s", name, w.names(keys), rows, option), func(row int) value {
		if name == "tag" {
			return flag01(isFirst(row))
		} else if !counts(row) {
			return nil
		}
		return exact(int64(len(filtered(upTo(len(w.rows)), func(other int) bool {
			return isFirst(other) && slices.CompareFunc(sortKey(other), sortKey(row), compare) <= 0
		}))))
	})
}

// checkEach applies each spelling to tables that are drawn for it, until the evaluator has vouched for some of its values.
func checkEach(t *testing.T, spellings []string, draw func(*rapid.T, string) table, write func(*writer, string) change) *trio {
	s := newTrio(t)
	for _, spelled := range spellings {
		t.Run(spelled, func(t *testing.T) {
			s.check(t, 2, func(t *rapid.T) {
				for range 20 {
					s.load(t, draw(t, spelled))
					w := &writer{T: t, table: s.table}
					c := write(w, spelled)
					s.apply(t, w, c)
					if slices.ContainsFunc(c.want.rows, func(row []value) bool { return row[len(row)-1] != nil && row[len(row)-1] != unknown{} }) {
						return
					}
				}
				t.Error("no value was checked")
			})
		})
	}
	return s
}

// drawAlike draws a table of variables of one type.
func drawAlike(t *rapid.T, takes []domain) table {
	sqlType := oneOf(t, sqlTypes[oneOf(t, takes...)]...)
	columns := mapped([]string{"a", "b", "c", "d"}, func(name string) column { return column{name: name, sqlType: sqlType} })
	return table{columns, drawRows(t, columns, oneOf(t, 9, 12, 0))}
}

func TestEgenOfColumns(t *testing.T) {
	checkEach(t, slices.Sorted(maps.Keys(columnMeanings)), func(t *rapid.T, _ string) table { return drawTable(t) }, egenOfColumn)
}

func TestEgenOfKeys(t *testing.T) {
	checkEach(t, []string{"group", "tag", "seq"}, func(t *rapid.T, _ string) table { return drawTable(t) }, egenOfKeys)
}

func TestEgenOfRows(t *testing.T) {
	draw := func(t *rapid.T, spelled string) table { return drawAlike(t, rowMeanings[spelled].takes) }
	checkEach(t, slices.Sorted(maps.Keys(rowMeanings)), draw, egenOfRow).requireShareInGuest(t, 0.9)
}

func TestStorageTypes(t *testing.T) {
	ranges := map[string][2]int64{"byte": {-127, 100}, "int": {-32_767, 32_740}, "long": {-2_147_483_647, 2_147_483_620}}
	draw := func(t *rapid.T, _ string) table { return drawAlike(t, measures) }
	checkEach(t, []string{"byte", "int", "long", "float", "double"}, draw, func(w *writer, storage string) change {
		return w.made("generate "+storage+" @ = a", func(row int) value {
			x := forEgen(w.rows[row][0])
			switch {
			case x == nil:
				return nil
			case storage == "double":
				return toFloat(x)
			case !(math.Abs(toFloat(x)) < 1.7e38):
				return nil
			case storage == "float":
				return asSingle(toFloat(x))
			}
			whole := new(big.Int).Quo(standsFor(x).Num(), standsFor(x).Denom())
			if !whole.IsInt64() || whole.Int64() < ranges[storage][0] || whole.Int64() > ranges[storage][1] {
				return nil
			}
			return exact(whole.Int64())
		})
	}).requireShareInGuest(t, 0.9)
}

func TestIndicators(t *testing.T) {
	s := newTrio(t)
	s.check(t, 10, func(t *rapid.T) {
		s.load(t, drawAlike(t, domains))
		w := &writer{T: t, table: s.table}
		rows, chosen := w.choice()
		c := change{typed: "tabulate a" + rows + ", generate(is)", want: w.table}
		for i, category := range distinctOf(present(mapped(filtered(upTo(len(w.rows)), chosen), func(row int) value { return w.rows[row][0] }))) {
			c.want = c.want.with(fmt.Sprint("is", i+1), mapped(upTo(len(w.rows)), func(row int) value {
				if !chosen(row) || w.rows[row][0] == nil {
					return nil
				}
				return flag01(compare(w.rows[row][0], category) == 0)
			}), false)
		}
		s.apply(t, w, c)
	})
}

func TestReplaceCountsRealChanges(t *testing.T) {
	s := newTrio(t)
	s.check(t, 20, func(t *rapid.T) {
		s.load(t, drawTable(t))
		c, before := replace(&writer{T: t, table: s.table, depth: 1}), s.table
		outcome := s.run(0, c.typed)
		if outcome.Failure != nil {
			return
		}
		var changed, lost int
		for row, after := range s.data(t, 0).rows {
			if slices.CompareFunc(before.rows[row], after, compare) != 0 {
				changed, lost = changed+1, lost+len(present(before.rows[row])[min(len(present(after)), len(present(before.rows[row]))):])
			}
		}
		want := fmt.Sprintf(": %d rows changed, %d to missing.", changed, lost)
		want = strings.NewReplacer(" 1 rows", " 1 row", ", 0 to missing", "").Replace(want)
		if !slices.ContainsFunc(outcome.Blocks, func(block result.Block) bool { return strings.HasSuffix(block.(result.Note).Text, want) }) {
			s.failf(t, 0, "%s says %v, and not %q", c.typed, outcome.Blocks, want)
		}
	})
}
