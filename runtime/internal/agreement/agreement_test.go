package agreement

import (
	"flag"
	"fmt"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
)

var (
	effort = flag.Int("effort", 1, "run this many times the usual number of cases")
	seed   = flag.Uint64("seed", 1, "the seed from which the cases are drawn")
)

func setFlag(name string, value any) {
	if err := flag.Set(name, fmt.Sprint(value)); err != nil {
		panic(err)
	}
}

func TestMain(m *testing.M) {
	setFlag("rapid.nofailfile", true)
	os.Exit(m.Run())
}

func TestEveryFunctionHasAForm(t *testing.T) {
	covered := append(mapped(append(allForms(), distributionForms()...), func(f form) string { return f.name }), "split", "dateparts")
	for _, family := range expr.FunctionFamilies() {
		for _, function := range family.Functions {
			if !slices.Contains(covered, function.Name()) {
				t.Errorf("the evaluator does not know %s", function.Signature)
			}
		}
	}
}

func TestEachOperatorAndFunction(t *testing.T) {
	s := newTrio(t)
	s.checkForms(t, allForms())
	s.requireShareInGuest(t, 0.5)
}

// Polars has none of these, so they are kept out of the expressions that are meant to stay there.
func TestDistributionsAndDraws(t *testing.T) { newTrio(t).checkForms(t, distributionForms()) }

// Each form stands at the top of expressions until the evaluator has vouched for enough of its values.
func (s *trio) checkForms(t *testing.T, forms []form) {
	for _, f := range forms {
		t.Run(f.name, func(t *testing.T) {
			vouched := 0
			property := func(t *rapid.T) {
				data := drawTable(t)
				for known, tries := 0, 0; tries < 2 || known == 0 && tries < 20; tries++ {
					if tries > 1 {
						data = drawTable(t)
					}
					if tries != 1 || !s.inGuest() {
						s.load(t, data)
					}
					w := &writer{T: t, table: s.table, depth: oneOf(t, 1, 1, 2), streaming: !f.statistic, looksBack: true}
					c := w.assign(w.prefix()+"generate", w.newName(), w.apply(f, oneOf(t, f.gives...)).alone(), missing, false)
					if s.apply(t, w, c) {
						known += len(filtered(c.want.rows, func(row []value) bool { return row[len(row)-1] != nil && row[len(row)-1] != unknown{} }))
					}
					vouched += known
				}
			}
			if s.check(t, 2, property); vouched == 0 {
				t.Run("again", func(t *testing.T) { s.check(t, 10, property) })
			}
			if vouched == 0 {
				t.Error("no value was checked")
			}
		})
	}
}

func TestPrograms(t *testing.T) {
	s := newTrio(t)
	s.check(t, 80, func(t *rapid.T) {
		write := func(data table) string { return s.write(t, data, s.newPath()) }
		rowWise := []func(*writer) change{generate, generate, generate, replace, replace, filter, filter, recode, several, project, rename}
		storing := []func(*writer) change{
			sortRows, collapse, reshapeLong, reshapeWide, generate, replace, filter,
			func(w *writer) change { return join(w, write) }, func(w *writer) change { return appendRows(w, write) },
		}
		s.load(t, drawTable(t))
		for range rapid.IntRange(3, 8).Draw(t, "commands") {
			const mostRows = 60
			w := &writer{T: t, table: s.table, depth: oneOf(t, 1, 2, 3), streaming: !chance(t, 3)}
			if len(w.usable(domains...)) == 0 || len(w.rows) > mostRows {
				return
			}
			changes := storing
			if w.streaming {
				changes = rowWise
			}
			s.apply(t, w, oneOf(t, changes...)(w))
			reloadOneIn := 2
			if s.inGuest() {
				reloadOneIn = 8
			}
			if chance(t, reloadOneIn) {
				s.reload(t)
			}
			if w = (&writer{T: t, table: s.table}); len(w.usable(domains...)) > 0 && chance(t, 2) {
				s.ask(t, oneOf(t, preview, count, profile, profile, tabulate, codebook)(w))
			}
		}
	})
	s.requireShareInGuest(t, 0.6)
}

func TestSummariesStayInTheGuest(t *testing.T) {
	s := newTrio(t)
	s.check(t, 30, func(t *rapid.T) {
		s.load(t, drawTable(t))
		for _, draw := range []func(*writer) question{preview, count, profile, profile, profile, tabulate, codebook} {
			s.ask(t, draw(&writer{T: t, table: s.table}))
		}
		s.reload(t)
	})
	s.requireShareInGuest(t, 1)
	for _, writer := range foreignWriters {
		if s.files.divided[writer] == 0 && !onCluster {
			t.Errorf("%s wrote no file of several row groups", writer)
		}
	}
}

// Sums and products of numbers near the limit, where the evaluator's count of overflows is exact.
func TestOverflowIsCounted(t *testing.T) {
	s, overflowed := newTrio(t), int64(0)
	s.check(t, 30, func(t *rapid.T) {
		columns := []column{{name: "a", sqlType: expr.Exact}, {name: "b", sqlType: expr.Exact}, {name: "c", sqlType: expr.BigInt}}
		s.load(t, table{columns, drawRows(t, columns, 16)})
		w := &writer{T: t, table: s.table, depth: 2, streaming: true}
		e, old := w.apply(oneOf(t, operatorForms()[:3]...), number), w.column(0)
		sides := unified(old, e)
		c := w.assign("replace", "a", sides[1], sides[0], chance(t, 2))
		s.apply(t, w, c)
		overflowed += c.leastOverflow
	})
	if overflowed == 0 {
		t.Error("nothing overflowed")
	}
}

// On a panel, lag and lead go by time, whatever the order of the rows, and are missing across a gap.
func TestPanels(t *testing.T) {
	s := newTrio(t)
	s.check(t, 10, func(t *rapid.T) {
		of := oneOf(t, domains...)
		data := table{columns: []column{{name: "id", sqlType: expr.Varchar}, {name: "time", sqlType: expr.BigInt}, {name: "x", sqlType: oneOf(t, sqlTypes[of]...)}}}
		start := oneOf[int64](t, -2, 2020, 1-1e18, 1e18-6)
		for _, cell := range some(t, upTo(18), 6, 14) {
			data.rows = append(data.rows, []value{fmt.Sprint(cell / 6), exact(start + int64(cell%6)), drawValue(t, data.columns[2])})
		}
		s.load(t, data)
		name, periods := oneOf(t, "lag", "lead"), oneOf[int64](t, 0, 1, 2)
		want := mapped(data.rows, func(own []value) value {
			time := new(big.Rat).Add(own[1].(*big.Rat), exact(map[string]int64{"lag": -periods, "lead": periods}[name]))
			if at := slices.IndexFunc(data.rows, func(row []value) bool { return row[0] == own[0] && compare(row[1], time) == 0 }); at >= 0 {
				return data.rows[at][2]
			}
			return nil
		})
		s.apply(t, &writer{}, change{typed: fmt.Sprintf("panel id time\ngenerate y = %s(x, %d)", name, periods), want: data.with("y", want, false)})
	})
}

// requireShareInGuest fails if the modes agreed mostly because the guest fell back.
func (s *trio) requireShareInGuest(t *testing.T, least float64) {
	t.Logf("%d of %d commands stayed in %s", s.stayed, s.commands, modes[guest].Name)
	if ranAll := !strings.Contains(flag.Lookup("test.run").Value.String(), "/"); ranAll && !t.Failed() && float64(s.stayed) < least*float64(s.commands) {
		t.Errorf("fewer than %.0f%% of the commands stayed in %s", 100*least, modes[guest].Name)
	}
}
