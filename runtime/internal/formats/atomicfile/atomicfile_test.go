package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writing(text string) func(string) error {
	return func(temporary string) error { return os.WriteFile(temporary, []byte(text), 0o666) }
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path, text string, files int) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(got) != text || len(entries) != files {
		t.Fatalf("got %q among %v, want %q among %d files", got, entries, text, files)
	}
}

func TestFailureLeavesTheOldFileAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data.csv")
	must(t, Replace(path, writing("old")))
	stopped := errors.New("stopped")
	err := Replace(path, func(temporary string) error {
		must(t, writing("half")(temporary))
		expect(t, path, "old", 2)
		return stopped
	})
	if !errors.Is(err, stopped) {
		t.Fatalf("got %v", err)
	}
	expect(t, path, "old", 1)
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	folder := t.TempDir()
	path, link := filepath.Join(folder, "data.csv"), filepath.Join(folder, "link.csv")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	must(t, os.Symlink(path, link))
	must(t, Replace(link, writing("new")))
	expect(t, path, "new", 2)
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Fatalf("got mode %v", info.Mode())
	}
}

func TestErrorsNameTheDestination(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "data.csv")
	if err := Replace(path, writing("")); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Fatalf("got %v", err)
	}
	if err := Replace(t.TempDir(), writing("")); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Fatalf("got %v", err)
	}
}
