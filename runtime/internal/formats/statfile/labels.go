package statfile

import (
	"fmt"
	"math"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

type valueLabel struct {
	Code value
	Text string
}

// spell writes a code as its program does.
func (v *variable) spell(x value) string {
	switch {
	case v.IsText:
		return x.Text
	case x.Number.tag() != 0:
		return "." + string(x.Number.tag())
	case math.Abs(float64(x.Number)) < 1e21:
		return strconv.FormatFloat(float64(x.Number), 'f', -1, 64)
	}
	return fmt.Sprint(x.Number)
}

// attachLabels gives the columns the value labels that they can hold and those of their reasons, and notes any others.
func (d *dataset) attachLabels(columns []column, table *formats.Table) {
	shared := map[string]*expr.ValueLabels{}
	var lost []string
	for i := range columns {
		c, texts, example := &columns[i], map[int64]string{}, ""
		c.reasons = map[string]string{}
		numeric := table.Schema[i].Type.Domain() == expr.Numeric
		for _, label := range d.Sets[c.Set] {
			isReason := c.isReason(label.Code)
			if isReason {
				c.reasons[c.spell(label.Code)] = label.Text
			}
			if numeric && isWhole(label.Code.Number) {
				texts[int64(label.Code.Number)] = label.Text
			} else if example == "" && !isReason && !c.isBlank(label.Code) {
				example = fmt.Sprintf("%s (%s is %s)", c.Name, c.spell(label.Code), formats.Excerpt(label.Text))
			}
		}
		if example != "" {
			lost = append(lost, example)
		}
		if len(texts) == 0 {
			continue
		}
		if shared[c.Set] == nil {
			// SPSS's sets have no names.
			if shared[c.Set] = (&expr.ValueLabels{Name: c.Name, Texts: texts}); d.program == sas {
				shared[c.Set].Name = c.Set
			}
		}
		table.Schema[i].Values = shared[c.Set]
	}
	if lost != nil {
		table.Warn("Only whole numbers can have value labels, so those of text, fractions and dates were left out: %s.", formats.List(lost))
	}
}
