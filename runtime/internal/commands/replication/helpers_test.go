package replication_test

import (
	"archive/zip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/replication"
)

const visits = "id,name,dose,y\n1,Quillon,0.5,3.25\n2,Zebedee,1.5,4.5\n3,Quillon,2,6.125\n4,Zebedee,3.25,7\n5,Quillon,4,98765.4321\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func entriesOf(t *testing.T, path string) map[string]string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	must(t, err)
	defer func() { _ = archive.Close() }()
	entries := map[string]string{}
	for _, entry := range archive.File {
		opened, err := entry.Open()
		must(t, err)
		content, err := io.ReadAll(opened)
		must(t, err)
		entries[entry.Name] = string(content)
	}
	return entries
}

// zipOf writes an archive of those entries, and of others that have only their headers.
func zipOf(t *testing.T, entries map[string]string, others ...*zip.FileHeader) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "made.zip"))
	must(t, err)
	archive := zip.NewWriter(file)
	for name, content := range entries {
		entry, err := archive.Create(name)
		must(t, err)
		_, err = io.WriteString(entry, content)
		must(t, err)
	}
	for _, header := range others {
		_, err := archive.CreateRaw(header)
		must(t, err)
	}
	must(t, archive.Close())
	must(t, file.Close())
	return file.Name()
}

// edited gives a copy of a package with one text in an entry replaced.
func edited(t *testing.T, path, entry, old, text string) string {
	t.Helper()
	entries := entriesOf(t, path)
	expect(t, entries[entry], old)
	entries[entry] = strings.Replace(entries[entry], old, text, 1)
	return zipOf(t, entries)
}

// verify gives the type of the failure, or "same", and then the report with single spaces.
func verify(t *testing.T, path string, inputs ...string) string {
	t.Helper()
	outcome, verdict := replication.Verifier{Catalog: commands.Catalog(), Inputs: inputs}.Verify(t.Context(), path), "same"
	if outcome.Failure != nil {
		verdict = outcome.Failure.Type
	}
	return "[" + verdict + "] " + strings.Join(strings.Fields(render.OutcomeText(outcome)), " ")
}

func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
