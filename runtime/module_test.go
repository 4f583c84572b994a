package runtime_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The manual's program is built in a module of its own, where nothing internal can be imported.
func TestAnotherModuleRunsTheManualsProgram(t *testing.T) {
	root, _ := filepath.Abs("..")
	read := func(path string) string {
		text, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	const module = "github.com/tabdat/tabdat-jupyter"
	_, program, _ := strings.Cut(read("docs/go.md"), "```go\n")
	program, _, _ = strings.Cut(program, "```")
	// It requires what we do, so that the test needs no network.
	goMod := strings.Replace(read("go.mod"), module, "example.com/report", 1) + fmt.Sprintf("\nrequire %[1]s v0.0.0\nreplace %[1]s => %q\n", module, root)
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"main.go": program, "go.mod": goMod, "go.sum": read("go.sum"), "penguins.csv": read("notebooks/data/penguins.csv")} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	printed, err := exec.CommandContext(t.Context(), "go", "run", ".").CombinedOutput()
	first, page, _ := strings.Cut(string(printed), "\n")
	if err != nil || first != "Adelie 152" || !strings.Contains(page, "<table") || !strings.Contains(page, ">Gentoo<") {
		t.Errorf("%v\n%s", err, printed)
	}
}
