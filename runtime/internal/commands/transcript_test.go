package commands_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/script"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

var update = flag.Bool("update", false, "rewrite the transcripts and the reference from what the commands now print")

// startWithShops starts a session in a folder that holds shops.parquet and prepare.td, with no data loaded.
func startWithShops(t *testing.T) commandtest.Session {
	t.Helper()
	script, err := os.ReadFile("testdata/shops.td")
	if err != nil {
		t.Fatal(err)
	}
	commandtest.New(t).Must(string(script))
	if err := os.WriteFile("prepare.td", []byte("keep if income != null\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return commandtest.Another(t)
}

// A transcript is cells and what they print. A cell starts with ". " and goes on in lines that
// start with "> ". A transcript that holds $MODE runs in all three modes, where the lazy ones must
// give the eager one's tables, warnings and errors; they may word their notes otherwise.
// With -short only the eager one runs, which needs no Python.
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("*/testdata/*.txt")
	for _, path := range paths {
		t.Run(strings.TrimSuffix(strings.Replace(path, "/testdata", "", 1), ".txt"), func(t *testing.T) { checkTranscript(t, path) })
	}
}

func checkTranscript(t *testing.T, path string) {
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var eagerText, eagerSubstance string
	for _, mode := range commandtest.Modes() {
		if mode.Options != "" && (testing.Short() || !bytes.Contains(want, []byte("$MODE"))) {
			break
		}
		t.Run(mode.Name, func(t *testing.T) {
			text, substance := play(startWithShops(t), string(want), mode)
			if mode.Options == "" {
				eagerText, eagerSubstance = text, substance
			} else {
				compare(t, substance, eagerSubstance)
			}
		})
	}
	if eagerText != "" {
		compareWithFile(t, eagerText, path)
	}
}

func compareWithFile(t *testing.T, got, path string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	compare(t, got, string(want))
}

var cellPattern = regexp.MustCompile(`(?m)^\. \S.*(?:\n> .*)*`)

func play(session commandtest.Session, transcript string, mode commandtest.Mode) (text, substance string) {
	for _, typed := range cellPattern.FindAllString(transcript, -1) {
		text, substance = text+typed+"\n", substance+typed+"\n"
		cell := strings.NewReplacer("\n> ", "\n", "$MODE", mode.Options).Replace(typed[2:])
		for _, outcome := range session.Cell(script.Cell{Text: cell}) {
			if printed := strings.TrimRight(render.OutcomeText(outcome), "\n"); printed != "" {
				text += printed + "\n"
			}
			substance += substanceOf(outcome)
		}
		text += "\n"
	}
	return strings.TrimSuffix(text, "\n"), substance
}

func substanceOf(outcome result.Outcome) (substance string) {
	if outcome.Failure != nil {
		return outcome.Failure.Type + ": " + outcome.Failure.Message + "\n"
	}
	for _, block := range outcome.Blocks {
		switch block := block.(type) {
		case result.Note:
			if block.Tone == result.Warning || outcome.Command == "display" {
				substance += block.Text + "\n"
			}
		case *result.Table:
			untitled := *block
			untitled.Title = ""
			substance += render.Text(&untitled) + "\n"
		case *result.Chart:
			substance += render.Text(block) + "\n"
		}
	}
	return substance
}

func compare(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got+"\n<end>", "\n"), strings.Split(want+"\n<end>", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d differs, after:\n%s\n got: %s\nwant: %s", i+1, strings.Join(gotLines[max(0, i-8):i], "\n"), gotLines[i], wantLines[i])
		}
	}
}
