package files_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// labelledSamples reads the formats' own samples, before a session changes the working folder.
func labelledSamples(t *testing.T) map[string][]byte {
	if testing.Short() {
		t.Skip("needs Python")
	}
	paths, _ := filepath.Glob("../../formats/statfile/testdata/*")
	samples := map[string][]byte{}
	for _, path := range append(paths, "../../formats/dta/testdata/reasons.dta") {
		samples[filepath.Base(path)] = read(t, path)
	}
	return samples
}

func writeArchive(t *testing.T, path string, members map[string][]byte) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, data := range members {
		member, err := archive.Create(name)
		if err == nil {
			_, err = member.Write(data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	write(t, path, packed.Bytes())
}

func TestTheCatalogueIsFoundOrNamed(t *testing.T) {
	samples := labelledSamples(t)
	data, yes, aye := samples["visits.sas7bdat"], samples["yes.sas7bcat"], samples["aye.sas7bcat"]
	s := commandtest.New(t)
	for path, content := range map[string][]byte{
		"in/a.sas7bdat": data, "in/b.sas7bdat": data, "in/c.xpt": samples["visits5.xpt"], "in/A.SAS7BCAT": yes, "in/formats.sas7bcat": aye,
		"alone.sas7bdat": data,
	} {
		write(t, path, content)
	}
	writeArchive(t, "one.zip", map[string][]byte{"d/v.sas7bdat": data, "d/formats.sas7bcat": yes, "d/other.sas7bcat": aye, "formats.sas7bcat": aye})
	writeArchive(t, "in/bare.zip", map[string][]byte{"v.sas7bdat": data})
	for use, want := range map[string]string{
		"in/a.sas7bdat": "Yes", "in/b.sas7bdat": "Aye", "in/c.xpt": "Aye", "in/a.sas7bdat, catalog(in/formats.sas7bcat)": "Aye",
		`alone.sas7bdat, catalog("in/A.SAS7BCAT")`: "Yes", "one.zip": "Yes", "one.zip, catalog(other.sas7bcat)": "Aye",
		"in/bare.zip, catalog(in/A.SAS7BCAT)": "Yes",
	} {
		if got := fmt.Sprint(s.Rows("use "+use, "decode q, generate(said)", "list said in 1")); got != "[["+want+"]]" {
			t.Errorf("use %s: got %s, want %s", use, got, want)
		}
	}
	for _, use := range []string{"alone.sas7bdat", "in/bare.zip"} {
		if said := fmt.Sprint(s.Must("use " + use)); !strings.Contains(said, "none was found") {
			t.Errorf("use %s: %s", use, said)
		}
	}
	expectFailure(t, s.Fails("use alone.sas7bdat, catalog(none.sas7bcat)"), "FileError", "no file none.sas7bcat")
}

func TestMemberReachesATransportFileInAnArchive(t *testing.T) {
	samples := labelledSamples(t)
	s := commandtest.New(t)
	first := samples["visits5.xpt"]
	two := append(first, strings.NewReplacer("VISITS", "OTHERS", "é", "ü").Replace(string(first[240:]))...)
	write(t, "two.xpt", two)
	writeArchive(t, "two.zip", map[string][]byte{"two.xpt": two, "two.sas7bcat": samples["yes.sas7bcat"]})
	for _, name := range []string{"two.xpt", "two.zip"} {
		expectFailure(t, s.Fails("use "+name), "FileError", "several datasets")
		expectRows(t, s.Rows("use "+name+", member(OTHERS)", "list sex in 3"), "[[ü]]")
	}
	expectFailure(t, s.Fails("use two.zip, member(two.xpt)"), "FileError", "several datasets")
}

func TestADamagedStatisticalFileChangesNothing(t *testing.T) {
	samples := labelledSamples(t)
	s := commandtest.New(t)
	s.Must(table(7), "use t")
	for _, name := range []string{"survey.sav", "survey.zsav", "survey.por", "visits.sas7bdat", "visits8.xpt"} {
		write(t, name, samples[name][:len(samples[name])-90])
		expectFailure(t, s.Fails("use "+name), "FileError", "cut short")
	}
	expectRows(t, s.Rows("count"), "[[7]]")
}

func TestReasonsAreStackedAndSaved(t *testing.T) {
	samples := labelledSamples(t)
	s := commandtest.New(t)
	write(t, "w2.dta", samples["reasons.dta"])
	s.Must("sql select 2 as q, 0 as plain, date '2024-01-01' as day, 'v' as day_reason into t", "save w1.dta")
	if said := fmt.Sprint(s.Must(`use "w*.dta", reasons`)); strings.Contains(said, "Not in every file") {
		t.Errorf("a file with no reasons lacks nothing: %s", said)
	}
	const want = "[[2 <nil> v] [1 <nil> w] [<nil> Refused x] [<nil> .z y] [<nil> <nil> z]]"
	expectRows(t, s.Rows("keep q-q_reason day_reason", "list, nolabel"), want)
	for _, name := range []string{"kept.dta", "kept.parquet"} {
		expectRows(t, s.Rows("save "+name, "use "+name, "list, nolabel"), want)
	}
	expectRows(t, s.Rows("use kept.dta, reasons", "list, nolabel"), want)

	s.Must("sql select 2 as q, 'own' as q_reason into own", "save w1.dta, replace")
	if said := fmt.Sprint(s.Must(`use "w*.dta", reasons`)); !strings.Contains(said, "from all files are in q_reason_2") {
		t.Errorf("the clash was not noted: %s", said)
	}
	expectRows(t, s.Rows("list q_reason q_reason_2 in 1/3"), "[[own <nil>] [<nil> <nil>] [<nil> Refused]]")
}
