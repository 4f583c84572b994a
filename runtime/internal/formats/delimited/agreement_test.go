package delimited

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/cells"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

// spellings has a pattern for each sort of column, and for the near misses of each short cut.
var spellings = func() (generators []*rapid.Generator[string]) {
	const day, clock = `(19|20|00)[0-9]{2}-(0[1-9]|1[0-2])-[012][1-8]`, `[ T][01][0-9]:[0-5][0-9]:[0-5][0-9]`
	for _, pattern := range []string{
		``, `NA|NULL|\.|n/a|#N/A|na|null|-99|`, `[0-9]`, `-?[1-9][0-9]{0,8}`, `[-+]?[0-9]{1,20}`, `-?[1-9][0-9]{14,19}`,
		`-?[1-9][0-9]{0,3}\.[0-9]{1,2}`, `[1-9][0-9]?[.,][0-9]{3}`, `-?[0-9],[0-9]{1,5}`, `[-+]?[0-9]{0,9}[.,]?[0-9]{0,9}`,
		`-?0\.[0-9]{14,17}`, `[1-9][0-9]{0,3}\.[0-9]{12,20}`, `[1-9]([.,][0-9]{1,18})?[eE][-+]?[0-9]{1,2}`,
		`−?[1-9]([,. '][0-9]{3}){1,2}([.,]5)?`, `NaN|-?[iI]nf|[$€]5|5 ?%|[-+]|[0-9]{1,8}[:/-9a][0-9]{0,8}`, `true|false|TRUE|False`,
		day, day + clock, day + clock + `(\.[0-9]{0,7})?`, day + clock + `(\.5)?(Z|\+01:00)`,
		`(1900|2000|2023|2024)-(0[0-4]|13)-(00|29|30|31|32)([ T]2[34]:[56]0:[56]0)?`,
		`0[1-9]/0[1-9]/20(24)?`, `[012][1-8]/0[1-9]/2024`, `0[1-9]/[012][1-8]/2024`, `(Jan|march|DEC) 7, 2024( 1:00 (pm|PM))?`,
		`[A-Za-z][a-z0-9 .]{0,20}`, `(NA|Mar|tru|inf|é|日本|[0-9]{1,3})[a-z]{0,2}`, `[a1"\n\r\t,; ]{1,12}`,
	} {
		generators = append(generators, rapid.StringMatching(pattern))
	}
	return generators
}()

// drawColumn gives cells of one spelling, among which another may appear from some row on.
func drawColumn(t *rapid.T, rows int, delimiter string, quotesAll bool) []string {
	usual := rapid.SampledFrom(spellings).Draw(t, "usual")
	late := rapid.OneOf(usual, spellings[1], rapid.SampledFrom(spellings).Draw(t, "late"))
	from := rows - rapid.IntRange(0, rows).Draw(t, "late rows")
	column := make([]string, rows)
	for row := range column {
		text, dress := usual.Draw(t, "cell"), rapid.IntRange(0, 15).Draw(t, "dress")
		if row >= from {
			text = late.Draw(t, "late cell")
		}
		if dress == 7 {
			text = " " + text + "\t"
		}
		if quotesAll && (row < from || dress != 9) || dress == 5 || strings.ContainsAny(text, "\"\r\n"+delimiter) {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		if dress == 11 {
			text += " "
		}
		column[row] = text
	}
	return column
}

func drawFile(t *rapid.T) (string, Options) {
	delimiter, end := rapid.SampledFrom([]string{",", ";"}).Draw(t, "delimiter"), rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "end")
	rows, quotesAll := rapid.IntRange(1, 30).Draw(t, "rows"), rapid.IntRange(0, 3).Draw(t, "quotes") == 2
	names := []string{"a", "b", ""}[:rapid.IntRange(1, 3).Draw(t, "width")]
	records := make([][]string, 1+rows)
	for _, name := range names {
		if quotesAll {
			name = `"` + name + `"`
		}
		for row, cell := range append([]string{name}, drawColumn(t, rows, delimiter, quotesAll)...) {
			records[row] = append(records[row], cell)
		}
	}
	var text strings.Builder
	for _, record := range records {
		text.WriteString(strings.Join(record, delimiter) + end)
		if rapid.IntRange(0, 15).Draw(t, "void") == 6 {
			text.WriteString(strings.Repeat(strings.Repeat(delimiter, len(names)-1)+end, rapid.IntRange(1, 20).Draw(t, "voids")))
		}
	}
	o := Options{Delimiter: delimiter[0], Layout: cells.Layout{Skip: new(0), Footer: new(0)}}
	switch rapid.IntRange(0, 11).Draw(t, "option") {
	case 3:
		o.Cells.Markers = []string{"-99", "1", "true", "NA"}
	case 4:
		o.Cells.Decimal = ','
	case 5:
		o.Cells.Dates, _ = cells.ParseDateFormat("%d/%m/%Y")
	case 6:
		o.Cells.Text = []string{rapid.SampledFrom([]string{"a", "v3"}).Draw(t, "text")}
	}
	return text.String(), o
}

