package variables_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

// wide has more variables than across takes in one block, and some that no statement names.
func wide(t *testing.T) commandtest.Session {
	var columns []string
	for i := range 150 {
		columns = append(columns, fmt.Sprintf("(n * %[1]d) %% 7 + n / 4 as v%[1]d, chr(97 + (n + %[1]d)::int %% 5) as s%[1]d", i+1))
	}
	session := commandtest.New(t)
	session.Must(`sql select n % 3 as g, n as "V 9", 0.0::double as total, 1 as zv140, 2 as v_9, `+strings.Join(columns, ", ")+" from range(12) t(n) into t",
		"set max_columns 1000", "set max_rows 1000", `label define letters 9 "z"`, "label values zv140 letters", "save wide.parquet")
	return session
}

func TestAcrossIsItsCommandForEachVariableInTurn(t *testing.T) {
	session := wide(t)
	for _, c := range []struct{ prefix, stem, template string }{
		{"", "v", "replace @ = @ + 1"},
		{"", "v", "replace total = total / 2 + @"},
		{"", "v", "generate d@ = (@ - mean(@)) / sd(@) + runiform()"},
		{"by g: ", "v", "replace @ = (@ - mean(@)) / sd(@)"},
		{"by g (v1): ", "v", "replace @ = coalesce(lag(@), v1)"},
		{"by g*: ", "v", "replace total = total + max(@) - mean(total)"},
		{"", "v", "rename @ new_@"},
		{"", "v", "recode zv140-v_9 (1 = 2) (2 = 3) (3 = 1) if @ > 3, replace"},
		{"", "s", "encode @, replace label(letters)"},
	} {
		var names, statements []string
		for i := range 150 {
			names = append(names, fmt.Sprint(c.stem, i+1))
			statements = append(statements, c.prefix+strings.ReplaceAll(c.template, "@", names[i]))
		}
		for _, mode := range commandtest.Modes()[:2] {
			result := func(lines ...string) any {
				session.Must("use wide.parquet"+mode.Options, "seed 1", strings.Join(lines, "\n"))
				return fmt.Sprintf("%.9v", []any{session.Rows("list"), session.Rows("describe"), session.Rows("label list")})
			}
			if got, want := result(c.prefix+"across "+strings.Join(names, " ")+": "+c.template), result(statements...); !reflect.DeepEqual(got, want) {
				t.Errorf("%s, %s%s gives\n%.600s\nand one by one\n%.600s", mode.Name, c.prefix, c.template, got, want)
			}
		}
	}
}

func TestAcrossKnowsTheVariablesThatItDoesNotName(t *testing.T) {
	session := wide(t)
	before := session.Rows("describe")
	for command, want := range map[string]string{
		"across v*: generate z@ = @":      "for v140: a variable named zv140 already exists",
		"across v*: replace @ = @ + totl": "did you mean total?",
		"across `V 9`: rename @, snake":   "for `V 9`: a variable named v_9 already exists",
	} {
		if failure := session.Fails(command); !strings.Contains(failure.Message+"; "+failure.Hint, want) {
			t.Errorf("%s: %s; %s", command, failure.Message, failure.Hint)
		}
		if !reflect.DeepEqual(session.Rows("describe"), before) {
			t.Errorf("%s failed, and changed the variables", command)
		}
	}
}
