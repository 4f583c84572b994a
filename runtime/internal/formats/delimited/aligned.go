package delimited

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
)

// Spaces, as a delimiter, stands for any run of spaces and tabs. No UTF-8 text holds this byte.
const Spaces byte = 0xff

// Field is a column of a file that has no delimiter, by its first and last character, counted from 1.
type Field struct {
	Name        string
	First, Last int
}

var positions = regexp.MustCompile(`^(\d{1,7})(?:-(\d{1,7}))?$`)

// ParseField reads a field's place, such as 4-8 or 9.
func ParseField(name, place string) (Field, error) {
	field := Field{Name: name}
	if parts := positions.FindStringSubmatch(place); parts != nil {
		field.First, _ = strconv.Atoi(parts[1])
		if field.Last = field.First; parts[2] != "" {
			field.Last, _ = strconv.Atoi(parts[2])
		}
	}
	if field.First < 1 || field.Last < field.First {
		return field, formats.Errorf("%s is not the place of a column", formats.Excerpt(place)).
			WithHint("give each name its first and last character, counted from 1, as in fixed(id 1-3 name 4-8 sex 9)")
	}
	return field, nil
}

func spacedDialect() *dialect {
	d := &dialect{delimiter: Spaces}
	for _, c := range " \t\r\n" {
		d.ends[c] = true
	}
	return d
}

// spacedCells reads the record at i, and gives the place of its end.
func (s *scanner) spacedCells(row []cells.Cell, i int) ([]cells.Cell, int) {
	for text := s.text; len(row) <= formats.MaxColumns; {
		for i < len(text) && (text[i] == ' ' || text[i] == '\t') {
			i++
		}
		if i == len(text) || s.ends[text[i]] {
			break
		}
		var cell cells.Cell
		start := i
		if text[i] == '"' {
			if cell, i = s.quoted(i); s.err != nil {
				break
			}
		}
		if cell.Form == cells.Bare {
			for i < len(text) && !s.ends[text[i]] {
				i++
			}
			cell.Text = text[start:i]
		}
		row = append(row, cell)
	}
	return row, i
}

// fixedCells is spacedCells for a file of fields. A field that a line does not reach is empty.
func (s *scanner) fixedCells(row []cells.Cell, i int) ([]cells.Cell, int) {
	end := s.lineEnd(i)
	line := s.text[i:end]
	if strings.TrimSpace(line) == "" {
		return row, end
	}
	var characters []rune
	if utf8.RuneCountInString(line) != len(line) {
		characters = []rune(line)
	}
	for _, field := range s.fields {
		text := line[min(field.First-1, len(line)):min(field.Last, len(line))]
		if characters != nil {
			text = string(characters[min(field.First-1, len(characters)):min(field.Last, len(characters))])
		}
		row = append(row, cells.Cell{Text: strings.TrimSpace(text)})
	}
	// The line is not blank, so it is a row even if these fields are.
	if cells.Blank(row) {
		row[0].Form = cells.Quoted
	}
	return row, end
}

// countAligned gives the number of columns that runs of spaces would make of a file of one column, or 0 if those
// would be ragged, or only split its texts into words.
func countAligned(header cells.Row, below []cells.Row) int {
	names := strings.Fields(header.Cells[0].Text)
	if len(names) < 2 {
		return 0
	}
	var whole cells.Profile
	columns := make([]cells.Profile, min(len(names), formats.MaxColumns))
	for _, row := range below[:min(len(below), 20)] {
		s := scanner{dialect: spacedDialect(), text: row.Cells[0].Text}
		if !s.next() || len(s.cells) != len(columns) {
			return 0
		}
		whole.Add(row.Cells[0], 0, &cells.Options{})
		for i, cell := range s.cells {
			columns[i].Add(cell, 0, &cells.Options{})
		}
	}
	if !whole.IsText() || !slices.ContainsFunc(columns, func(p cells.Profile) bool { return p.Typed() }) {
		return 0
	}
	return len(columns)
}
