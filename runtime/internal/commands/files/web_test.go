package files_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// shownBy gives all that the lines show, as text and as data, whether or not they fail.
func shownBy(session commandtest.Session, lines ...string) (shown string) {
	for _, line := range lines {
		for _, outcome := range session.Cell(script.Cell{Text: line}) {
			data, _ := json.Marshal(outcome)
			shown += render.OutcomeText(outcome) + "\n" + string(data) + "\n"
		}
	}
	return shown
}

func TestAnAddressWithoutAnExtension(t *testing.T) {
	session := commandtest.New(t)
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", r.FormValue("type"))
		if name := r.FormValue("name"); name != "" {
			w.Header().Set("Content-Disposition", "attachment; filename*=UTF-8''"+name)
		}
		_, _ = w.Write(read(t, r.FormValue("file")))
	})
	for _, extension := range extensions {
		session.Must(table(2), "save d."+extension)
		for _, says := range []string{"/get?type=application/octet-stream", "/get.php?type=text/plain&name=d." + extension} {
			expectRows(t, session.Rows(fmt.Sprintf(`use "%s%s&file=d.%s"`, site, says, extension), "list id"), "[[0] [1]]")
		}
	}
	expectRows(t, session.Rows(`use "`+site+`/get?type=text/csv&file=d.parquet"`, "list id"), "[[0] [1]]")
	write(t, "commas", []byte("a,b\n1,2\n"))
	expectRows(t, session.Rows(`use "`+site+`/get?type=text/csv&file=commas"`, "list"), "[[1 2]]")
	write(t, "noise", []byte{0, 1, 2, 3})
	write(t, "nothing", nil)
	expectFailure(t, session.Fails(`use "`+site+`/get?file=noise"`), "FileError", "tells its format")
	expectFailure(t, session.Fails(`use "`+site+`/get?file=nothing"`), "FileError", "empty")
	expectFailure(t, session.Fails(`use "`+site+`/d.parquet?file=commas"`), "FileError", "Parquet")
}

func TestRedirects(t *testing.T) {
	session := commandtest.New(t)
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Referer() != "" {
			t.Errorf("the next server was told %s", r.Referer())
		}
		_, _ = io.WriteString(w, "a\tb\n1\t2\n")
	})
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("agreed"); r.URL.Path == "/loop" || err != nil {
			http.SetCookie(w, &http.Cookie{Name: "agreed", Value: "yes"})
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		} else {
			http.Redirect(w, r, other+"/d.tsv", http.StatusPermanentRedirect)
		}
	})
	expectRows(t, session.Rows(`use "`+site+`/latest?sig=1"`, "list"), "[[1 2]]")
	expectFailure(t, session.Fails("use "+site+"/loop"), "FileError", "redirected more than 10 times")
}

func TestCompressedReplies(t *testing.T) {
	session := commandtest.New(t)
	for encoding, packer := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":    func(to io.Writer) io.WriteCloser { return gzip.NewWriter(to) },
		"deflate": func(to io.Writer) io.WriteCloser { return zlib.NewWriter(to) },
		"zstd":    func(to io.Writer) io.WriteCloser { w, _ := zstd.NewWriter(to); return w },
	} {
		var packed bytes.Buffer
		w := packer(&packed)
		_, _ = io.WriteString(w, "id\n"+strings.Repeat("7\n", 5000))
		_ = w.Close()
		site := serve(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", encoding)
			body := bytes.Clone(packed.Bytes())
			switch r.URL.Path {
			case "/cut.csv":
				body = body[:len(body)-6]
			case "/damaged.csv":
				body[len(body)-1]++
			}
			_, _ = w.Write(body)
		})
		for _, path := range []string{"/d.csv", "/d.csv.gz", "/d"} {
			expectRows(t, session.Rows("use "+site+path, "count if id == 7"), "[[5000]]")
		}
		expectFailure(t, session.Fails("use "+site+"/cut.csv"), "FileError", "broke off")
		expectFailure(t, session.Fails("use "+site+"/damaged.csv"), "FileError", "damaged")
	}
}

func TestSecretsAreNeverShown(t *testing.T) {
	session := commandtest.New(t)
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); r.URL.Path == "/d.csv" && (password == "hunter2" || r.FormValue("sig") == "hunter2") {
			_, _ = io.WriteString(w, "id,x\n1,2\n")
		} else {
			http.Error(w, r.URL.String(), http.StatusForbidden)
		}
	})
	host := strings.TrimPrefix(site, "http://")
	for _, address := range []string{"http://me:hunter2@" + host + "/d.csv", site + "/d.csv?v=1&sig=hunter2"} {
		expectRows(t, session.Rows(`use "`+address+`"`, "list"), "[[1 2]]")
		for _, line := range []string{
			`use "@"`, `use @`, `use "@", into(t)`, `use "@", nonsense`, `use "@", sheet(a)`, `use "@`, `usee "@"`, `use "@" "@"`, `use "x@"`, `use "@x"`,
			`append "@"`, `join "@" on id`, `join "@" on nothing`, `combine "@" as a, "@" as b on id`, `combine "@", "@" on id`, `insert "@"`,
			`save "@"`, `run "@"`, `count, saving("@")`, "let a = \"@\"\nuse $a", "foreach a in \"@\"\nuse \"$a\"\nend", "if 1\nuse \"@\"",
		} {
			line = strings.ReplaceAll(line, "@", address)
			if shown := shownBy(session, line, "status", "history", "describe", "tables", "undo"); strings.Contains(shown, "hunter") {
				t.Errorf("%s showed\n%s", line, shown)
			}
		}
	}
	failure := session.Fails(`use "http://me:hunter2@` + host + `/d.csv", nonsense`)
	if pointedAt := failure.Excerpt[failure.Column-1:][:failure.Width]; pointedAt != "nonsense" {
		t.Errorf("the caret is under %q", pointedAt)
	}
	expectFailure(t, session.Fails(`use "http://me:wrong@`+host+`/d.csv"`), "FileError", "403")
	if shown := shownBy(session, `use "http://me:hunter/2@`+host+`/d.csv"`); strings.Contains(shown, "hunter") || !strings.Contains(shown, "%2F") {
		t.Error(shown)
	}
}
