package statfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/python"
)

func sample(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// readAs reads data in the format of that name.
func readAs(t *testing.T, name string, data []byte, o Options) (*formats.Table, error) {
	if filepath.Ext(name) == ".por" {
		return ReadPortable(t.Context(), bytes.NewReader(data), int64(len(data)), o)
	}
	if testing.Short() {
		t.Skip("needs Python")
	}
	folder := t.TempDir()
	path := filepath.Join(folder, "caf\xe9 ~"+name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	o.Host = python.Host{Scratch: func(extension string) string { return filepath.Join(folder, "scratch"+extension) }}
	kinds := map[string]Kind{".sav": SPSS, ".zsav": SPSS, ".sas7bdat": SAS, ".xpt": SASTransport}
	return Read(t.Context(), path, kinds[filepath.Ext(name)], o)
}

func read(t *testing.T, name string, o Options) (*formats.Table, error) {
	return readAs(t, name, sample(t, name), o)
}

func rowByRow(t *testing.T) {
	usual := chunkBytes
	chunkBytes = 1
	t.Cleanup(func() { chunkBytes = usual })
}

const survey = "id:BIGINT q:BIGINT q_reason:VARCHAR score:DOUBLE score_reason:VARCHAR sex:VARCHAR sex_reason:VARCHAR town:VARCHAR" +
	" born:DATE seen:TIMESTAMP woke:TIME took:BIGINT month:DATE w:DOUBLE" +
	` | 1 1 . 1.5 . "F" . "Zürich" 1600-02-29 2024-03-01 12:30:45.123 06:30:00 95400 2024-02-01 0.5` +
	` | 2 . "Refused" 2.0 . "M" . . 9999-12-31 . 23:59:59 -900 . 1.5` +
	` | 3 . "-8" . "99.9" . "Not stated" "Bern" . 1959-12-31 23:59:59 . . 1969-12-01 1.0` +
	` | 4 . "99" . . . . "Rome" 1970-01-01 . 00:00:00 3600 . 1.0`

func TestSPSSInEveryFormat(t *testing.T) {
	rowByRow(t)
	uncounted := sample(t, "survey.sav")
	copy(uncounted[80:], "\xff\xff\xff\xff")
	for name, data := range map[string][]byte{"survey.sav": nil, "survey.zsav": nil, "uncompressed.sav": nil, "survey.por": nil, "uncounted.sav": uncounted} {
		t.Run(name, func(t *testing.T) {
			if data == nil {
				data = sample(t, name)
			}
			table, err := readAs(t, name, data, Options{Reasons: true})
			if err != nil {
				t.Fatal(err)
			}
			for i := range table.Schema {
				table.Schema[i].Name = strings.ToLower(table.Schema[i].Name)
			}
			formattest.Expect(t, table, err, survey, `(F is "Female")`)
			if q := table.Schema[1]; fmt.Sprint(q.Label, q.Values.Texts) != "Do you agree?map[-9:Refused 1:Yes 2:No]" {
				t.Errorf("q is %q with %v", q.Label, q.Values)
			}
		})
	}
}

func TestCleanFilesGetNoNote(t *testing.T) {
	long := `"` + strings.Repeat("x", 600)
	for name, want := range map[string]string{
		"no_rows.sav":   "q:DOUBLE town:VARCHAR born:DATE",
		"cyrillic.sav":  `town:VARCHAR | "Омск"`,
		"long_text.sav": "story:VARCHAR id:BIGINT | " + long + `Zürich" 1 | ` + long + `" 2 | ` + long + `Bern" 3 | ` + long + `Rome" 4`,
	} {
		table, err := read(t, name, Options{})
		formattest.Expect(t, table, err, want, "")
	}
}

const visits = "q:BIGINT q_reason:VARCHAR day:DATE day_reason:VARCHAR seen:TIMESTAMP woke:TIME sex:VARCHAR" +
	` | 1 . 1959-12-31 . 1959-12-31 23:59:59.5 06:30:00 "F" | . ".A" 9999-12-31 . 2024-03-01 12:30:45.123 00:00:00 .` +
	` | . "._" . ".Z" . . "é" | . . 1970-01-01 . 1960-01-01 00:00:00 23:59:59 "M"`

func TestSASInEveryFormat(t *testing.T) {
	rowByRow(t)
	for _, name := range []string{"visits.sas7bdat", "visits5.xpt", "visits8.xpt"} {
		table, err := read(t, name, Options{Reasons: true, Catalog: Catalog{Path: "testdata/yes.sas7bcat", Name: "it"}})
		formattest.Expect(t, table, err, strings.Replace(visits, ".A", "Refused", 1), "it has no value labels for the formats $SEX;")
		if q := table.Schema[0]; fmt.Sprint(q.Label, *q.Values) != "Do you agree?{YESNO map[-1:Minus one 1:Yes]}" {
			t.Errorf("%s: q is %q with %v", name, q.Label, q.Values)
		}
	}
}

func TestWhatACatalogueLacksIsSaid(t *testing.T) {
	cut := filepath.Join(t.TempDir(), "cut")
	if err := os.WriteFile(cut, sample(t, "yes.sas7bcat")[:14000], 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		catalog      Catalog
		want, phrase string
	}{
		{Catalog{}, visits, "none was found for the formats YESNO, $SEX; catalog(FILE)"},
		{Catalog{Path: "testdata/sex.sas7bcat"}, visits, `left out: sex (F is "Female")`},
		{Catalog{Path: cut, Name: "c"}, visits, "no value labels, since the catalogue c cannot be read: it is cut short"},
		{Catalog{Path: cut, Name: "c", Chosen: true}, "error", "its catalogue c cannot be read: it is cut short"},
		{Catalog{Path: "testdata/visits.sas7bdat", Name: "c", Chosen: true}, "error", "not a SAS catalogue"},
	} {
		table, err := read(t, "visits.sas7bdat", Options{Reasons: true, Catalog: c.catalog})
		formattest.Expect(t, table, err, c.want, c.phrase)
	}
}

func TestATransportFileOfSeveralDatasets(t *testing.T) {
	first := sample(t, "visits5.xpt")
	second := strings.NewReplacer("VISITS", "OTHERS", "é", "ü").Replace(string(first[240:]))
	for member, c := range map[string][2]string{
		"":       {"error", "several datasets: VISITS, OTHERS\nchoose one, as in member(VISITS)"},
		"VISITS": {visits, "q_reason"},
		"others": {strings.Replace(visits, "é", "ü", 1), "q_reason"},
		"none":   {"error", "no dataset named none"},
	} {
		table, err := readAs(t, "two.xpt", slices.Concat(first, []byte(second)), Options{Reasons: true, Member: member})
		formattest.Expect(t, table, err, c[0], c[1])
	}
}

func TestTextThatIsNotUTF8NeedsItsEncoding(t *testing.T) {
	for name, want := range map[string]string{"visits5.xpt": `"é"`, "visits.sas7bdat": `"é"`, "survey.sav": `"Zürich"`, "survey.por": `"Zürich"`} {
		data := []byte(strings.NewReplacer("é", "\xe9 ", "Zürich", "Z\xfcrich ").Replace(string(sample(t, name))))
		table, err := readAs(t, name, data, Options{})
		formattest.Expect(t, table, err, "error", "encoding(windows-1252)")
		table, err = readAs(t, name, data, Options{Encoding: charmap.Windows1252, Encoded: true})
		if err != nil {
			t.Fatal(name, err)
		}
		if shown, err := formattest.Show(table); err != nil || !strings.Contains(shown, want) {
			t.Errorf("%s: %s, %v", name, shown, err)
		}
	}
}

func TestHalfACharacterIsLeftOutOnlyOnRequest(t *testing.T) {
	data := bytes.Replace(sample(t, "visits5.xpt"), []byte("é "), []byte("é\xc3"), 1)
	table, err := readAs(t, "a.xpt", data, Options{})
	formattest.Expect(t, table, err, "error", "encoding(utf-8) leaves out")
	table, err = readAs(t, "a.xpt", data, Options{Encoded: true, Reasons: true})
	formattest.Expect(t, table, err, visits, "q_reason")
}

func TestCutAndForeignFilesAreRefused(t *testing.T) {
	rowByRow(t)
	for name, cuts := range map[string][]int{
		"survey.sav": {30, 1000}, "survey.zsav": {80}, "uncompressed.sav": {8, 104}, "visits.sas7bdat": {1, 16300}, "visits5.xpt": {1, 80, 800},
	} {
		data := sample(t, name)
		for _, cut := range cuts {
			table, err := readAs(t, name, data[:len(data)-cut], Options{})
			formattest.Expect(t, table, err, "error", "cut short")
		}
	}
	for _, name := range []string{"a.sav", "a.por", "a.sas7bdat", "a.xpt"} {
		table, err := readAs(t, name, bytes.Repeat([]byte("a,b\n"), 200), Options{})
		formattest.Expect(t, table, err, "error", "not a")
	}
	table, err := readAs(t, "a.xpt", bytes.Repeat([]byte("**COMPRESSED** "), 16), Options{})
	formattest.Expect(t, table, err, "error", "PROC CPORT")
}

func TestRowsMarkedAsDeletedAreNotTakenForData(t *testing.T) {
	data := sample(t, "visits.sas7bdat")
	binary.LittleEndian.PutUint64(data[bytes.Index(data, []byte("\xf7\xf7\xf7\xf7"))+7*8:], 2)
	table, err := readAs(t, "a.sas7bdat", data, Options{})
	formattest.Expect(t, table, err, "error", "2 of its rows as deleted")
}

func hide(t *testing.T, module string) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, module+".py"), []byte("raise ModuleNotFoundError('hidden')"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PYTHONPATH", folder)
}

func TestPyreadstatIsNeededAndPandasIsNot(t *testing.T) {
	hide(t, "pandas")
	table, err := read(t, "visits.sas7bdat", Options{Reasons: true, Catalog: Catalog{Path: "testdata/sex.sas7bcat"}})
	formattest.Expect(t, table, err, visits, "q_reason")
	hide(t, "pyreadstat")
	table, err = read(t, "survey.sav", Options{})
	formattest.Expect(t, table, err, "error", "pip install pyreadstat")
}

func TestNumbersThatAreNoDates(t *testing.T) {
	for _, c := range []struct {
		program      *program
		format       string
		stored       double
		want, phrase string
	}{
		{spss, "ADATE", 86400 + 60, "x:TIMESTAMP | 1582-10-15 00:01:00", ""},
		{spss, "DATE", 1e13, "x:BIGINT | 10000000000000", "stayed a number"},
		{spss, "DTIME", 1.5, "x:DOUBLE | 1.5", "seconds"},
		{spss, "DATETIME", 13928675445.12345, "x:TIMESTAMP | 2024-03-01 12:30:45.12345", ""},
		{spss, "MONTH", 2, "x:BIGINT | 2", ""},
		{spss, "F", 1 << 60, "x:DOUBLE | 1.152921504606847e+18", ""},
		{sas, "DATE", 0.5, "x:DOUBLE | 0.5", "stayed a number"},
		{sas, "DATE", double(math.Inf(1)), "x:DOUBLE | Inf", "stayed a number"},
		{sas, "MONNAME", 31, "x:DATE | 1960-02-01", ""},
		{sas, "DATETIME", 253717747199, "x:TIMESTAMP | 9999-12-31 23:59:59", ""},
		{sas, "TIME", 86400, "x:BIGINT | 86400", "seconds"},
	} {
		data := dataset{dictionary{Variables: []variable{{Name: "x", Format: c.format}}}, c.program,
			func(yield func(chunk) error) error { return yield(chunk{{numbers: []double{c.stored}}}) }}
		table := &formats.Table{}
		formattest.Expect(t, table, data.become(table, false), c.want, c.phrase)
	}
}
