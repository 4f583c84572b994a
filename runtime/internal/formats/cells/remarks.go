package cells

import (
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// remarks says each sentence once, of all the columns to which it applies.
type remarks struct {
	columns map[remark][]string
	order   []remark
}

type remark struct {
	// sentence may mention text(), which is then filled in with the first of its columns.
	sentence string
	warning  bool
}

func (rs *remarks) remark(name, sentence string, warning bool) {
	if rs.columns == nil {
		rs.columns = map[remark][]string{}
	}
	r := remark{sentence, warning}
	if rs.columns[r] == nil {
		rs.order = append(rs.order, r)
	}
	rs.columns[r] = append(rs.columns[r], name)
}

func (rs *remarks) report(table *formats.Table) {
	for _, r := range rs.order {
		say, names := table.Note, rs.columns[r]
		if r.warning {
			say = table.Warn
		}
		say("%s: %s.", formats.List(names), strings.Replace(r.sentence, "text()", textOption(names[0]), 1))
	}
}
