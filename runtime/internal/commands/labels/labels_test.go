package labels_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// Short and long sets of labels are looked up in different ways.
func TestDecodeUndoesEncode(t *testing.T) {
	for _, mode := range commandtest.Modes() {
		for _, distinct := range []int{1, 200, 201, 5000} {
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
