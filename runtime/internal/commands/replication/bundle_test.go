package replication_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

func TestInputsFromAnywhereRunByHandOnceTheOriginalsAreGone(t *testing.T) {
	s, far, home := commandtest.New(t), t.TempDir(), filepath.Join(t.TempDir(), "alice")
	t.Setenv("HOME", home)
	for path, id := range map[string]string{
		"raw/v.csv": "1", far + "/a/in/v.csv": "2", far + "/b/in/v.csv": "3", home + "/my v.csv": "4", "../up/v.csv": "5",
		far + "/years/k=1/v.csv": "6", far + "/years/k=2/v.csv": "7", "external/v.csv": "8", far + "/q/v.csv": "9", "raw/q.csv": "10",
	} {
		put(t, path, "id\n"+id+"\n")
	}
	put(t, "manifest.json", `[{"id": 11}]`)
	put(t, "steps.td", "append '~/my v.csv'\nappend ../up/v.csv\n")
	s.Must("sql select id from '"+far+"/q/v.csv' union all select id from read_csv('raw/q.csv') order by id into queried",
		"use raw/v.csv", "foreach place in a b", "append "+far+"/$place/in/v.csv", "end", "run steps.td",
		`append "`+far+`/years/*/*.csv", fill`, "drop k", "append external/v.csv", "append queried", "append *.json",
		"save "+far+"/out/all.dta", "use "+far+"/out/all.dta", "bundle p.zip")
	want, entries := s.Rows("list id"), entriesOf(t, "p.zip")
	if len(want) != 11 {
		t.Fatal(want)
	}
	for name, content := range entries {
		if strings.Contains(name+content, far) || strings.Contains(name+content, "alice") || strings.HasSuffix(name, ".dta") {
			t.Errorf("%s names the author's folders, or is made by the script", name)
		}
	}
	expect(t, entries["script.td"], "use raw/v.csv\n", "append external/in/v.csv\nappend external/in-2/v.csv\nappend 'external/home/my v.csv'\n")
	moved := zipOf(t, entries)
	for _, folder := range []string{far, home, "raw", "../up", "external"} {
		must(t, os.RemoveAll(folder))
	}
	byHand := commandtest.New(t)
	expect(t, verify(t, moved), "[same]", "inputs same 11 files", "data same 11 rows")
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("verify left %v", left)
	}
	for name, content := range entries {
		if !strings.HasSuffix(name, "/") {
			put(t, name, content)
		}
	}
	if got := byHand.Rows("run script.td", "list id"); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("by hand the data are %v, and not %v", got, want)
	}
}

func TestModelsOfOtherDataAndAFileThatWasWrittenTwice(t *testing.T) {
	s := commandtest.New(t)
	put(t, "visits.csv", visits)
	must(t, os.Mkdir("tables", 0o700))
	s.Must("use visits.csv", "forvalues n = 3/4", "preserve", "keep if id <= $n", "save part.dta, replace", "use part.dta",
		"regress y dose, saving(tables/m$n.tex)", "estimates store m$n", "restore", "end",
		"generate gone = 1", "poisson id dose", "undo", "bundle p.zip")
	expect(t, verify(t, "p.zip"), "[same]", "data same 5 rows, 4 variables", "model m3 same", "model m4 same", "last model same poisson id")
}

func TestACatalogueGoesWithItsData(t *testing.T) {
	if testing.Short() {
		t.Skip("SAS files are read in Python")
	}
	samples, err := filepath.Abs("../../formats/statfile/testdata")
	must(t, err)
	s, far := commandtest.New(t), filepath.Join(t.TempDir(), "sas")
	for from, to := range map[string]string{"visits.sas7bdat": "visits.sas7bdat", "yes.sas7bcat": "formats.sas7bcat"} {
		content, err := os.ReadFile(filepath.Join(samples, from))
		must(t, err)
		put(t, filepath.Join(far, to), string(content))
	}
	s.Must("use "+far+"/visits.sas7bdat", "bundle p.zip")
	expect(t, entriesOf(t, "p.zip")["manifest.json"], "external/sas/formats.sas7bcat", `"Yes"`)
}

func TestDataFromAServerNeedACopy(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(visits)) }))
	s := commandtest.New(t)
	s.Must(`use "` + strings.Replace(server.URL, "//", "//me:hunter2@", 1) + `/v.csv?signature=hunter2"`)
	server.Close()
	if refused := s.Fails("bundle p.zip").Message; !strings.Contains(refused, "reaches no server") || strings.Contains(refused, "hunter2") {
		t.Error(refused)
	}
	s.Must("save copy.parquet", "use copy.parquet", "bundle p.zip")
	if all := strings.Join(slices.Collect(maps.Values(entriesOf(t, "p.zip"))), ""); strings.Contains(all, "hunter2") || strings.Contains(all, "127.0.0.1") {
		t.Error("the address is in the package")
	}
}

func TestNothingIsWrittenOrLostWhenItRefuses(t *testing.T) {
	s := commandtest.New(t)
	must(t, os.Rename(zipOf(t, map[string]string{"visits.csv": visits}), "in.zip"))
	put(t, "old.zip", "old")
	expect(t, s.Fails("use in.zip", "bundle in.zip, replace").Message, "one of the inputs")
	s.Rehearse(t.Context(), "bundle rehearsed.zip", s.State())
	expect(t, s.Fails("sql select random() as r into t", "bundle old.zip, replace").Message, "would not verify", "r differs in 1 row")
	left, _ := filepath.Glob("*")
	if old, _ := os.ReadFile("old.zip"); string(old) != "old" || !slices.Equal(left, []string{"in.zip", "old.zip"}) {
		t.Errorf("left %v, and %q", left, old)
	}
}

func TestChecksumsHoldNoValues(t *testing.T) {
	s := commandtest.New(t)
	put(t, "visits.csv", visits)
	s.Must("use visits.csv", "encode name, generate(who)", "forvalues n = 1/2", "generate d$n = dose * $n", "end",
		"regress dose i.name", "bundle p.zip, checksums")
	for name, content := range entriesOf(t, "p.zip") {
		for _, value := range []string{"Quillon", "Zebedee", "98765"} {
			if strings.Contains(content, value) {
				t.Errorf("%s holds %s", name, value)
			}
		}
	}
	put(t, "given/deep/renamed.txt", visits)
	put(t, "wrong/visits.csv", strings.Replace(visits, "3.25", "3.26", 1))
	expect(t, verify(t, "p.zip", "given"), "[same]")
	expect(t, verify(t, "p.zip"), "[FileError]", "still needs visits.csv", "--inputs")
	expect(t, verify(t, "p.zip", "wrong"), "[FileError]", "wrong/visits.csv has another checksum")
	expect(t, verify(t, edited(t, "p.zip", "script.td", "dose * 2", "dose * 2.00001"), "given"), "d2 has other values")
	expect(t, verify(t, edited(t, "p.zip", "script.td", "dose * 2", "dose * 2.0000000000001"), "given"), "data within tolerance")

	for _, quoting := range []string{
		"foreach v of local names\ngenerate is_$v = 1\nend",
		"let copy = $names\nforeach v in $copy\nlet w = $v\nreplace y = 0 if name == \"$w\"\nend",
		"program mark\nargs a b\ndrop if name == \"$a\"\nend\nmark $names",
	} {
		expect(t, s.Fails("use visits.csv", "levelsof name, local(names) clean", quoting, "bundle q.zip, checksums").Message, "values of the data")
	}
	expect(t, s.Fails("clear", "input x\n1\nend", "bundle q.zip, checksums").Message, "rows that were typed")
}
