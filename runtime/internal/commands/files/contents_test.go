package files_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// zipped takes a name and a content for each member.
func zipped(t *testing.T, members ...string) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(members); i += 2 {
		member, err := archive.Create(members[i])
		if err == nil {
			_, err = io.WriteString(member, members[i+1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

// expectRefusal also checks that the data are still those of table(3).
func expectRefusal(t *testing.T, session commandtest.Session, line, phrase string) {
	t.Helper()
	if failure := session.Fails(table(3), line); !strings.Contains(failure.Message+"\n"+failure.Hint, phrase) {
		t.Errorf("%s: %s (%s) lacks %q", line, failure.Message, failure.Hint, phrase)
	}
	expectRows(t, session.Rows("count"), "[[3]]")
}

func TestZipArchives(t *testing.T) {
	session := commandtest.New(t)
	session.Must(table(2), "save t.parquet")
	write(t, "one.zip", zipped(t, "README.txt", "About", "__MACOSX/data/._x.csv", "\x00", "data/", "", "data/x.CSV", "id;x\n1;007\n"))
	write(t, "two.zip", zipped(t, `dir\a.csv`, "id\n1\n2\n3\n4\n", "../t.parquet", string(read(t, "t.parquet"))))
	expectRows(t, session.Rows("use one.zip, text(x)", "list"), "[[1 007]]")
	expectRows(t, session.Rows("use two.zip, member(a.csv)", "count"), "[[4]]")
	expectRows(t, session.Rows(`use two.zip, member("../t.parquet") lazy`, "count"), "[[2]]")

	long := zipped(t, "x.csv", "x\n"+strings.Repeat("12345\n67\n", 5000))
	write(t, "cut.zip", long[:len(long)/2])
	long[60] ^= 0x55
	write(t, "damaged.zip", long)
	write(t, "none.zip", zipped(t, "report.pdf", "%PDF-"))
	for line, phrase := range map[string]string{
		"use two.zip":                  `member("../t.parquet")`,
		"use two.zip, member(b.csv)":   "dir/a.csv",
		"use one.zip, sheet(1)":        "only for these formats",
		"use t.parquet, member(a.csv)": "only for zip",
		"use cut.zip":                  "cut short",
		"use damaged.zip":              "damaged",
		"use none.zip":                 "report.pdf",
		"save t.zip":                   "only read",
	} {
		expectRefusal(t, session, line, phrase)
	}
}

func TestAnArchiveThatUnpacksTooFarIsRefused(t *testing.T) {
	session := commandtest.New(t)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "x.csv", Method: zip.Deflate, UncompressedSize64: 2 << 30})
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	write(t, "huge.zip", packed.Bytes())
	expectRefusal(t, session, "use huge.zip", "unpacks to more than 1 GiB")

	if testing.Short() {
		return
	}
	packed.Reset()
	stream := gzip.NewWriter(&packed)
	_, err = io.WriteString(stream, strings.Repeat("1"+strings.Repeat(" ", 1<<16)+"\n", 16))
	if err := errors.Join(err, stream.Close()); err != nil {
		t.Fatal(err)
	}
	write(t, "huge.csv.gz", bytes.Repeat(packed.Bytes(), 1100))
	expectRefusal(t, session, "use huge.csv.gz, fixed(x 1)", "unpacks to more than 1 GiB")
}

func TestWhatIsNamedXLS(t *testing.T) {
	workbook := read(t, "testdata/old_workbook.xls")
	session := commandtest.New(t)
	write(t, "old.xls", workbook)
	notes := fmt.Sprint(session.Must("use old.xls"))
	for _, phrase := range []string{"Read the sheet Visits", "Visits in March", "#DIV/0!", "as hours", "text(zip)", "merged down"} {
		if !strings.Contains(notes, phrase) {
			t.Errorf("the notes lack %q: %s", phrase, notes)
		}
	}
	expectRows(t, session.Rows("use old.xls, text(zip)", "generate year = year(day)", "list town zip year took paid share"),
		"[[Zürich 02134 2024 36 true 0.1] [Zürich 10001 1950 6 false <nil>] [東京 00007 <nil> -6 true 0.2]]")
	expectRows(t, session.Rows("use old.xls, sheet(1) has_header(false)", "list"), "[[unseen]]")

	session.Must(table(2), "export new.xlsx")
	write(t, "new.xls", read(t, "new.xlsx"))
	write(t, "text.xls", []byte("id\tx\n1\t1,5\n"))
	expectRows(t, session.Rows("use new.xls", "count"), "[[2]]")
	expectRows(t, session.Rows("use text.xls", "list"), "[[1 1.5]]")

	write(t, "cut.xls", workbook[:len(workbook)/2])
	write(t, "page.xls", []byte("<table><tr><td>1</td></tr></table>"))
	expectRefusal(t, session, "use cut.xls", "cut short")
	expectRefusal(t, session, "use page.xls", "HTML")
	expectRefusal(t, session, "use old.xls, sheet(Costs)", "Secret, Visits")
}
