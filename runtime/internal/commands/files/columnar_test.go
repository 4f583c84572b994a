package files_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// withFilesFrom starts a session in a folder in which a Python script of testdata has run, and gives the way to run it again.
func withFilesFrom(t *testing.T, name string) (session commandtest.Session, run func(arguments ...string)) {
	script, _ := filepath.Abs(filepath.Join("testdata", name))
	run = func(arguments ...string) {
		python := cmp.Or(os.Getenv("TABDAT_PYTHON"), "python3")
		if output, err := exec.CommandContext(t.Context(), python, append([]string{script}, arguments...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	session = commandtest.New(t)
	run()
	return session, run
}

// listed spells the names and the rows that list shows after some commands.
func listed(session commandtest.Session, lines ...string) string {
	var names []result.Value
	for _, row := range session.Rows(append(lines, "describe")...) {
		names = append(names, row[0])
	}
	return strings.ReplaceAll(fmt.Sprint(names, session.Rows("list")), "<nil>", ".")
}

// remarks gives an outcome's asides and warnings.
func remarks(outcome result.Outcome) (text string) {
	for _, block := range outcome.Blocks {
		if note, isNote := block.(result.Note); isNote && note.Tone == result.Warning {
			text += "warning: " + note.Text + "\n"
		} else if isNote && note.Tone == result.Quiet {
			text += note.Text + "\n"
		}
	}
	return text
}

// inEachColumnarMode gives each end of a use command: the extension, and the options up to a further one.
func inEachColumnarMode(test func(ending, mode string)) {
	test(`.feather", clear`, "eager")
	for _, mode := range commandtest.Modes() {
		test(`.parquet"`+cmp.Or(mode.Options, ",")+" clear", mode.Name)
	}
}

func TestColumnarFilesOfOtherPrograms(t *testing.T) {
	session, _ := withFilesFrom(t, "columnar.py")
	for _, c := range []struct {
		name, want, remark string
		// fallsBack is set where Polars hands the data to DuckDB.
		fallsBack bool
	}{
		{name: "plain", want: "[x] [[5] [6] [7]]"},
		{name: "years1", want: "[x year] [[5 2000] [6 2001] [7 2002]]", remark: "is the variable year"},
		{name: "years2", want: "[x year] [[5 1990] [6 1983] [7 1976]]", remark: "is the variable year"},
		{name: "years?", want: "[x year] [[5 2000] [6 2001] [7 2002] [5 1990] [6 1983] [7 1976]]", remark: "\nThe pandas index is", fallsBack: true},
		{name: "none", want: "[x year] []", remark: "is the variable year"},
		{name: "stored", want: "[x id] [[5 9] [6 2] [7 4]]"},
		{name: "levels", want: "[x firm year] [[5 a 1] [6 a 2] [7 b 1]]"},
		{name: "picked1", want: "[x __index_level_0__] [[7 2] [5 0] [6 1]]"},
		{name: "words", want: "[x __index_level_0__] [[5 a] [6 b] [7 c]]"},
		{name: "twice", want: "[x __index_level_0__] [[5 1] [6 2] [7 3]]", remark: "is the variable"},
		{name: "cut", want: "[x] [[6] [7]]", remark: "warning: The pandas index year is lost"},
		{name: "months", want: "[x month] [[5 2] [6 3] [7 4]]", remark: "periods of frequency M", fallsBack: true},
		{name: "spans1", want: "[t] [[129600000000] [.] [-1500000]]", remark: "of microseconds; t / 3600000000 gives hours"},
		{name: "spans2", want: "[t] [[1] [1500]]", remark: "of nanoseconds"},
		{name: "spans?", want: "[t] [[129600000000000] [.] [-1500000000] [1] [1500]]", remark: "all are now nanoseconds", fallsBack: true},
		{name: "seconds", want: "[t] [[129600] [.]]", remark: "of seconds; t / 3600 gives hours", fallsBack: true},
		{name: "polars", want: "[t] [[129600000] [.]]", remark: "of milliseconds", fallsBack: true},
	} {
		inEachColumnarMode(func(ending, mode string) {
			use := `use "` + c.name + ending
			said := remarks(session.Must(use))
			if !strings.Contains(said, c.remark) || c.remark == "" && said != "" {
				t.Errorf("%s said %q, want %q", use, said, c.remark)
			}
			if got := commandtest.ModeOf(session.Session); got != mode && (!c.fallsBack || mode != "polars") {
				t.Errorf("%s is %s", use, got)
			}
			if got := listed(session); got != c.want {
				t.Errorf("%s: got %s, want %s", use, got, c.want)
			}
		})
	}

	inEachColumnarMode(func(ending, _ string) {
		for _, c := range [][]string{
			{"[x year] [[7 2002] [6 2001]]", `use "years1` + ending, "keep if x > 5", "gsort -x"},
			{"[x] [[7] [5] [6]]", `use "picked1` + ending, "drop __index_level_0__"},
			{"[t] [[36]]", `use "spans1` + ending, "keep in 1", "transform (t = t / 3600000000)"},
		} {
			if got := listed(session, c[1:]...); got != c[0] {
				t.Errorf("%q: got %s, want %s", c[1:], got, c[0])
			}
		}

		hint := session.Fails(`use "spans1`+ending, "sort t", `append "spans2.parquet"`).Hint
		_, remedy, _ := strings.Cut(hint, "in the data first, with ")
		if got := listed(session, remedy, `append "spans2.parquet"`); got != "[t] [[-1500000000] [129600000000000] [.] [1] [1500]]" {
			t.Errorf("%s: the hint %q gives %s", ending, hint, got)
		}

		if said := remarks(session.Must(`use "wide` + ending)); !strings.Contains(said, "warning: The decimals in d are wider") {
			t.Errorf("wide%s said %q", ending, said)
		}
		if strings.Contains(ending, "feather") {
			if got := session.Rows("list d")[0][0]; got != "9007199254740993.25" {
				t.Errorf("the text is %v", got)
			}
			session.Must("transform (d = real(d))")
		}
		if got := listed(session, "keep d fits"); got != "[d fits] [[9.007199254740994e+15 9007199254740993.25] [. .] [-7.25 -7.25]]" {
			t.Errorf("wide%s: got %s", ending, got)
		}
	})
	if said := remarks(session.Must("use nested.parquet")); !strings.Contains(said, "warning: The decimals in d are wider") {
		t.Errorf("a list of wide decimals said %q", said)
	}
	got := listed(session, "use runs.feather", "transform (n = n + 1) (at = string(at))")
	if at := "1970-01-01 00:00:00.000001001"; got != fmt.Sprintf("[n s at] [[2 a .] [2 . %s] [. . %[1]s] [. null %[1]s] [3 null .]]", at) {
		t.Errorf("runs: got %s", got)
	}
}
