package assist_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/assist"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/notebook"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
)

func start(t *testing.T) commandtest.Session {
	t.Helper()
	session := commandtest.New(t)
	session.Must("sql select 1 as wage into t", "save wages.parquet", "sql select i as id, i * i::double as x, i % 2 as g from range(9) t(i) into t")
	return session
}

func offered(ctx context.Context, session commandtest.Session, code string) string {
	_, _, matches := assist.Complete(ctx, session.Session, code, len(code))
	return fmt.Sprint(matches)
}

func TestCompletionOffersWhatEarlierLinesMake(t *testing.T) {
	session := start(t)
	for code, want := range map[string]string{
		"generate made = x / 2\nsummarize ma":                                     "[{made DOUBLE}]",
		"generate `made here` = ///\n \"a\"\nlist ma":                             "[{`made here` VARCHAR}]",
		"generate made = nope\nlist ma":                                           "[{made variable}]",
		"rename x moved\nsummarize ":                                              "[{id BIGINT} {moved DOUBLE} {g BIGINT} {if keyword} {in keyword}]",
		"drop x\nsummarize x":                                                     "[]",
		"across x g: generate m_@ = @ > 0\nlist m_":                               "[{m_x BOOLEAN} {m_g BOOLEAN}]",
		"foreach v in x g {\ngenerate m_$v = $v > 0\nlist m_":                     "[{m_x BOOLEAN} {m_g BOOLEAN}]",
		"summarize x\ngenerate mid = x - r(mean)\nlist mi":                        "[{mid DOUBLE}]",
		"regress x id\npredict fitted\nlist fi":                                   "[{fitted DOUBLE}]",
		"use wages.parquet\nsummarize wa":                                         "[{wage INTEGER}]",
		"scalar middle = median(x)\ngenerate y = x - midd":                        "[{middle scalar}]",
		"scalar middle = 1\nscalar drop m":                                        "[{middle scalar}]",
		"scalar middle = 1\ndisplay $mi":                                          "[{middle macro}]",
		"levelsof g, local(groups)\nforeach k in $gr":                             "[{groups macro}]",
		"program flag\nargs level limit\ndisplay $l":                              "[{level macro} {limit macro}]",
		"program flag\nend\ncapture fla":                                          "[{flag command}]",
		"program flag\nend\nprogram drop f":                                       "[{flag program}]",
		"program flag\nargs v\ngenerate is_$v = 1\nend\nflag x\nflag is_":         "[{is_x INTEGER}]",
		"generate made = x\ntwoway (scatter x id) (lfit ma":                       "[{made DOUBLE}]",
		"twoway (scatter x id) (lf":                                               "[{lfit keyword}]",
		"twoway (scatter x id), fac":                                              "[{facet( option}]",
		"store kept\nappend ke":                                                   "[{kept table}]",
		"save new.parquet\nlist, saving(new.md)\ncount, saving(new.tex)\nuse new": "[]",
	} {
		if got := offered(t.Context(), session, code); got != want {
			t.Errorf("%q offers %s, want %s", code, got, want)
		}
	}
	if got := offered(t.Context(), session, "use new"); got != "[]" {
		t.Errorf("completion wrote %s", got)
	}
	if got := session.State().Data.Columns.Names(); fmt.Sprint(got) != "[id x g]" {
		t.Errorf("completion left %s", got)
	}
}

func TestWithoutTimeToTryThemTheNamesThatTheySpellOutAreOffered(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := offered(ctx, start(t), "use wages.parquet\ngenerate income = 1\nlist income i"); got != "[{id BIGINT} {income variable} {if keyword} {in keyword}]" {
		t.Errorf("got %s", got)
	}
}

func TestCompletionDownloadsNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was asked") }))
	defer server.Close()
	if got := offered(t.Context(), start(t), "use "+server.URL+"/a.csv\ngenerate made = far\nlist ma"); got != "[{made variable}]" {
		t.Errorf("got %s", got)
	}
}

// A command that draws a random number is rehearsed, even if it otherwise only looks.
func TestCompletionWritesNothing(t *testing.T) {
	session := start(t)
	before, _ := filepath.Glob("*")
	for _, line := range []string{
		"histogram x if runiform() < 2, saving(drawn.png)",
		"scatter x id if runiform() < 2, saving(figures/drawn.svg)",
		"bar g if runiform() < 2",
		"count if runiform() < 2, saving(drawn.md)",
		"across x: histogram @, saving(@.png)",
		"sql select 1 as one into made\nsave made.parquet",
	} {
		offered(t.Context(), session, line+"\nlist x")
		if after, _ := filepath.Glob("*"); !slices.Equal(after, before) {
			t.Errorf("%q left %s", line, after)
			before = after
		}
	}
}

func TestCompletionAndHelpGoByTheCellsPlace(t *testing.T) {
	session := start(t)
	cells := []notebook.Cell{{ID: "a", Text: "summarize x"}, {ID: "b", Text: "rename x xx"}}
	session.Arrange(cells)
	session.Cell(script.Cell{ID: "b", Text: cells[1].Text})
	if got := offered(t.Context(), session, "summarize x") + offered(t.Context(), session, "list x"); got != "[{x DOUBLE}][{xx DOUBLE}]" {
		t.Errorf("got %s", got)
	}
	for code, want := range map[string]string{cells[0].Text: "x: variable", cells[1].Text: "xx: variable"} {
		if got := assist.Explain(t.Context(), session.Session, code, len(code)); got[:len(want)] != want {
			t.Errorf("%q explains %.40q", code, got)
		}
	}
}
