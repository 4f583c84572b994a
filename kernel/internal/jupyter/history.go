package jupyter

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
)

// The oldest cells are forgotten past either limit.
const (
	maxHistoryCells = 1000
	maxHistoryBytes = 4 << 20
)

// historySession numbers the only session there is: history ends with the kernel.
const historySession = 1

type history struct {
	cells []pastCell
	bytes int
}

type pastCell struct {
	count int
	code  string
}

type historyQuery struct {
	Access  string `json:"hist_access_type"`
	Output  bool   `json:"output"`
	Session int    `json:"session"`
	Start   int    `json:"start"`
	Stop    *int   `json:"stop"`
	N       *int   `json:"n"`
	Pattern string `json:"pattern"`
	Unique  bool   `json:"unique"`
}

func (h *history) add(count int, code string) {
	code = secrets.Hide(code)
	h.cells = append(h.cells, pastCell{count, code})
	h.bytes += len(code)
	for len(h.cells) > maxHistoryCells || h.bytes > maxHistoryBytes {
		h.bytes -= len(h.cells[0].code)
		h.cells[0] = pastCell{}
		h.cells = h.cells[1:]
	}
}

func (h *history) reply(q historyQuery) object {
	wanted := q.filter()
	entries := [][3]any{}
	seen := map[string]bool{}
	for _, cell := range slices.Backward(h.cells) {
		if q.N != nil && q.Access != "range" && len(entries) >= *q.N {
			break
		}
		if !wanted(cell) || q.Unique && seen[cell.code] {
			continue
		}
		seen[cell.code] = true
		entry := [3]any{historySession, cell.count, cell.code}
		if q.Output {
			entry[2] = [2]any{cell.code, nil}
		}
		entries = append(entries, entry)
	}
	slices.Reverse(entries)
	return object{"status": "ok", "history": entries}
}

func (q historyQuery) filter() func(pastCell) bool {
	switch {
	case q.Access == "range":
		// Session 0 means the present one.
		present := q.Session == 0 || q.Session == historySession
		return func(c pastCell) bool { return present && c.count >= q.Start && (q.Stop == nil || c.count < *q.Stop) }
	case q.Access == "search" && q.Pattern != "":
		wildcards := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")
		pattern, err := regexp.Compile("(?s)^" + wildcards.Replace(regexp.QuoteMeta(q.Pattern)) + "$")
		return func(c pastCell) bool { return err == nil && pattern.MatchString(c.code) }
	}
	return func(pastCell) bool { return true }
}
