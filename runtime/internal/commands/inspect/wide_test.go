package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

func TestManyVariablesAreSummarisedInTheirPlaces(t *testing.T) {
	const variables = 260
	var columns []string
	for i := range variables {
		columns = append(columns, fmt.Sprintf("n %% %[1]d as v%[1]d", i+1))
	}
	session := commandtest.New(t)
	session.Must("sql select "+strings.Join(columns, ", ")+" from range(1000) t(n) into t", "across v3-v260: replace @ = @ + 1")
	codebook, grouped := session.Rows("codebook"), session.Rows("by v1: summarize v2-v260")
	for i := int64(2); i < variables; i++ {
		if distinct, largest := codebook[i][4], grouped[i-1][6]; distinct != i+1 || largest != i+1 {
			t.Fatalf("v%d has %v distinct values and a maximum of %v", i+1, distinct, largest)
		}
	}
}

func TestRememberedTotalsFollowTheData(t *testing.T) {
	session := commandtest.New(t)
	session.Must("sql from range(10) t(x) into t", "save t.parquet")
	for _, mode := range commandtest.Modes() {
		session.Must("use t.parquet" + mode.Options)
		for _, step := range []struct {
			command        string
			count, largest int64
		}{{"count", 10, 9}, {"replace x = x + 1", 10, 10}, {"summarize if x < 3", 10, 10}, {"drop if x > 4", 4, 4}, {"undo 2", 10, 9}} {
			if row := session.Rows(step.command, "summarize x")[0]; row[1] != step.count || row[5] != step.largest {
				t.Errorf("%s, after %s: %v", mode.Name, step.command, row)
			}
		}
	}
}
