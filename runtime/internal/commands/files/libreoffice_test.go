//go:build libreoffice

package files_test

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// asShown has LibreOffice write each sheet to NAME-SHEET.csv, in UTF-8 and as its cells are shown.
const asShown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"

// convert has LibreOffice open files, and save them in the folder out. It has a profile of its own, so that it joins no running copy.
func convert(t *testing.T, format string, files ...string) {
	profile, _ := filepath.Abs("profile")
	options := []string{"-env:UserInstallation=" + (&url.URL{Scheme: "file", Path: profile}).String(), "--headless", "--convert-to", format, "--outdir", "out"}
	command := exec.CommandContext(t.Context(), "soffice", append(options, files...)...)
	command.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("LibreOffice's soffice must be on the PATH: %v\n%s", err, output)
	}
}

func expectOpened(t *testing.T, sheet, want string) {
	t.Helper()
	if got, err := os.ReadFile("out/" + sheet + ".csv"); err != nil || strings.TrimSpace(string(got)) != want {
		t.Errorf("LibreOffice shows %s as %q, want %q (%v)", sheet, got, want, err)
	}
}

const newShown = "n,word,day,seen\n10,=é,2024-02-29,2024-03-01 12:30:00\n20,007,,"

func TestLibreOfficeOpensOurWorkbooks(t *testing.T) {
	session := commandtest.New(t)
	session.Must(newRows, "export plain.xlsx", "export two.xlsx, sheet(First) modify",
		`sql select true as flag, -0.125 as x, 123456789012345 as long, '<a> & _x0041_' as text into more`, "export two.xlsx, sheet(Second) modify")
	convert(t, asShown, "plain.xlsx", "two.xlsx")
	expectOpened(t, "plain-Sheet1", newShown)
	expectOpened(t, "two-First", newShown)
	expectOpened(t, "two-Second", "flag,x,long,text\nTRUE,-0.125,123456789012345,<a> & _x0041_")
}

func TestLibreOfficeCalculatesModifiedWorkbooks(t *testing.T) {
	session, _ := withFilesFrom(t, "workbooks.py")
	// Unlike openpyxl, LibreOffice stores the results of formulas.
	convert(t, "xlsx", "report.xlsx")
	if err := os.Rename("out/report.xlsx", "saved.xlsx"); err != nil {
		t.Fatal(err)
	}
	if got := listed(session, "use saved.xlsx, sheet(Named)"); got != "[twice] [[30]]" {
		t.Fatalf("before any change, got %s", got)
	}
	session.Must(newRows)
	for _, name := range []string{"report", "mac", "saved"} {
		said := remarks(session.Must("export "+name+".xlsx, sheet(Added) modify", "export "+name+`.xlsx, sheet("Bob's data") modify`))
		if name == "saved" && !strings.Contains(said, "Formulas on Summary, Named depend on") {
			t.Errorf("said %q", said)
		}
	}
	if got := listed(session, "use saved.xlsx, sheet(Notes)"); got != "[six] [[6]]" {
		t.Errorf("a result that does not depend on the sheet is now %s", got)
	}
	convert(t, asShown, "report.xlsx", "mac.xlsx", "saved.xlsx")
	for _, name := range []string{"report", "mac", "saved"} {
		expectOpened(t, name+"-Summary", "total,word,tens\n30.0,=É,100\n,,200")
		expectOpened(t, name+"-Named", "twice\n60")
		expectOpened(t, name+"-Bob's data", newShown)
		expectOpened(t, name+"-Added", newShown)
	}
	convert(t, "xlsx", "saved.xlsx")
	if chart := partsOf(t, "out/saved.xlsx")["xl/charts/chart1.xml"]; !strings.Contains(chart, "<c:v>20</c:v>") {
		t.Errorf("the chart does not show the new data: %s", chart)
	}
}
