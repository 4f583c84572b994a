package resident

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

func summary(d data, keys string) data {
	var statistics []*expr.Expr
	for _, name := range []string{"x", "odd", "few", "far", "money"} {
		for _, op := range []expr.Op{expr.Count, expr.Sum, expr.Min, expr.Max} {
			statistics = append(statistics, expr.Statistic(op, d.ref(name)))
		}
	}
	x, few := d.ref("x"), d.ref("few")
	statistics = append(statistics, expr.RowCount(), expr.Statistic(expr.Mean, x), expr.Statistic(expr.Mean, few), expr.Statistic(expr.SD, x),
		expr.Apply(expr.Covariance, expr.Double, x, few.CastTo(expr.Double)), expr.CountWhere(d.ref("flag")))
	return data{d.Group(d.columns(keys), plan.Unnamed(statistics...)...)}
}

// streamable has only the statistics that can be kept as the rows go by.
func streamable(d data, keys string) data {
	x := d.ref("x")
	return data{d.Group(d.columns(keys), plan.Unnamed(expr.Statistic(expr.Mean, x), expr.Statistic(expr.SD, x), expr.Statistic(expr.Max, d.ref("odd")),
		expr.Statistic(expr.Min, d.ref("odd")), expr.Statistic(expr.Sum, d.ref("far")), expr.RowCount())...)}
}

func holistic(d data, keys string) data {
	x := d.ref("x")
	return data{d.Group(d.columns(keys), plan.Unnamed(expr.QuantileOf(x, 0.25), expr.QuantileOf(x, 0.5), expr.QuantileOf(x, 0.99), expr.QuantileOf(d.ref("few"), 0.5),
		expr.Statistic(expr.CountDistinct, d.ref("line")), expr.Statistic(expr.CountDistinct, d.ref("odd")), expr.Statistic(expr.Min, d.ref("line")),
		expr.Statistic(expr.Max, d.ref("word")), expr.ValueAtLeast(d.ref("word"), expr.RowID(expr.Over{}).Negated()))...)}
}

