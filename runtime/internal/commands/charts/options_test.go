package charts_test

import (
	"bytes"
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// runUnder runs a script in an empty folder, and gives its last outcome and the files that it wrote.
func runUnder(t *testing.T, host command.Host, lines ...string) (last result.Outcome, files []string) {
	t.Helper()
	t.Chdir(t.TempDir())
	session, err := script.NewSession(commands.Catalog(), host, "")
	if err != nil {
		t.Fatal(err)
	}
	text := "sql select i % 3 as n, i as \"../a b\" from range(9) t(i) into t\n" + strings.Join(lines, "\n")
	session.Run(t.Context(), script.Cell{Text: text}, script.Listener{Outcome: func(outcome result.Outcome) { last = outcome }})
	if err := errors.Join(session.Close(), filepath.WalkDir(".", func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})); err != nil {
		t.Fatal(err)
	}
	return last, files
}

func TestWhereChartsAreSaved(t *testing.T) {
	lines := []string{
		"bar n", "bar n if n > 0", "set graph_format svg", "set artifact_dir out", "histogram `../a b`",
		"bar n, saving(plain)", `bar n, saving("new/my chart.pdf", replace)`, "bar n, saving(plain.svg, replace)",
	}
	for notebook, want := range map[bool][]string{
		true:  {"new/my chart.pdf", "plain.svg"},
		false: {"artifacts/bar-n-2.png", "artifacts/bar-n.png", "new/my chart.pdf", "out/histogram-a-b.svg", "plain.svg"},
	} {
		if last, files := runUnder(t, command.Host{Notebook: notebook}, lines...); last.Failure != nil || !slices.Equal(files, want) {
			t.Errorf("in a notebook: %v; wrote %q, want %q; %v", notebook, files, want, last.Failure)
		}
	}
}

func TestChartsOpenOnlyWhenAsked(t *testing.T) {
	var opened []string
	host := command.Host{Open: func(path string) error {
		opened = append(opened, filepath.Base(path))
		return errors.New("no viewer")
	}}
	last, _ := runUnder(t, host, "box n", "set graph_open on", "bar n, noopen", "histogram n")
	if text := render.OutcomeText(last); !slices.Equal(opened, []string{"histogram-n.png"}) || last.Failure != nil || !strings.Contains(text, "no viewer") {
		t.Errorf("opened %q, and said %s", opened, text)
	}
}

func TestTitlesAndSize(t *testing.T) {
	last, _ := runUnder(t, command.Host{}, `scatter n n, title(Costs (in $), 2024) xtitle("") ytitle="Why" size(500x300) saving(a.png)`)
	if chart := chartOf(t, last); chart.Title != "Costs (in $), 2024" || chart.XTitle != "" || chart.YTitle != "Why" {
		t.Errorf("the titles are %q, %q and %q", chart.Title, chart.XTitle, chart.YTitle)
	}
	file, _ := os.ReadFile("a.png")
	if size, err := png.DecodeConfig(bytes.NewReader(file)); err != nil || size.Width != 1000 || size.Height != 600 {
		t.Errorf("the picture is %+v: %v", size, err)
	}
}

func TestAFolderThatCannotBeMadeIsAFileError(t *testing.T) {
	if last, _ := runUnder(t, command.Host{}, "bar n, saving(a.png)", "bar n, saving(a.png/b.png)"); last.Failure == nil || last.Failure.Type != "FileError" {
		t.Errorf("got %v", last.Failure)
	}
}

func TestManyVeryLongLabelsAreStillDrawn(t *testing.T) {
	last, files := runUnder(t, command.Host{}, "sql select i || repeat(' Wide', 100) as s from range(300) t(i) into u", "set graph_format svg", "bar s")
	if last.Failure != nil || len(files) != 1 {
		t.Errorf("wrote %q: %v", files, last.Failure)
	}
}
