package files_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

func TestPathsOfEveryKind(t *testing.T) {
	for _, mode := range commandtest.Modes() {
		t.Run(mode.Name, func(t *testing.T) {
			session := commandtest.New(t)
			home, _ := os.Getwd()
			t.Setenv("HOME", home)
			// Were a name taken for a pattern, it would find this file.
			session.Must(table(1), "save a1.parquet", table(2))
			for _, path := range []string{"a[1].parquet", "a*.parquet", "a?.parquet", "it's (new), {x}.PQ", "데이터/表.Parquet", "~/home.parquet", "k=v/-x.parquet"} {
				expectRows(t, session.Rows("use t", `save "`+path+`"`, `use "`+path+`"`+mode.Options, "list id"), "[[0] [1]]")
			}
			session.Must(`save "[raw] data/a.parquet"`, `save "[raw] data/b.parquet"`, `save "[raw] data/.hidden.parquet"`)
			expectRows(t, session.Rows(`use "~/[raw] data/*.parquet"`+mode.Options, "count"), "[[4]]")
		})
	}
}

func TestPartitionsStayLazyAndInOrder(t *testing.T) {
	const parts = 12
	for _, mode := range commandtest.Modes() {
		t.Run(mode.Name, func(t *testing.T) {
			session := commandtest.New(t)
			session.Must("sql select range + 7 as file_index, 'own' as filename from range(3000) into t")
			for n := range parts {
				session.Must(fmt.Sprintf("save sales/n=%d/day=2024-01-%02d/share=%d.5/filename=x/0.parquet", n, n+1, n))
			}
			session.Must("use sales" + mode.Options)
			opened := commandtest.ModeOf(session.Session)
			expectRows(t, session.Rows("count if n == 10"), "[[3000]]")
			expectRows(t, session.Rows("keep if file_index == 3006 & (n == 2 | share > 10)", "list"),
				"[[3006 own 2 2024-01-03 2.5] [3006 own 10 2024-01-11 10.5] [3006 own 11 2024-01-12 11.5]]")
			if now := commandtest.ModeOf(session.Session); now != opened || mode.Options != "" && now == "eager" {
				t.Errorf("the mode was %v and is %v", opened, now)
			}
		})
	}
}

func TestATableWithALogIsNotReadAsAFolder(t *testing.T) {
	session := commandtest.New(t)
	write(t, "lake/_delta_log/0.json", nil)
	expectFailure(t, session.Fails(table(1), "save lake/part.parquet", "use lake"), "FileError", "Delta")
}

func TestAddresses(t *testing.T) {
	session := commandtest.New(t)
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(".")))
	routes.Handle("/latest", http.RedirectHandler("/d.dta", http.StatusFound))
	routes.HandleFunc("/broken.csv", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		_, _ = fmt.Fprint(w, "id\n1\n")
	})
	routes.HandleFunc("/page.csv", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, "\n\n<!DOCTYPE html>\n<title>Sign in</title>")
	})
	routes.HandleFunc("/encoded.csv.gz", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		http.ServeFile(w, r, "d.csv.gz")
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	for _, extension := range extensions {
		expectRows(t, session.Rows(table(2), "save d."+extension, "use "+server.URL+"/d."+extension, "list id"), "[[0] [1]]")
	}
	for _, mode := range commandtest.Modes() {
		loaded := session.Must(`use "` + server.URL + `/d.parquet?token=secret"` + mode.Options)
		if shown := fmt.Sprint(loaded.Blocks, session.Rows("status")); strings.Contains(shown, "secret") {
			t.Errorf("the query is shown in %s", shown)
		}
		expectRows(t, session.Rows("list id"), "[[0] [1]]")
	}
	expectRows(t, session.Rows("use "+server.URL+"/encoded.csv.gz", "list id"), "[[0] [1]]")
	session.Must("use "+server.URL+"/latest", "keep in 1")
	for path, phrase := range map[string]string{"/none.csv": "404", "/broken.csv": "broke off", "/page.csv": "web page", "/": "web page"} {
		expectFailure(t, session.Fails("use "+server.URL+path), "FileError", phrase)
	}
	expectRows(t, session.Rows("count"), "[[1]]")
}
