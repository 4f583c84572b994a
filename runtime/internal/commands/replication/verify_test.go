package replication_test

import (
	"archive/zip"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// These packages are never made again: every later release must verify them.
func TestPackagesOfFormat1Verify(t *testing.T) {
	input := filepath.Join(t.TempDir(), "input")
	put(t, input, entriesOf(t, "testdata/format1/whole.zip")["visits.csv"])
	expect(t, verify(t, "testdata/format1/whole.zip"), "[same]", "7 rows, 11 variables", "model first", "last model")
	expect(t, verify(t, "testdata/format1/checksums.zip", input), "[same]", "7 rows, 11 variables", "model first", "last model")
}

func TestEachDifferenceIsNamed(t *testing.T) {
	s := commandtest.New(t)
	put(t, "visits.csv", visits)
	s.Must("use visits.csv", "generate twice = dose * 2", `label variable y "Response"`, "mean dose", "estimates store m", "bundle p.zip")
	const differs = "[NotReproduced]"
	for _, c := range [][]string{
		{"visits.csv", "Zebedee,1.5", "Zebedea,2.5", differs, "visits.csv differs", "dose differs in 1 row; row 2 was 1.5, and is 2.5 (+1)",
			`row 2 was "Zebedee", and is "Zebedea"`, "model m: the coefficient of dose was 2.2", "the variance of dose was"},
		{"script.td", "dose * 2", "dose * 2.0000000000001", differs, "script.td differs", "data within tolerance"},
		{"script.td", "dose * 2", "dose * 2.00000001", differs, "twice differs in 5 rows"},
		{"script.td", "twice = dose * 2", "twice = id", differs, "twice was DOUBLE, and is"},
		{"script.td", "twice", "other", differs, "the variable other is new", "the variable twice is gone"},
		{"script.td", "mean dose", "order y\nsort name\nmean dose", differs, "variables are in another order", "id differs in"},
		{"script.td", "mean dose", "drop in 1\nmean dose", differs, "had 5 rows, and have 4", "e(N) was 5, and is 4"},
		{"script.td", "Response", "Reply", differs, `y: the label was "Response", and is "Reply"`},
		{"script.td", "estimates store m", "", differs, "model m: the script leaves no such model", "last model same"},
		{"script.td", "mean dose", "mean nothing", differs, "script.td stops at line 6"},
		{"expected-data.csv", "3.25", "3.35", differs, "expected-data.csv differs", "data same"},
		{"manifest.json", `"digest": "`, `"digest": "0`, differs, "id does not have the digest"},
		{"manifest.json", `"coefficient": "2`, `"coefficient": "3`, differs, "the coefficient of dose was 3.2"},
		{"manifest.json", `"tabdat_version": "`, `"tabdat_version": "9.`, "[same]", "made by TabDat 9."},
		{"manifest.json", `"platform": "`, `"platform": "\u001b[2J`, "[same]", "on \ufffd[2J"},
		{"manifest.json", `"format_version": 1`, `"format_version": 2`, "[FileError]", "format has version 2"},
		{"manifest.json", `"path": "visits.csv"`, `"path": "../visits.csv"`, "[FileError]", "not within the package"},
	} {
		expect(t, verify(t, edited(t, "p.zip", c[0], c[1], c[2])), c[3:]...)
	}
	entries := entriesOf(t, "p.zip")
	entries["extra.csv"] = visits
	expect(t, verify(t, zipOf(t, entries)), differs, "extra.csv: it is not listed")
}

const emptyManifest = `{"format": "tabdat-replication", "format_version": 1}`

func TestAScriptCannotLeaveItsFolder(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	defer server.Close()
	outside := t.TempDir()
	t.Chdir(outside)
	t.Setenv("HOME", outside)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	put(t, "private.csv", visits)
	put(t, "private.td", "clear")
	// A session's folder is then a sibling of the outside one, and the package's is within that.
	t.Setenv("TMPDIR", filepath.Dir(outside))
	places := strings.NewReplacer("ABS", outside, "UP", "../../"+filepath.Base(outside), "URL", server.URL, "HOST", server.Listener.Addr().String())
	for why, lines := range map[string][]string{
		"outside the package's folder": {
			"use ABS/private.csv", "use ~/private.csv", "append UP/private.csv", "use */../UP/*.csv", "confirm file ABS/private.csv",
			"save UP/new/out.csv", "summarize y, saving(ABS/out.csv)", "histogram y, saving(ABS/new/out.png)", "set artifact_dir ~/new\nhistogram y",
		},
		"there is no file":  {"use private.csv"},
		"reaches no server": {"use URL/v.csv", "save s3://bucket/v.csv", "use postgres://HOST/db, table(t)"},
		"runs no other":     {"run ABS/private.td"},
		"makes no packages": {"bundle inner.zip"},
		"disabled by configuration": {
			"sql from 'ABS/private.csv'", "sql from 'private.csv'", "sql from read_text('~/private' || '.csv')", "sql from glob('ABS/*')",
			"sql from read_blob(current_setting('allowed_directories')[1] || '/../" + filepath.Base(outside) + "/private.csv')", "sql from read_csv('URL/v.csv')",
		},
	} {
		for _, line := range lines {
			script := "use own.csv\nsave copy.csv\nsql from 'copy.csv'\n" + places.Replace(line)
			expect(t, verify(t, zipOf(t, map[string]string{"manifest.json": emptyManifest, "own.csv": visits, "script.td": script})), why)
		}
	}
	if left, _ := os.ReadDir(outside); len(left) != 2 {
		t.Errorf("the outside folder has %v", left)
	}
}

func TestHostileArchivesAreRefused(t *testing.T) {
	link := &zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink | 0o777)
	for header, why := range map[*zip.FileHeader]string{
		{Name: "../escaped"}:                          "not within the package",
		{Name: filepath.Join(t.TempDir(), "escaped")}: "not within the package",
		link:                    "is a link",
		{Name: "manifest.json"}: "cannot be unpacked",
		{Name: "bomb", UncompressedSize64: 1 << 40}: "would unpack to more than 256 MiB",
	} {
		expect(t, verify(t, zipOf(t, map[string]string{"manifest.json": emptyManifest}, header)), "[FileError]", why)
	}
	expect(t, verify(t, zipOf(t, map[string]string{"data.csv": visits})), "[FileError]", "no replication package")
}
