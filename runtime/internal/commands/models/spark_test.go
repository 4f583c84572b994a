//go:build spark

package models_test

import (
	"fmt"
	"io"
	"math"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const (
	sparkRows = 160_000
	// mostReceived has room for the pilot sample's mebibyte, but not for two variables of all the rows.
	mostReceived = 1_800_000
)

// onBoth is one dataset, loaded here and on the cluster.
type onBoth struct {
	eager, remote commandtest.Session
	received      *atomic.Int64
}

func newOnBoth(t *testing.T) onBoth {
	b := onBoth{received: countReceived(t), eager: commandtest.New(t)}
	b.eager.Must(fmt.Sprintf(`sql with drawn as (select i, sin(i) + sin(i * 0.37) as x, cos(i * 1.7) as z, i %% 3 as kind, sin(i * i) + sin(i * i * 0.7) as e from range(%d) t(i)), `+
		`made as (select *, 0.5 * x - 0.3 * z + 0.2 * kind + e + sin(i // 40) / 3 as y from drawn) `+
		`select x, case when i %% 101 > 0 then z end as z, kind, y, 'f' || i // 40 as firm, i // 40 as unit, i %% 40 as period, 2000 + i %% 23 as year, `+
		`case when i %% 7 > 0 then i %% 2 end as part, y > 0 as yes, (y > -1)::int + (y > 0)::int + (y > 1)::int as band, exp(y / 2) as time, i %% 5 > 0 as failed, `+
		`floor(exp(y)) * (i %% 4 > 0)::int as events, i %% 11 as copies, 1.5 + sin(i * 3) as w, x + z * z + e / 2 as chosen from made order by i into made`, sparkRows),
		"save made.parquet", "use made.parquet")
	b.remote = commandtest.Another(t)
	b.remote.Must("use made.parquet, lazy engine=spark")
	return b
}

// countReceived puts a relay before the server, which counts the bytes that come from it.
func countReceived(t *testing.T) *atomic.Int64 {
	address, err := url.Parse(os.Getenv("SPARK_REMOTE"))
	if err != nil || address.Host == "" {
		t.Fatal("SPARK_REMOTE must be the address of a Spark Connect server; make spark starts one")
	}
	relay, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = relay.Close() })
	server, received := address.Host, &atomic.Int64{}
	go func() {
		for near, err := relay.Accept(); err == nil; near, err = relay.Accept() {
			far, err := net.Dial("tcp", server)
			if err != nil {
				_ = near.Close()
				continue
			}
			go pass(far, near, &atomic.Int64{})
			go pass(near, far, received)
		}
	}()
	address.Host = relay.Addr().String()
	t.Setenv("SPARK_REMOTE", address.String())
	return received
}

func pass(to io.WriteCloser, from io.Reader, count *atomic.Int64) {
	defer func() { _ = to.Close() }()
	for room := make([]byte, 1<<16); ; {
		n, err := from.Read(room)
		count.Add(int64(n))
		if _, unsent := to.Write(room[:n]); err != nil || unsent != nil {
			return
		}
	}
}

// shown lists the cells and notes of a command's tables, or its error.
func shown(s commandtest.Session, line string) (values []result.Value) {
	for _, outcome := range s.Cell(script.Cell{Text: line}) {
		if outcome.Failure != nil {
			values = append(values, "error: "+outcome.Failure.Message)
		}
		for _, block := range outcome.Blocks {
			if table, is := block.(*result.Table); is {
				values = append(append(values, slices.Concat(table.Rows...)...), strings.Join(table.Notes, " "))
			}
		}
	}
	return values
}

