package engine_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/duckdb"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/engine/shuffled"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// remote is a second engine with tables of its own, which cannot write files.
type remote struct{ *shuffled.Engine }

func (remote) Name() string { return "Remote" }

func (remote) WriteParquet(context.Context, plan.Relation, string) error {
	return engine.ErrUnsupported
}

func twoEngines(t *testing.T) (*engine.Set, remote) {
	home, errHome := duckdb.Open(t.TempDir())
	other, errOther := shuffled.Open(t.TempDir())
	must(t, errors.Join(errHome, errOther))
	set := engine.NewSet(home, remote{other})
	t.Cleanup(set.Close)
	return set, remote{other}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stored(t *testing.T, job *engine.Job, sql string) plan.Relation {
	t.Helper()
	relation, err := job.StoreQuery(t.Context(), engine.Query{SQL: sql})
	must(t, err)
	return relation
}

func moved(t *testing.T, job *engine.Job, relation plan.Relation, to engine.Engine) plan.Relation {
	t.Helper()
	relation, err := job.Move(t.Context(), relation, to)
	must(t, err)
	return relation
}

func rowsOf(t *testing.T, job *engine.Job, relation plan.Relation) (rows [][]result.Value) {
	t.Helper()
	must(t, job.Stream(t.Context(), relation, func(batch *plan.Batch) error {
		rows = batch.AppendRows(rows, relation.Columns.Types())
		return nil
	}))
	return rows
}

func TestAMoveKeepsEveryValueAndTheOrder(t *testing.T) {
	set, other := twoEngines(t)
	source := stored(t, set.NewJob(), `select (i * 7919 % 5003)::int as id, (i / 8)::decimal(4,1) as short, -i::hugeint * 10 ** 30 as real,
		(i::hugeint * -1000000000000000000000000)::decimal(38,3) as long, 18446744073709551615::ubigint - i::ubigint as large,
		if(i % 3 = 0, null, range(i % 4)) as list, [[i::varchar, null], null, [repeat('é', 20)]] as lists, [i / 4, 1]::decimal(9,2)[2] as pair,
		make_timestamp_ns(i * 1000000007) as instant, time '01:02:03' + to_microseconds(i) as clock, to_months(i::int) - to_seconds(i) as span,
		'\xFF\x00'::blob || i::varchar::blob as bytes, {a: i, b: 'x,y'} as opaque, [uuid '00000000-0000-0000-0000-00000000000a'] as opaques
		from range(5000) t(i)`)
	id := source.Columns[0]
	relation := source.Where(expr.Relate(expr.Greater, id.Ref(), expr.Int(10))).With(plan.Named{Name: "row", Expr: expr.RowID(expr.Over{})})
	want := rowsOf(t, set.NewJob(), relation)
	for _, to := range []engine.Engine{other, set.Home()} {
		job := set.NewJob()
		relation = moved(t, job, relation, to)
		if got := rowsOf(t, job, relation); set.Of(relation) != to || len(want) < 4900 || !reflect.DeepEqual(got, want) {
			t.Errorf("in %s, of the %d rows the second is %v, and should be %v", to.Name(), len(got), got[1], want[1])
		}
	}
}

func TestTheShuffledEngineShuffles(t *testing.T) {
	set, other := twoEngines(t)
	job := set.NewJob()
	relation := moved(t, job, stored(t, job, "from range(100)"), other)
	byKey := rowsOf(t, job, relation)
	relation.Order = nil
	if asTheyLie := rowsOf(t, job, relation); len(asTheyLie) != 100 || reflect.DeepEqual(asTheyLie, byKey) || byKey[99][0] != int64(99) {
		t.Errorf("the rows lie as %v, and by their key are %v", asTheyLie, byKey)
	}
}

func TestWorkStaysWithTheOwnerUntilItDeclines(t *testing.T) {
	set, other := twoEngines(t)
	relation := moved(t, set.NewJob(), stored(t, set.NewJob(), "from range(10)"), other)
	job := set.NewJob()
	ownerOfCopy := func() engine.Engine {
		copied, err := job.Store(t.Context(), relation)
		must(t, err)
		return set.Of(copied)
	}
	if owner := ownerOfCopy(); owner != other || job.FellBack(relation) {
		t.Errorf("at first, %s stores it", owner.Name())
	}
	before := set.StoredCount()
	must(t, job.WriteParquet(t.Context(), relation, filepath.Join(t.TempDir(), "a.parquet")))
	must(t, job.WriteParquet(t.Context(), relation, filepath.Join(t.TempDir(), "b.parquet")))
	if copies := set.StoredCount() - before; copies != 1 || !job.FellBack(relation) {
		t.Errorf("two declined queries made %d copies", copies)
	}
	if holds, _ := job.Holds(t.Context(), relation); holds || ownerOfCopy() != set.Home() {
		t.Error("the rest of the job did not stay at home")
	}
	if job = set.NewJob(); ownerOfCopy() != other {
		t.Error("the next job did not start with the owner")
	}
}

func TestTablesOfTwoEnginesMeetAtHome(t *testing.T) {
	set, other := twoEngines(t)
	job := set.NewJob()
	here, there := stored(t, job, "values (3), (1), (2)"), moved(t, job, stored(t, job, "values (6), (4), (5)"), other)
	both := plan.Stack(expr.Schema{expr.NewColumn("n", expr.Integer)},
		plan.Part{Relation: there, Values: there.Columns.Refs()}, plan.Part{Relation: here, Values: here.Columns.Refs()})
	if got := fmt.Sprint(rowsOf(t, set.NewJob(), both)); got != "[[6] [4] [5] [3] [1] [2]]" {
		t.Errorf("got %s", got)
	}
}

func TestALargeTableDoesNotMove(t *testing.T) {
	set, other := twoEngines(t)
	relation := stored(t, set.NewJob(), "select repeat('x', 1 << 20) from range(257)")
	_, err := set.NewJob().Move(t.Context(), relation, other)
	if mistake, isOurs := errors.AsType[*lang.Error](err); !isOurs || mistake.Kind != lang.LimitExceeded ||
		!strings.Contains(mistake.Message, "257 MiB from DuckDB to Remote") || set.StoredCount() != 1 {
		t.Errorf("got %v, and %d tables", err, set.StoredCount())
	}
}

func TestASweepFreesEachTableInItsOwnEngine(t *testing.T) {
	set, other := twoEngines(t)
	job := set.NewJob()
	here := stored(t, job, "from range(3)")
	there := moved(t, job, here, other)
	tablesIn := func(e engine.Engine) result.Value {
		_, rows, err := e.Preview(t.Context(), engine.Query{SQL: "select count(*) from duckdb_tables()"}, 1)
		must(t, err)
		return rows[0][0]
	}
	live, _ := plan.Sources(there.Node)
	for _, c := range []struct {
		live []*plan.Table
		want string
	}{{live, "0 1"}, {nil, "0 0"}} {
		must(t, set.Sweep(c.live))
		if got := fmt.Sprint(tablesIn(set.Home()), tablesIn(other)); got != c.want {
			t.Errorf("the engines have %s tables, not %s", got, c.want)
		}
	}
}
