package spark_test

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func unusedAddress(t *testing.T) string {
	listener := listen(t)
	must(t, listener.Close())
	return listener.Addr().String()
}

// printed runs a cell to its end, and gives all that it shows.
func printed(s commandtest.Session, lines ...string) (text string) {
	for _, outcome := range s.Cell(script.Cell{Text: strings.Join(lines, "\n"), KeepGoing: true}) {
		text += render.OutcomeText(outcome)
	}
	return text
}

func requireWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("no %q in %s", word, text)
		}
	}
}

func TestWithoutAServerTheErrorSaysHowToStartOne(t *testing.T) {
	t.Setenv("SPARK_REMOTE", "")
	s, address := commandtest.New(t), unusedAddress(t)
	s.Must("sql select 7 as x into t", "save t.parquet")
	requireWords(t, printed(s, "use t.parquet, lazy engine=spark"), "SPARK_REMOTE", "spark-submit")
	requireWords(t, printed(s, `set spark_remote "sc://`+address+`"`, "use t.parquet, lazy engine=spark"), "no Spark Connect server answers at "+address, "spark-submit")
	if got := fmt.Sprint(s.Rows("list")); got != "[[7]]" {
		t.Errorf("the data are %s", got)
	}
}

func TestNothingShowsTheToken(t *testing.T) {
	s, address := commandtest.New(t), unusedAddress(t)
	s.Must("sql select 7 as x into t")
	for _, typed := range []string{`"sc://%s/;token=s3cret"`, `sc://%s/;use_ssl=true;token=s3cret`, `"sc://%s/;x-api-key=s3cret"`, `"%s/;token=s3cret"`, `"sc://%s/;token=s3cret`, `"sc://%s/;token=s3cret", bad`} {
		text := printed(s, "set spark_remote "+fmt.Sprintf(typed, address)) + printed(s, "use t.parquet, lazy engine=spark", "generate y = 1", "history", "status", "undo")
		if strings.Contains(text, "s3cret") {
			t.Errorf("after %s: %s", typed, text)
		}
	}
}
