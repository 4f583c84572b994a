package files_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// The files declared_1 hold version 1 of the declarations, as it was first saved. They are never made again.
func TestDeclarationsOfVersion1AreStillRead(t *testing.T) {
	folder, _ := filepath.Abs("testdata")
	session := commandtest.New(t)
	inEachColumnarMode(func(ending, mode string) {
		use := `use "` + filepath.Join(folder, "declared_1") + ending + " declared"
		for _, c := range []struct{ commands, want string }{
			// In UTC the first row would be in January, and so not two months before the next.
			{"generate before = L.t\nlist before", "[[1] [<nil>] [<nil>] [3]]"},
			{"stset\ngenerate n = r(N_fail)\ngenerate risk = r(risk)\nlist n risk in 1", "[[3 10]]"},
			{"svyset\ngenerate strata = r(N_strata)\ngenerate size = r(N_pop)\nlist strata size in 1", "[[2 60]]"},
		} {
			if got := fmt.Sprint(session.Rows(append([]string{use}, strings.Split(c.commands, "\n")...)...)); got != c.want {
				t.Errorf("%s, %s: %s gave %s, want %s", ending, mode, c.commands, got, c.want)
			}
		}
		if data := session.State().Data; data.Panel.DeclaredBy != "xtset" || data.Survey.Unit == "" || data.Survey.Correction == "" {
			t.Errorf("%s, %s: got %+v and %+v", ending, mode, data.Panel, data.Survey)
		}
	})
}

func TestDeclarationsAreCheckedOnlyWhenAskedFor(t *testing.T) {
	folder, _ := filepath.Abs("testdata")
	session, run := withFilesFrom(t, "declared.py")
	run(folder)
	inEachColumnarMode(func(ending, mode string) {
		session.Must(`use "added` + ending + " declared")
		for name, want := range map[string]string{
			"doubled": "do not tell the rows apart", "narrowed": "name status, which is not among", "negative": "w is -2", "retyped": "t is text",
			"later": "from a newer TabDat", "cut": "damaged", "period": "damaged", "zone": "damaged", "delta": "damaged", "codes": "damaged", "nocodes": "damaged",
		} {
			use := `use "` + name + ending
			if session.Must(use); session.State().Data.All() != nil {
				t.Errorf("%s put declarations in force", use)
			}
			if failure := session.Fails(use + " declared"); !strings.Contains(failure.Message, want) {
				t.Errorf("%s, %s: got %+v, want %s", use, mode, failure, want)
			}
		}
	})
}