// agree runs a command on both, and gives what it showed and the bytes that it brought from the cluster.
func (b onBoth) agree(t *testing.T, line string, tolerance float64) ([]result.Value, int64) {
	t.Helper()
	before, began, worst := b.received.Load(), time.Now(), 0.0
	got, want := shown(b.remote, line), shown(b.eager, line)
	if !slices.EqualFunc(got, want, func(got, want result.Value) bool {
		if figure, is := got.(result.Formatted); is {
			got = figure.Value
		}
		if figure, is := want.(result.Formatted); is {
			want = figure.Value
		}
		x, isNumber := got.(float64)
		y, wantsNumber := want.(float64)
		if !isNumber || !wantsNumber {
			return got == want
		}
		worst = max(worst, math.Abs(x-y)/max(math.Abs(y), 1e-3))
		return worst <= tolerance
	}) {
		t.Errorf("%s:\ngot  %v\nwant %v", line, got, want)
	}
	t.Logf("%s: differs by %.1g, and took %.1f s", line, worst, time.Since(began).Seconds())
	return want, b.received.Load() - before
}

// reduce checks commands that must succeed, and leave the rows where they are.
func (b onBoth) reduce(t *testing.T, tolerance float64, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if values, received := b.agree(t, line, tolerance); received > mostReceived || strings.Contains(fmt.Sprint(values), "error: ") {
			t.Errorf("%s brought %d bytes here, and showed %v", line, received, values)
		}
	}
}

func TestSparkLinearModelsAgree(t *testing.T) {
	newOnBoth(t).reduce(t, 1e-7,
		"generate sum = x / 10 + year", "regress y i.kind##c.x z year sum [fweight=copies], robust", "test x z", "lincom x - z",
		"predict fitted", "summarize fitted if e(sample)",
		"regress y x z [aweight=w], cluster(firm year#kind)", "ivregress 2sls y x, endog(chosen) iv(z c.z#c.z) cluster(firm)",
		"regress y x z, absorb(firm) cluster(year)", "predict left, residuals", "summarize left if x > 0",
		"xtset unit period", "xtreg y x z, fe",
		"regress y x i.year i.kind#c.z, robust")
}

// These are more values than are copied here, and some rows have no group.
func TestSparkGroupsKeepTheirRowsThere(t *testing.T) {
	newOnBoth(t).reduce(t, 1e-7, "by part: regress y c.x#c.z#c.w c.time#c.chosen#c.events c.period#c.unit#c.year c.kind#c.band#c.yes [fweight=copies]")
}

func TestSparkLikelihoodsAgree(t *testing.T) {
	// The standard errors are those of Newton's last step but one, which is not the same on both.
	newOnBoth(t).reduce(t, 1e-6,
		"logit yes x z i.kind [pweight=w], cluster(firm)", "margins, dydx(x kind) over(failed)", "probit yes x z year",
		"poisson events x z, exposure(w) robust", "nbreg events x z", "estat gof", "ologit band x z", "mlogit band x z",
		"tobit y x z, ll(0)", "streg time x z, failure(failed) dist(weibull)", "zip events x, inflate(z)")
}

func TestSparkMeansAgree(t *testing.T) {
	newOnBoth(t).reduce(t, 1e-7, "ttest y, by(failed)", "ttest y == x", "oneway y firm", "mean y z [pweight=w], over(kind) cluster(firm)", "proportion band", "total x w")
}

func TestSparkRefusesWhatOtherModesDo(t *testing.T) {
	b := newOnBoth(t)
	for _, line := range []string{"regress y x if x > 9", "regress y x [fweight=w] if w == 1.5", "regress y z [aweight=x] if period == 4 & unit == 0", "logit band x", "regress y x if kind == 1, cluster(kind)"} {
		if values, _ := b.agree(t, line, 0); !strings.Contains(fmt.Sprint(values), "error: ") {
			t.Errorf("%s showed %v", line, values)
		}
	}
}

func TestSparkRowsComeHereOnceForOtherModels(t *testing.T) {
	const once = sparkRows * 8 * 3
	if _, received := newOnBoth(t).agree(t, "nl y = a + exp(b * x) + c * w, params(a b c) start(0 0.1 0)", 1e-9); received < mostReceived || received > 3*once/2 {
		t.Errorf("%d bytes came here, and the rows have %d", received, once)
	}
}
