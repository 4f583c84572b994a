package scripting_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// These have changes of half an hour, at midnight, and of a whole day. Their rules are the same in all recent releases.
var awkwardZones = []string{"America/New_York", "Asia/Tokyo", "Asia/Kathmandu", "Australia/Lord_Howe", "America/Sao_Paulo", "America/Havana", "Pacific/Apia"}

func TestZonesAgreeWithPython(t *testing.T) {
	script, _ := filepath.Abs("testdata/zones.py")
	session := commandtest.New(t)
	for _, name := range awkwardZones {
		if output, err := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("TABDAT_PYTHON"), "python3"), script, name).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		for _, mode := range commandtest.Modes() {
			for _, file := range []string{"times.parquet", "nanoseconds.parquet"} {
				session.Must("set max_rows 10000", "set timezone "+name, "use "+file+mode.Options)
				if fault := disagreement(session, mode); fault != "" {
					t.Errorf("%s in %s, %s: %s", file, name, mode.Name, fault)
				}
			}
		}
	}
}

func disagreement(session commandtest.Session, mode commandtest.Mode) string {
	rows := session.Rows("list seen shown")
	for _, row := range rows {
		if result.Text(row[0]) != row[1] {
			return fmt.Sprint(row[1], " is shown as ", row[0])
		}
	}
	for _, claim := range []string{
		"date(seen) == shown_day", "hour(seen) == shown_hour", "year(seen) == year(shown_day)", "clock == instant", "shown_day == day_start", "seen >= shown_day",
	} {
		if holding := session.Rows("count if " + claim)[0][0]; holding != int64(len(rows)) {
			return fmt.Sprint(claim, " holds in ", holding, " of ", len(rows), " rows")
		}
	}
	unclear := fmt.Sprint("In ", session.Rows("count if unclear")[0][0], " rows a time without a zone")
	if said := render.OutcomeText(session.Must("count if clock == instant")); !strings.Contains(said, unclear) {
		return "no warning starts with " + unclear + ": " + said
	}
	if now := commandtest.ModeOf(session.Session); now != mode.Name {
		return "the data became " + now
	}
	if wrong := session.Rows("list seen if coalesce(string(seen) != shown | year(seen) >= 1000 & date(shown) != shown_day, true)"); len(wrong) > 0 {
		return fmt.Sprint("the text of ", wrong[0][0], " is wrong")
	}
	return ""
}

func TestEveryZoneCanBeSetAndQueried(t *testing.T) {
	session := commandtest.New(t)
	for _, name := range zone.Names() {
		if rows := session.Rows(fmt.Sprintf("set timezone %q", name), "sql select 1"); len(rows) != 1 {
			t.Errorf("%s: %v", name, rows)
		}
	}
	if status := session.Rows("set timezone Asia/Tokyo", "status"); status[len(status)-1][1] != "Asia/Tokyo" {
		t.Errorf("status is %v", status)
	}
}

func TestHistogramBinsHoldWhatTheirEdgesSay(t *testing.T) {
	session := commandtest.New(t)
	for _, name := range awkwardZones {
		for _, step := range []string{"1 minute", "20 minute", "3 hour", "2 day"} {
			// New York's clocks go back at the middle row.
			session.Must("set timezone "+name, "sql select timestamptz '2024-11-03 06:00+00' + range * interval "+step+" as seen from range(-200, 200) into times")
			times, counted := session.Rows("list"), int64(0)
			bins := session.Rows("histogram seen")
			for i, bin := range bins {
				from, to, within := bin[0].(result.Timestamp), bin[1].(result.Timestamp), int64(0)
				for _, row := range times {
					if at := row[0].(result.Timestamp).Micros; from.Micros <= at && (at < to.Micros || at == to.Micros && i == len(bins)-1) {
						within++
					}
				}
				long := to.Micros-from.Micros > 22*3600e6
				if counted += within; bin[2] != within || long && !strings.Contains(from.String(), " 00:00:00") {
					t.Errorf("%s by %s: the bin %v holds %d", name, step, bin, within)
				}
			}
			if counted != 400 {
				t.Errorf("%s by %s: the bins cover %d rows", name, step, counted)
			}
		}
	}
}
