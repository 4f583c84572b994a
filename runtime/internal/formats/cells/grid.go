package cells

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Fill gives a table its schema and rows from rows that are all in memory. A short row ends in missing values.
func Fill(table *formats.Table, columns []Column, rows []Row, o Options) error {
	profiles := make([]Profile, len(columns))
	for _, row := range rows {
		for i, cell := range row.Cells[:min(len(columns), len(row.Cells))] {
			profiles[i].Add(cell, row.Place, &o)
		}
	}
	readers, err := Decide(table, columns, profiles, o)
	if err != nil {
		return err
	}
	twins := FindTwins(table, readers, profiles)
	for i := 0; i < len(rows) && twins.Searching(); i++ {
		twins.Add(rows[i])
	}
	twins.Warn()
	if o.Shown != nil {
		keepShown(table, readers, rows, o.Shown)
	}
	table.Rows = func(yield func(*plan.Batch) error) error {
		const cellsPerBatch = 1 << 18
		for run := range slices.Chunk(rows, 1+cellsPerBatch/len(columns)) {
			batch := formats.NewBatch(table.Schema, len(run))
			for n, row := range run {
				if err := SetRow(batch, n, readers, row.Cells); err != nil {
					return err
				}
			}
			if err := yield(batch); err != nil {
				return err
			}
		}
		return nil
	}
	return nil
}

// keepShown gives the columns that text() names their cells as the sheet shows them, and notes what the others do not show.
func keepShown(table *formats.Table, readers []Reader, rows []Row, shown func(Cell) (text, remark string)) {
	var remarks remarks
	for i, r := range readers {
		for _, row := range rows {
			if row.at(r.Source).Style == 0 {
				continue
			}
			if text, remark := shown(row.Cells[r.Source]); r.kept {
				row.Cells[r.Source].Text = text
			} else if remark != "" {
				remarks.remark(table.Schema[i].Name, remark, false)
				break
			}
		}
	}
	remarks.report(table)
}

// SetRow converts one row of cells into a batch.
func SetRow(batch *plan.Batch, row int, readers []Reader, cells []Cell) error {
	for i := range readers {
		cell := Row{Cells: cells}.at(readers[i].Source)
		if !readers[i].set(&batch.Vectors[i], row, batch.Rows, cell) {
			return unforeseen(cell)
		}
	}
	return nil
}
