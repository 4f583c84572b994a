package files_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func TestExchangeWithPandas(t *testing.T) {
	script, _ := filepath.Abs("testdata/exchange.py")
	session := commandtest.New(t)
	session.Must(`sql """from (values
		(1, 0.1::double + 0.2::double, '=1+1, "é"', true, date '1959-12-31', timestamp '2024-03-01 12:30:45.25'),
		(2, null, 'two' || chr(10) || 'lines', false, null, timestamp '1999-12-31 23:59:59'),
		(3, -1.5e-12, null, true, date '2024-02-29', null)) t(id, x, name, flag, day, seen)""" into ours`,
		`label variable x "Größe"`, "label define words 1 one 2 two 3 three", "label values id words")
	for _, extension := range everyFormat {
		session.Must("export ours." + extension)
	}
	if output, err := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("TABDAT_PYTHON"), "python3"), script).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	want := session.Rows("replace x = 0.25 in 1", "replace x = -1.5 in 3", `replace name = "a, ""é""" in 1`, "list, nolabel")
	sameRow := func(a, b []result.Value) bool {
		return slices.EqualFunc(a, b, func(a, b result.Value) bool { return meaning(a) == meaning(b) })
	}
	for _, extension := range everyFormat {
		if got := session.Rows("use theirs."+extension, "list"); !slices.EqualFunc(got, want, sameRow) {
			t.Errorf("%s: got %v, want %v", extension, got, want)
		}
	}
}
