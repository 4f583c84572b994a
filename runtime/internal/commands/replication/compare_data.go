package replication

import (
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/wording"
)

// dataComparison sets the data that a script gave beside those that its package records.
type dataComparison struct {
	finding
	was, now table
	key      secret
}

// pairedVariable is one that is on both sides, with what the values show of it.
type pairedVariable struct {
	was, now variable
	// wasAt and nowAt are its places in the rows of the two files.
	wasAt, nowAt int
	// beyond counts the rows that differ by more than rounding, and first describes the first of them.
	beyond  int
	first   string
	rounded bool
}

// compareData goes by the digests. The two files of values, if they are named, tell where and by how much.
func compareData(was, now table, key secret, wasPath, nowPath string) finding {
	c := dataComparison{finding{subject: "data", about: wording.Plural(now.Rows, "row") + ", " + wording.Plural(len(now.Variables), "variable")}, was, now, key}
	if was.Rows != now.Rows {
		c.differ("had %s, and have %s", wording.Plural(was.Rows, "row"), wording.Grouped(now.Rows))
	}
	name := func(v variable) string { return v.Name }
	var paired []*pairedVariable
	for i, place := range c.pairNames("variable", namesOf(was.Variables, name), namesOf(now.Variables, name), key) {
		if place < 0 {
			continue
		}
		c.compareDescriptions(was.Variables[place], now.Variables[i])
		if was.Rows == now.Rows {
			paired = append(paired, &pairedVariable{was: was.Variables[place], now: now.Variables[i], wasAt: 1 + place, nowAt: 1 + i})
		}
	}
	byRow := paired != nil && wasPath != "" && now.isKept() && c.compareRows(paired, wasPath, nowPath) == nil
	for _, v := range paired {
		c.judge(v, byRow)
	}
	return c.finding
}

func (c *dataComparison) compareDescriptions(was, now variable) {
	if was.Type != c.key.veilType(now.Type) {
		c.differ("%s was %s, and is %s", now.Name, was.Type, now.Type)
	}
	labels, either := c.key.veilLabels(now.Labels), map[string]string{}
	maps.Copy(either, was.Labels)
	maps.Copy(either, labels)
	for _, what := range slices.Sorted(maps.Keys(either)) {
		if was.Labels[what] != labels[what] {
			c.differ("%s: the %s was %q, and is %q", now.Name, what, was.Labels[what], labels[what])
		}
	}
}

func (c *dataComparison) judge(v *pairedVariable, byRow bool) {
	was, now := v.was.Sketch, v.now.Sketch
	switch {
	case byRow && v.beyond > 0:
		c.differ("%s differs in %s; %s", v.now.Name, wording.Plural(v.beyond, "row"), v.first)
	case v.was.Digest == v.now.Digest, byRow && v.rounded:
	case byRow:
		c.differ("%s does not have the digest in %s, though its values read as in %s", v.now.Name, manifestName, valuesName)
	case was == nil || now == nil:
		c.differ("%s has other values, or has them in another order", v.now.Name)
	case was.Others != now.Others:
		c.differ("%s is missing or infinite in other rows", v.now.Name)
	case c.agree(was.Sum, now.Sum, now.norm, dataTolerance):
		c.rounded = true
	default:
		c.differ("%s has other values, or has them in another order; the differences come to roughly %.1g", v.now.Name, math.Abs(float64(was.Sum-now.Sum))/1.5)
	}
}

func (c *dataComparison) compareRows(paired []*pairedVariable, wasPath, nowPath string) error {
	var files [2]*csv.Reader
	for i, path := range []string{wasPath, nowPath} {
		opened, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = opened.Close() }()
		files[i] = csv.NewReader(opened)
	}
	files[0].FieldsPerRecord = 1 + len(c.was.Variables)
	// Row 0 is the names.
	for row := range c.now.Rows + 1 {
		was, err := files[0].Read()
		if err != nil {
			return err
		}
		now, err := files[1].Read()
		if err != nil {
			return err
		}
		for _, v := range paired {
			if was[v.wasAt] != now[v.nowAt] {
				c.compareCells(v, row, was[v.wasAt], now[v.nowAt])
			}
		}
	}
	return nil
}

func (c *dataComparison) compareCells(v *pairedVariable, row int64, was, now string) {
	a, b, numeric := asNumbers(was, now)
	if s := v.now.Sketch; numeric && s != nil && c.agree(a, b, nearZero*s.norm/math.Sqrt(float64(c.now.Rows)), dataTolerance) {
		v.rounded, c.rounded = true, true
		return
	}
	if v.beyond++; v.beyond > 1 {
		return
	}
	v.first = fmt.Sprintf("row %d was %s, and is %s", row, shownCell(was), shownCell(now))
	if numeric && a != b {
		v.first = fmt.Sprintf("row %d was %s, and is %s (%+.3g)", row, was, now, float64(b-a))
	}
}

func asNumbers(was, now string) (a, b number, both bool) {
	both = a.UnmarshalText([]byte(was)) == nil && b.UnmarshalText([]byte(now)) == nil
	return a, b, both
}

func shownCell(text string) string {
	if text == "" {
		return "empty"
	}
	return fmt.Sprintf("%.60q", text)
}
