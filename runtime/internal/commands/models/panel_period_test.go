package models_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

var suggestedPeriod = regexp.MustCompile(`Write (panel id day, period\((\w+)\))`)

// Each date is SQL of an id and of n, which counts the periods from -60 and has gaps.
func TestLagsGoByThePeriodThatIsSuggested(t *testing.T) {
	session := commandtest.New(t)
	for _, test := range []struct{ name, date, period string }{
		{"first of the month", "date '1970-01-01' + to_months(n)", "month"},
		{"month ends", "last_day(date '2000-01-01' + to_months(n))", "month"},
		{"mid-month", "date '2024-01-12' + to_months(n) + to_days(abs(n * id) % 7)", "month"},
		{"last Fridays", "date_trunc('week', last_day(date '2024-01-01' + to_months(n)) - 4) + to_days(4)", "month"},
		{"timestamps", "(timestamp '2024-01-31 23:59:59' + to_months(n))::timestamp_ns", "month"},
		{"quarter ends", "last_day(date '1960-03-01' + to_months(3 * n))", "quarter"},
		{"half years", "date '1960-01-01' + to_months(6 * n)", "halfyear"},
		{"years", "make_date(1970 + n, 1, 1)", "year"},
		{"fiscal years", "last_day(make_date(1970 + n, 3 * id, 1))", "year"},
		{"a change of year end", "last_day(make_date(1970 + n, if(n > 9 and id = 1, 9, 6), 1))", "year"},
		{"Sundays", "date '1970-01-04' + 7 * n", "week"},
		{"Fridays or Thursdays", "date '2024-01-05' + 7 * n - (n % 5 = 0)::int", "week"},
		// The last week of 2023 starts on a Sunday, eight days before the next.
		{"Stata's weeks", "make_date(2022 + (n + 104) // 52, 1, 1) + 7 * ((n + 104) % 52)", "week"},
		{"days", "date '2024-01-01' + n", ""},
		{"working days", "date '2024-01-01' + (n + 60) // 5 * 7 + (n + 60) % 5", ""},
		{"every third day", "date '2024-01-01' + 3 * n", ""},
		{"visits", "date '2024-01-01' + 30 * n + (n + 60) % 2 * 28", ""},
	} {
		session.Must("sql select id, n, "+test.date+" as day from (select range::int as n from range(-60, 60)), (select range::int as id from range(1, 4)) "+
			"where (n + 60) % 11 != id order by hash(n, id) into rows", "save rows.parquet, replace")
		want := session.Rows("panel id n", "transform (before = lag(n)) (after = lead(n, 13))", "list before after")
		for _, mode := range commandtest.Modes() {
			advice := append(suggestedPeriod.FindStringSubmatch(render.OutcomeText(session.Must("use rows.parquet"+mode.Options, "panel id day"))), "", "", "")
			if advice[2] != test.period {
				t.Errorf("%s, %s: the period %q is suggested", test.name, mode.Name, advice[2])
			}
			if advice[1] == "" {
				continue
			}
			if session.Must(advice[1]); commandtest.ModeOf(session.Session) != mode.Name {
				t.Errorf("%s: the data are no longer in %s", test.name, mode.Name)
			}
			if got := session.Rows("transform (before = lag(n)) (after = lead(n, 13))", "list before after"); !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("%s, %s: the lags differ from those by n", test.name, mode.Name)
			}
		}
	}
}

func TestDidHasAnEffectForEachPeriodAndNotEachDate(t *testing.T) {
	session := commandtest.New(t)
	session.Must("sql select id, n as month_n, make_date(2024, n, 1 + id * n % 5) as the_day, id > 4 as treated, n > 3 as late, sin(id * n) + n * n as y "+
		"from range(1, 9) a(id), range(1, 7) b(n) into rows", "save rows.parquet")
	for _, mode := range commandtest.Modes() {
		report := func(time string) string {
			return render.OutcomeText(session.Must("use rows.parquet"+mode.Options, "panel id "+time, "did y, treat(treated) post(late)"))
		}
		want := strings.ReplaceAll(report("month_n"), "month_n", "the_day")
		if got := report("the_day, period(month)"); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", mode.Name, got, want)
		}
	}
}
