package spec

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/kernelspec/internal/labextension"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func filesUnder(t *testing.T, dir string) (files []string) {
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	return files
}

func TestReinstallReplacesTheScriptAndUninstallSparesNeighbours(t *testing.T) {
	dir := t.TempDir()
	must(t, replaceDir(filepath.Join(dir, "kernels", "python3"), map[string][]byte{"kernel.json": nil}))
	must(t, Install(dir, Installation{Vocabulary: labextension.Vocabulary{Commands: []string{"older"}}}))
	before := filesUnder(t, dir)
	must(t, Install(dir, Installation{Vocabulary: labextension.Vocabulary{Commands: []string{"newer"}}}))
	after := filesUnder(t, dir)
	entry := after[len(after)-1]
	script, err := os.ReadFile(filepath.Join(dir, entry))
	must(t, err)
	if len(before) != len(after) || slices.Contains(before, entry) || !strings.Contains(string(script), `"commands":["newer"]`) {
		t.Errorf("the files went from %q to %q", before, after)
	}

	must(t, Uninstall(dir))
	if left := filesUnder(t, dir); !slices.Equal(left, []string{"kernels/python3/kernel.json"}) {
		t.Errorf("left %q", left)
	}
	if err := Uninstall(dir); err == nil || !strings.Contains(err.Error(), "not installed in "+dir) {
		t.Errorf("a second uninstall gave %v", err)
	}
}

func TestConfigGainsOneLineAndKeepsTheUsersOwn(t *testing.T) {
	dir := t.TempDir()
	const own = "c.Application.log_level = 10"
	must(t, os.WriteFile(configPath(dir), []byte(own), 0o600))
	for _, dataDir := range []string{"/first", "/first", "/second"} {
		must(t, AddConfig(dir, dataDir))
	}
	must(t, RemoveConfig(dir, "/first"))
	second, err := configLine("/second")
	must(t, err)
	left, err := os.ReadFile(configPath(dir))
	must(t, err)
	if string(left) != own+"\n"+second {
		t.Errorf("left %q", left)
	}
}

func TestPythonIsChosenThenRecordedThenLeftToPath(t *testing.T) {
	dir := t.TempDir()
	inFile, inKernel := filepath.Join(dir, "py$thon"), filepath.Join(dir, "other")
	must(t, os.WriteFile(inFile, nil, 0o700))
	must(t, os.WriteFile(inKernel, nil, 0o700))
	must(t, Install(dir, Installation{Python: inFile}))
	t.Setenv("JUPYTER_PATH", dir)
	for _, c := range []struct{ chosen, recorded, want string }{
		{"mine", inKernel, "mine"},
		{"", inKernel, inKernel},
		{"", "", inFile},
		{"", filepath.Join(dir, "deleted"), ""},
	} {
		t.Setenv(chosenPythonVariable, c.chosen)
		t.Setenv(recordedPythonVariable, c.recorded)
		if got := Python(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
