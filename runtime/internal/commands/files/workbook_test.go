package files_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

const (
	newRows = `sql """from (values (10, '=é', date '2024-02-29', timestamp '2024-03-01 12:30:00'), (20, '007', null, null)) t(n, word, day, seen)""" into fresh`
	// newListing is what listed gives for them.
	newListing = "[n word day seen] [[10 =é 2024-02-29 2024-03-01 12:30:00] [20 007 . .]]"
)

func partsOf(t *testing.T, path string) map[string]string {
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	parts := map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		if _, repeated := parts[file.Name]; err != nil || repeated {
			t.Fatalf("%s is repeated or damaged: %v", file.Name, err)
		}
		parts[file.Name] = string(content)
	}
	return parts
}

func TestModifyKeepsTheOtherSheets(t *testing.T) {
	session, run := withFilesFrom(t, "workbooks.py")
	for _, name := range []string{"report.xlsx", "mac.xlsx"} {
		before := partsOf(t, name)
		session.Must(newRows, "export "+name+`, sheet("R&D <new>") modify`)
		if said := remarks(session.Must("export " + name + `, sheet("BOB'S DATA") modify`)); !strings.Contains(said, "comments of the old Bob's data went with it") {
			t.Errorf("%s: said %q", name, said)
		}
		after := partsOf(t, name)
		var changed []string
		for part, content := range before {
			if now, kept := after[part]; kept && now != content {
				changed = append(changed, part)
			} else if !kept && strings.Contains(after["[Content_Types].xml"], part) {
				t.Errorf("%s is declared, but gone", part)
			}
			if strings.Contains(after[part], "a remark on the old data") {
				t.Errorf("%s still has the old comment", part)
			}
		}
		slices.Sort(changed)
		if want := []string{"[Content_Types].xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml", "xl/workbook.xml", "xl/worksheets/sheet2.xml"}; !slices.Equal(changed, want) {
			t.Errorf("%s: changed %v", name, changed)
		}
		if session.Must("export " + name + `, sheet("Bob's data") modify`); !maps.Equal(after, partsOf(t, name)) {
			t.Errorf("%s: writing the same sheet again changed the workbook", name)
		}
		if got := listed(session, "use "+name+`, sheet("R&D <new>")`); got != newListing {
			t.Errorf("%s: got %s", name, got)
		}
	}
	run("check")
}

func TestModifyChangesNothingWhenItFails(t *testing.T) {
	session, _ := withFilesFrom(t, "workbooks.py")
	whole, _ := os.ReadFile("report.xlsx")
	if err := os.WriteFile("cut.xlsx", whole[:len(whole)/2], 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ change, name, options, cause string }{
		{"", "report.xlsx", "sheet(New)", "already exists"},
		{"", "report.xlsx", "modify", "needs the name"},
		{"", "report.xlsx", `sheet("a/b") modify`, "cannot be named"},
		{"", "report.xlsx", "sheet(New) modify bom", "bom is only for"},
		{"", "cut.xlsx", "sheet(New) modify replace", "cut short"},
		{"", "tied.xlsx", `sheet("Bob's data") modify`, "the table Old"},
		{"", "tied.xlsx", "sheet(Picture) modify", "holds no cells"},
		{"generate long = 1234567890123456", "report.xlsx", "sheet(Notes) modify", "15 digits"},
		{`generate early = date("1903-12-31")`, "mac.xlsx", "sheet(New) modify", "starts in 1904"},
	} {
		before, _ := os.ReadFile(c.name)
		session.Must(newRows, c.change)
		failure := session.Fails("export " + c.name + ", " + c.options)
		if after, _ := os.ReadFile(c.name); !strings.Contains(failure.Message, c.cause) || !bytes.Equal(before, after) {
			t.Errorf("%s, %s: %s; unchanged: %v", c.name, c.options, failure.Message, bytes.Equal(before, after))
		}
	}
}

func TestByteOrderMark(t *testing.T) {
	session := commandtest.New(t)
	session.Must(newRows, "export plain.csv", "export marked.csv, bom")
	plain, _ := os.ReadFile("plain.csv")
	if marked, _ := os.ReadFile("marked.csv"); string(marked) != "\xef\xbb\xbf"+string(plain) || !bytes.HasPrefix(plain, []byte("n,")) {
		t.Errorf("wrote %q and %q", plain, marked)
	}
	if got := listed(session, "export marked.tsv.gz, bom", "use marked.tsv.gz"); got != newListing {
		t.Errorf("got %s", got)
	}
}