// readCellByCell takes no short cut and makes no guess. It profiles each cell of a sound file, and then converts each.
func readCellByCell(text string, o Options) (*formats.Table, error) {
	f := &file{open: opener(text), options: o}
	if err := f.readStart(); err != nil {
		return nil, err
	}
	seen := f.newSummary()
	var records [][]cells.Cell
	var lines []int64
	for s := (scanner{dialect: f.dialect, text: text, at: f.offset, lines: f.lines}); s.next(); s.cells = nil {
		if f.skips(s.cells) {
			seen.blanks++
			continue
		}
		if records, lines = append(records, s.cells), append(lines, s.line); cells.Blank(s.cells) {
			seen.separators, seen.trailing = seen.separators+1, seen.trailing+1
			continue
		}
		for i, cell := range s.cells {
			seen.profiles[i].Add(cell, s.line, &o.Cells)
		}
		if cells.Void(s.cells) {
			clear(s.cells)
		}
		seen.trailing, seen.lastRecord, seen.lastLine = 0, text[s.start:s.at], s.line
	}
	d, err := f.decide(seen)
	if err != nil {
		return nil, err
	}
	twins := cells.FindTwins(&d.Table, d.readers, seen.profiles)
	for i, record := range records {
		twins.Add(cells.Row{Cells: record, Place: lines[i]})
	}
	twins.Warn()
	batch := formats.NewBatch(d.Schema, len(records)-seen.trailing)
	for row := 0; row < batch.Rows && err == nil; row++ {
		err = cells.SetRow(batch, row, d.readers, records[row])
	}
	d.Rows = func(yield func(*plan.Batch) error) error { return yield(batch) }
	return &d.Table, err
}

func outcome(table *formats.Table, err error) string {
	var shown string
	if err == nil {
		shown, err = formattest.Show(table)
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return fmt.Sprint(shown, table.Notes)
}

func TestGuessesAndShortCutsChangeNothing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		for range 10 {
			text, o := drawFile(r)
			want := outcome(readCellByCell(text, o))
			for _, size := range []int{rapid.IntRange(1, 200).Draw(r, "block"), blockSize} {
				if got := outcome(readText(t, text, o, size)); got != want {
					r.Fatalf("%q in blocks of %d\ngot  %s\nwant %s", text, size, got, want)
				}
			}
		}
	})
}

func TestBlocksOfManyStripsChangeNothing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		short, o := drawFile(r)
		body := short[strings.IndexAny(short, "\r\n")+1:]
		text := short + strings.Repeat(body, 2*stripCells/(1+len(body)/16))
		if got, want := outcome(readText(t, text, o, len(text)*2/3)), outcome(readCellByCell(text, o)); got != want {
			r.Fatalf("%q, repeated\ngot  %.500s\nwant %.500s", short, got, want)
		}
	})
}

func TestTheTailFindsTheLastWholeRecord(t *testing.T) {
	d := newDialect(',')
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`(x",|,"|[x", \n\r]){1,30}`), 50, 50).Draw(t, "texts") {
			// The tail starts at any place in the first copy.
			text += strings.Repeat("x", tailSize-len(text)-rapid.IntRange(0, len(text)).Draw(t, "reach")) + text
			if got, want := d.wholeRecords(text), d.followQuotes(text); got != want {
				t.Fatalf("records end at %d, not %d", want, got)
			}
		}
	})
}

func TestShortCellsAreThoseOfTheScanner(t *testing.T) {
	records := func(d *dialect, text string) (all []string) {
		s := scanner{dialect: d, text: text, cells: make([]cells.Cell, 0, 5)}
		for s.next() {
			all = append(all, fmt.Sprintf("%d %d %#v", s.line, s.at, s.cells))
		}
		return append(all, fmt.Sprint(s.err))
	}
	texts := rapid.StringMatching(`(( ?[-a1é]{0,9} ?|"[a, ]{0,9}"|"a""\n?"| "a" |a{30}a{25,33}|"a{30}a{25,33}"|a["\t\x00])([,\t\n\r ]|\r\n)){15,28}`)
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(texts, 10, 10).Draw(t, "texts") {
			for _, delimiter := range []byte(",\t ") {
				slow := newDialect(delimiter)
				slow.usual = false
				if got, want := records(newDialect(delimiter), text), records(slow, text); !slices.Equal(got, want) {
					t.Fatalf("%q by %q\ngot  %v\nwant %v", text, delimiter, got, want)
				}
			}
		}
	})
}
