package cells

import (
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// Fill gives a table its schema and rows from rows that are all in memory. A short row ends in missing values.
func Fill(table *formats.Table, names []string, rows []Row, o Options) error {
	profiles := make([]Profile, len(names))
	for _, row := range rows {
		for i, cell := range row.Cells[:min(len(names), len(row.Cells))] {
			profiles[i].Add(cell, row.Place, &o)
		}
	}
	readers, err := Decide(table, names, profiles, o)
	if err != nil {
		return err
	}
	table.Rows = func(yield func(*plan.Batch) error) error {
		const cellsPerBatch = 1 << 18
		for run := range slices.Chunk(rows, 1+cellsPerBatch/len(names)) {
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

// SetRow converts one row of cells into a batch.
func SetRow(batch *plan.Batch, row int, readers []Reader, cells []Cell) error {
	for i := range readers {
		var cell Cell
		if source := readers[i].Source; source < len(cells) {
			cell = cells[source]
		}
		if !readers[i].set(&batch.Vectors[i], row, batch.Rows, cell) {
			return unforeseen(cell)
		}
	}
	return nil
}
