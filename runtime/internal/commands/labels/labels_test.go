package labels_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// A short set of labels stays in the plan, and a long one has the data stored.
func TestDecodeUndoesEncode(t *testing.T) {
	for _, mode := range commandtest.Modes() {
		for _, distinct := range []int{1, 1000, 1002, 5000} {
			t.Run(fmt.Sprint(mode.Name, "/", distinct), func(t *testing.T) {
				session := commandtest.New(t)
				session.Must(fmt.Sprintf("sql select range + 1 as id, case when range > 0 then range * 7 %% %d + 1 end as rank, "+
					"printf('é%%05d', rank) as word from range(20000) into t", distinct), "save t.parquet", "use t.parquet"+mode.Options)
				session.Must("encode word, generate(code)", "decode code, generate(back)")
				if got := fmt.Sprint(session.Rows("count if id == rowid() & (code == rank & back == word | id == 1 & code == null & back == null)")); got != "[[20000]]" {
					t.Errorf("the rows that agree number %s", got)
				}
			})
		}
	}
}

func TestEncodeHasALimit(t *testing.T) {
	if failure := commandtest.New(t).Fails("sql select range::varchar as word from range(65537) into t", "encode word, replace"); failure.Type != "LimitExceeded" {
		t.Errorf("got %+v", failure)
	}
}

// Users keep such files. They must never be written again, and must open in every release.
func TestLabelsOfTheFirstVersionStillOpen(t *testing.T) {
	folder, _ := filepath.Abs("testdata")
	session := commandtest.New(t)
	for _, name := range []string{"version1.parquet", "version1.feather"} {
		got := fmt.Sprint(session.Rows(`use "`+filepath.Join(folder, name)+`"`, "describe"))
		if want := "[[smoker INTEGER Smokes daily yesno: -9 Refusé, 0 No, 1 Yes]]"; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestDecodeMatchesOnlyAnEqualCode(t *testing.T) {
	for _, mode := range commandtest.Modes() {
		session := commandtest.New(t)
		session.Must("sql select n::double as real, n::decimal(20,1) as exact, try_cast(n as float) as single, try_cast(floor(n) as ubigint) as large "+
			"from (values (1), (1.4), (4294967297), (null), (0)) t(n) into t", "save t.parquet", "use t.parquet"+mode.Options,
			`label define answer 0 "no" 1 "yes"`, "label values real exact single large answer", "foreach v of varlist _all {\ndecode $v, replace\n}")
		want := "[[yes yes yes yes] [1.4 1.4 1.4 yes] [4294967297 4294967297.0 4294967296 4294967297] [<nil> <nil> <nil> <nil>] [no no no no]]"
		if got := fmt.Sprint(session.Rows("list")); got != want {
			t.Errorf("%s: got %s", mode.Name, got)
		}
	}
}
