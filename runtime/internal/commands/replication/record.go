package replication

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/models"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/expr"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// maxKeptCells bounds the data of which a package keeps the values beside their digests.
const maxKeptCells = 2_000_000

// record gives a session's results. Unless valuesPath is empty it writes the data there, up to maxKeptCells.
func record(ctx context.Context, c *command.Call, key secret, valuesPath string) (r results, err error) {
	for _, fitted := range models.Results(c.State) {
		r.Models = append(r.Models, modelOf(fitted))
	}
	data, err := c.Data.Active()
	if err != nil {
		return r, err
	}
	if len(data.Columns) == 0 {
		r.Data.Rows, err = c.Query.Count(ctx, data.Relation)
		return r, err
	}
	var values *csv.Writer
	if valuesPath != "" {
		to, failure := os.Create(valuesPath)
		if failure != nil {
			return r, failure
		}
		values = csv.NewWriter(to)
		defer func() {
			values.Flush()
			err = errors.Join(err, values.Error(), to.Close())
		}()
		_ = values.Write(append([]string{"row"}, data.Columns.Names()...))
	}
	digests := make([]*digester, len(data.Columns))
	for i, column := range data.Columns {
		digests[i] = newDigester(key, column)
	}
	err = c.Query.Stream(ctx, data.Relation, func(batch *plan.Batch) error {
		for i, digest := range digests {
			digest.add(&batch.Vectors[i], batch.Rows)
		}
		if values != nil && r.Data.Rows*int64(len(digests)) < maxKeptCells {
			writeRows(values, batch, data.Columns, r.Data.Rows)
		}
		r.Data.Rows += int64(batch.Rows)
		return ctx.Err()
	})
	for i, column := range data.Columns {
		v := variable{Name: column.Name, Type: column.Type.String(), Labels: labelsOf(column)}
		v.Digest, v.Sketch = digests[i].finish()
		r.Data.Variables = append(r.Data.Variables, v)
	}
	return r, err
}

// isKept reports whether record writes all of such data.
func (t table) isKept() bool {
	return len(t.Variables) > 0 && t.Rows*int64(len(t.Variables)) <= maxKeptCells
}

// writeRows leaves its errors with the writer.
func writeRows(to *csv.Writer, batch *plan.Batch, columns expr.Schema, before int64) {
	cells := make([]string, 1+len(columns))
	for row := range batch.Rows {
		cells[0] = strconv.FormatInt(before+int64(row)+1, 10)
		for i, column := range columns {
			if cells[1+i] = ""; !batch.Vectors[i].IsMissing(row) {
				cells[1+i] = batch.Vectors[i].Text(row, column.Type)
			}
		}
		_ = to.Write(cells)
	}
}

func labelsOf(column expr.Column) map[string]string {
	labels := map[string]string{}
	if column.Label != "" {
		labels["label"] = column.Label
	}
	if column.Format != "" {
		labels["format"] = column.Format
	}
	if column.Values != nil {
		for code, text := range column.Values.Texts {
			labels[fmt.Sprint("label of ", code)] = text
		}
	}
	return labels
}

func modelOf(fitted models.Result) model {
	m := model{Name: fitted.Name, Command: fitted.Command, Outcome: fitted.Outcome, Statistics: map[string]string{}}
	for i, covariances := range fitted.Covariances() {
		t := term{Name: fitted.Terms[i].Name, Omitted: fitted.Omitted[i], Coefficient: number(fitted.Coefficients[i])}
		for _, covariance := range covariances {
			t.Covariances = append(t.Covariances, number(covariance))
		}
		m.Terms = append(m.Terms, t)
	}
	for name, value := range fitted.Statistics {
		m.Statistics[name] = cmp.Or(result.Text(value), "missing")
	}
	return m
}
