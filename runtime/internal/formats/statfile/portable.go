package statfile

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"math"
	"strconv"

	"golang.org/x/text/encoding"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// openPortable follows "Portable File Format" in the PSPP Developers Guide. pyreadstat will not do:
// it refuses the files that PSPP writes, takes no encoding, and blanks user-missing values without a trace.
func openPortable(ctx context.Context, from io.ReaderAt, size int64, encoded encoding.Encoding) (*dataset, error) {
	open := func() *portable {
		p := &portable{portableInput: portableInput{from: bufio.NewReader(io.NewSectionReader(from, 0, size)), encoding: encoded}}
		p.readHeader()
		p.readDictionary()
		return p
	}
	first := open()
	chunks := func(yield func(chunk) error) error { return open().readRows(ctx, yield) }
	return &dataset{dictionary: first.dictionary, program: spss, chunks: chunks}, first.err
}

type portable struct {
	portableInput
	dictionary
}

func (p *portable) readHeader() {
	const banners, characters = 200, 256
	p.take()
	if header := p.bytes(banners + characters + len("SPSSPORT")); !bytes.HasSuffix(header, []byte("SPSSPORT")) {
		p.err = formats.Errorf("it is not an SPSS portable file in ASCII, or is cut short")
	}
	p.take() // the version, before the date and the time
	p.text()
	p.text()
}

func (p *portable) readDictionary() {
	p.Sets = map[string][]valueLabel{}
	places, declared := map[string]int{}, 0
	for p.err == nil && !p.accept('F') {
		switch p.take() {
		case '1', '2', '3', '6': // the product, the author, the subproduct and the weight
			p.bytes(p.count())
		case '4':
			declared = p.count()
		case '5': // the precision
			p.count()
		case '7':
			v := p.readVariable()
			places[v.Name], p.Variables = len(p.Variables), append(p.Variables, v)
		case 'D':
			p.readLabels(places)
		case 'E': // documents
			for n := p.count(); n > 0 && p.err == nil; n-- {
				p.bytes(p.count())
			}
		default:
			p.damaged("a record")
		}
	}
	if declared != len(p.Variables) {
		p.fail(formats.Errorf("it is damaged: it describes %d of its %d variables", len(p.Variables), declared))
	}
	if err := checkVariables(declared); err != nil {
		p.fail(err)
	}
}

var portableFormats = map[int]string{
	20: "DATE", 21: "TIME", 22: "DATETIME", 23: "ADATE", 24: "JDATE", 25: "DTIME", 28: "MOYR", 29: "QYR", 30: "WKYR",
	38: "EDATE", 39: "SDATE", 40: "MTIME", 41: "YMDHMS",
}

func (p *portable) readVariable() variable {
	v := variable{IsText: p.count() > 0, Name: p.text()}
	// Some releases of SPSS add 82 to the codes of dates and times.
	v.Format = portableFormats[p.count()%82]
	for range 5 { // the rest of the print format, and the write format
		p.count()
	}
	for {
		switch {
		case p.accept('8'):
			x := p.value(&v)
			v.Missing = append(v.Missing, [2]value{x, x})
		case p.accept('9'):
			v.Missing = append(v.Missing, [2]value{{Number: double(math.Inf(-1))}, p.value(&v)})
		case p.accept('A'):
			v.Missing = append(v.Missing, [2]value{p.value(&v), {Number: double(math.Inf(1))}})
		case p.accept('B'):
			v.Missing = append(v.Missing, [2]value{p.value(&v), p.value(&v)})
		case p.accept('C'):
			v.Label = p.text()
		default:
			return v
		}
	}
}

func (p *portable) readLabels(places map[string]int) {
	var v *variable
	set := strconv.Itoa(len(p.Sets))
	for n := p.count(); n > 0 && p.err == nil; n-- {
		place, known := places[p.text()]
		if !known {
			p.damaged("the variable of some labels")
			return
		}
		v = &p.Variables[place]
		v.Set = set
	}
	p.Sets[set] = nil
	for n := p.count(); n > 0 && v != nil && p.err == nil; n-- {
		p.Sets[set] = append(p.Sets[set], valueLabel{p.value(v), p.text()})
	}
}

func (p *portable) readRows(ctx context.Context, yield func(chunk) error) error {
	const end, chunkCells = 'Z', 1 << 18
	for p.err == nil && p.next != end {
		rows := make(chunk, len(p.Variables))
		for n := 0; n < chunkCells && p.err == nil && p.next != end; n += len(rows) {
			for i := range rows {
				if p.Variables[i].IsText {
					rows[i].texts = append(rows[i].texts, p.text())
				} else {
					rows[i].numbers = append(rows[i].numbers, p.number())
				}
			}
		}
		if err := cmp.Or(ctx.Err(), p.err); err != nil {
			return err
		}
		if err := yield(rows); err != nil {
			return err
		}
	}
	// The last line is filled with Z, so one with more after it is damage and not the end.
	for p.err == nil && p.column < 80 && p.next == end {
		if p.take(); p.err == nil && p.next != end && p.next != ' ' {
			p.damaged("a number")
		}
	}
	return p.err
}