// A job is given a way to store, so that it also starts from columns that an earlier step has shared.
var jobs = map[string]func(d data, store func(data) data) data{
	"as loaded": func(d data, store func(data) data) data { return store(d) },
	"row-wise": func(d data, _ func(data) data) data {
		return d.set("a = x / (few + 1) - odd", "b = odd < x | flag", "c = !(odd >= odd) & flag", "e = coalesce(few, many, 7) * 3", "f = ln(x) + 1",
			"g = cond(word > line, word, line)", "h = greatest(x, odd, 3)", "i = least(few, many)", "j = odd != x / 0", "k = abs(few) - floor(x)", "l = sqrt(x)")
	},
	"on distinct texts": func(d data, store func(data) data) data {
		return store(d.set("a = upper(trim(word))", `b = coalesce(regexextract(a, "B."), "none")`, "c = cond(x > 0, lower(b), line)", "e = strlen(word) + few")).
			set(`f = b == "none"`, "g = concat(a, b)")
	},
	"filters": func(d data, store func(data) data) data {
		return store(store(d.where("x > 0")).where("few == 2 & flag")).where("odd > 1")
	},
	"a sparse filter": func(d data, store func(data) data) data { return store(d.where("mod(id, 997) == 1")) },
	"no rows":         func(d data, store func(data) data) data { return summary(store(d.where("id < 0").sort("line")), "") },
	"a look far down": func(d data, store func(data) data) data {
		return data{store(d.by("few", "", "m = mean(x)")).set("u = upper(line)").Slice(d.Rows/2, 9)}
	},
	"sort by text":    func(d data, store func(data) data) data { return store(store(d.sort("line")).sort("-word")) },
	"sort by numbers": func(d data, _ func(data) data) data { return d.sort("-odd money -far x flag day -many") },
	"first by a sort": func(d data, _ func(data) data) data { return data{d.sort("-x").Slice(3, 50)} },
	"totals":          func(d data, _ func(data) data) data { return summary(d, "") },
	"few groups":      func(d data, _ func(data) data) data { return summary(d, "word flag") },
	"many groups":     func(d data, _ func(data) data) data { return summary(d, "many day") },
	"one pass":        func(d data, _ func(data) data) data { return streamable(d.where("few != 0"), "odd word money") },
	"one pass, far":   func(d data, _ func(data) data) data { return streamable(d, "far many") },
	"one pass, text":  func(d data, _ func(data) data) data { return streamable(d, "line") },
	"one pass, nearly all rows": func(d data, _ func(data) data) data {
		return streamable(d.where("!(x < -900) | x == null").set("x = cond(few > 0, ln(x), exp(x / 9000) + log10(x))"), "day")
	},
	"pivots": func(d data, store func(data) data) data {
		var cells []*expr.Expr
		for _, key := range []string{"mod(id, 5)", "few"} {
			for level := range 4 {
				there := d.check(fmt.Sprint(key, " == ", level), "", "")
				cells = append(cells, expr.Statistic(expr.Max, d.ref("x").Only(there)), expr.Statistic(expr.Min, d.ref("line").Only(there)))
			}
		}
		d = d.set("unit = id - mod(id, 5)")
		return store(data{d.Group(d.columns("unit"), plan.Unnamed(cells...)...)})
	},
	"whole groups":    func(d data, _ func(data) data) data { return holistic(d, "far") },
	"one whole group": func(d data, _ func(data) data) data { return holistic(d, "") },
	"windows": func(d data, store func(data) data) data {
		return store(d.by("many", "", "a = x - mean(x)", "b = rowid()", "c = median(x)").by("word few", "day line", "e = lag(line)", "f = lead(x, 2)", "g = rowid()").
			by("far", "x", "h = cumsum(x)", "i = cumsum(few)", "j = cumsum(money)").sort("day").set("k = rowid()", "l = lag(word)"))
	},
	"ranks and times": func(d data, _ func(data) data) data {
		rank := expr.Apply(expr.Rank, expr.BigInt)
		rank.Over = &expr.Over{Partition: d.columns("few").Refs(), Order: d.columns("odd word").Refs()}
		earlier := expr.Apply(expr.ShiftInTime, expr.Double, d.ref("x"), expr.Constant(expr.BigInt, int64(-3)))
		earlier.Over = &expr.Over{Partition: d.columns("flag").Refs(), Order: []*expr.Expr{d.ref("id").CastTo(expr.HugeInt)}}
		return data{d.With(plan.Named{Name: "rank", Expr: rank}, plan.Named{Name: "earlier", Expr: earlier})}
	},
	"unique keys": func(d data, store func(data) data) data {
		labels := store(data{d.where("many > 5").Group(d.columns("many"), plan.Named{Name: "w", Expr: expr.Statistic(expr.Max, d.ref("word"))})})
		return store(d.join(plan.LeftJoin, labels, "many")).set(`filled = coalesce(upper(w2), "none")`, "lower = lower(w2)")
	},
	"stacks": func(d data, store func(data) data) data {
		once := store(d.stack(d.where("flag").sort("x")))
		// Two stacks on one table must not write over each other.
		other := store(once.stack(d.where("few == 1")))
		return store(once.stack(d.where("few == 2"))).stack(other).keep("id few odd word line flag money")
	},
	"a stack of two kinds": func(d data, store func(data) data) data { return streamable(d.stack(store(d.where("flag"))), "few") },
	"turns": func(d data, store func(data) data) data {
		d = d.sort("few")
		return store(data{d.Repeat(expr.Schema{expr.NewColumn("t", expr.Varchar), expr.NewColumn("c", expr.Varchar)}, [][]*expr.Expr{
			{d.ref("word"), expr.String("b"), d.ref("line")}, {expr.String("1"), expr.Constant(expr.Varchar, nil), expr.String("3")},
		})}.keep("id t c"))
	},
}

func init() {
	for _, kind := range []plan.JoinKind{plan.InnerJoin, plan.LeftJoin, plan.RightJoin, plan.OuterJoin, plan.SemiJoin, plan.AntiJoin} {
		jobs[string(kind)+" join"] = func(d data, store func(data) data) data {
			return store(d.where("few > 0").keep("id line odd").join(kind, d.where("few < 2").keep("line odd word"), "line odd"))
		}
	}
}

func TestJobsGiveWhatDuckDBAloneGives(t *testing.T) {
	// The longer sample has several pages, and is too long to be read from a file at once.
	for _, count := range []int{50, 70_000} {
		reference := plain(t)
		inDuckDB := data{loaded(t, reference, count)}
		home, tight := open(t), open(t)
		if err := tight.Limit(t.Context(), engine.Limits{Threads: 3}); err != nil {
			t.Fatal(err)
		}
		sources := map[string]plan.Relation{
			"columns": loaded(t, home, count), "private files": inFiles(t, count, true), "a table of DuckDB's": loaded(t, home.Engine, count),
			"columns that DuckDB borrows": loaded(t, tight, count),
		}
		tight.limits.MemoryBytes = 1
		for name, job := range jobs {
			want := rowsIn(t, reference, job(inDuckDB, func(d data) data { return stored(t, reference, d) }))
			for kind, source := range sources {
				t.Run(fmt.Sprint(name, " on ", count, " rows in ", kind), func(t *testing.T) {
					e := home
					if kind == "columns that DuckDB borrows" {
						e = tight
					}
					d := job(data{source}, func(d data) data {
						d = stored(t, e, d)
						if _, isHere := frameOf(d.Node); e == home && !isHere {
							t.Error("the step was left to DuckDB")
						}
						return d
					})
					d.Columns = slices.Clip(d.Columns)
					e.Retain([]plan.Relation{d.Relation})
					expectSame(t, rowsIn(t, e, d), want)
				})
			}
		}
	}
}
