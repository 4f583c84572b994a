package files_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// isolate hides the machine's own settings for AWS and PostgreSQL, so that a test reaches only its own servers.
func isolate(t *testing.T, s3Endpoint string) {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "PG") {
			t.Setenv(name, "")
		}
	}
	for _, name := range []string{"AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "PGPASSFILE", "PGSERVICEFILE"} {
		t.Setenv(name, filepath.Join(t.TempDir(), "settings"))
	}
	t.Setenv("AWS_ENDPOINT_URL", s3Endpoint)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
}

// runUntil runs a command with a context that may interrupt it.
func runUntil(ctx context.Context, session commandtest.Session, line string) (last result.Outcome) {
	session.Run(ctx, script.Cell{Text: line}, script.Listener{Outcome: func(outcome result.Outcome) { last = outcome }})
	return last
}

func TestARehearsalReachesNoServer(t *testing.T) {
	session, server := commandtest.New(t), listen(t)
	host := server.Addr().String()
	isolate(t, "http://"+host)
	go func() {
		for conn, err := server.Accept(); err == nil; conn, err = server.Accept() {
			t.Error("the server was reached")
			_ = conn.Close()
		}
	}()
	session.Must(table(2))
	for _, address := range []string{"http://" + host + "/d.csv", "s3://b/d.csv", "postgres://" + host + "/db"} {
		for _, line := range []string{`use "@"`, `use "@", table(t)`, `append "@"`, `join "@" on id`, `save "@"`, `export "@", table(t) replace`} {
			session.Rehearse(t.Context(), strings.ReplaceAll(line, "@", address), session.State())
		}
	}
	session.Rehearse(t.Context(), "export d.sqlite, table(t)", session.State())
	if _, err := os.Stat("d.sqlite"); err == nil {
		t.Error("a database was written")
	}
}

func TestAMalformedAddressShowsNoPieceOfItsPassword(t *testing.T) {
	session, server := commandtest.New(t), listen(t)
	host := server.Addr().String()
	_ = server.Close()
	isolate(t, "http://"+host)
	for _, address := range []string{
		"postgres://me:hunter2@" + host + "/db", "postgresql://me:hunter%zz@" + host + "/db", "postgres://me:hunter/hunter@" + host + "/db",
		"postgres://me:a@hunter/hunter@" + host + "/db", "postgres://" + host + "/db?password=hunter2", "postgres://me:hunter2@" + host + "/db?sslmode=no",
		"postgress://me:hunter2@" + host + "/db", "s3://key:hunter2@b/d.csv", "s3://b/d.csv?X-Amz-Signature=hunter2", "host=" + host + " password=hunter2",
	} {
		for _, line := range []string{`use "@", table(t)`, `use @, table(t)`, table(1) + "\n" + `export "@", table(t)`, `save "@"`} {
			if shown := shownBy(session, strings.ReplaceAll(line, "@", address)); strings.Contains(shown, "hunter") || !strings.Contains(shown, "Error") {
				t.Errorf("%s with %s showed\n%s", line, address, shown)
			}
		}
	}
	expectFailure(t, session.Fails(`use "postgres://`+host+`/db", table(t)`), "FileError", "connection refused")
	expectFailure(t, session.Fails(`use s3://b/d.csv`), "FileError", "connection refused")
}

func TestWhatAProgramOfCredentialsPrintsIsNotShown(t *testing.T) {
	session := commandtest.New(t)
	isolate(t, serve(t, http.NotFound))
	write(t, os.Getenv("AWS_CONFIG_FILE"), []byte("[default]\ncredential_process = echo hunter2\n"))
	if shown := shownBy(session, "use s3://b/d.csv"); strings.Contains(shown, "hunter") || !strings.Contains(shown, "credential_process") {
		t.Error(shown)
	}
}

// SeaweedFS has no regions, so a stand-in answers as Amazon documents.
func TestABucketInAnotherRegion(t *testing.T) {
	session := commandtest.New(t)
	isolate(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Authorization"), "/eu-north-1/") {
			w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
			w.WriteHeader(http.StatusMovedPermanently)
		} else {
			_, _ = io.WriteString(w, "id\n7\n")
		}
	}))
	t.Setenv("AWS_ACCESS_KEY_ID", "me")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
	expectRows(t, session.Rows("use s3://far/d.csv", "list"), "[[7]]")
}
