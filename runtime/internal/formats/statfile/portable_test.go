package statfile

import (
	"bufio"
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/plan"
)

func TestPortableNumbersAreRoundedOnce(t *testing.T) {
	for text, want := range map[string]double{
		".3/": 0.1, " -13.9R/": -33.33, "1B4.H10I/": 1234.5678, "1+2/": 900, "2CR-7/": 1e-7, "5JAFNK0C/": 123456789012,
		"39.R000000003/": 99.9, "1+K/": 3486784401e20, "1-K/": 1 / 3486784401e20,
	} {
		in := portableInput{from: bufio.NewReader(strings.NewReader(text + "Z"))}
		in.take()
		if got := in.number(); got != want || in.err != nil {
			t.Errorf("%s is %v, want %v: %v", text, got, want, in.err)
		}
	}
}

func TestPortableLinesMayLoseTheirSpacesAndReturns(t *testing.T) {
	whole, err := read(t, "survey.por", Options{})
	if err != nil {
		t.Fatal(err)
	}
	want, _ := formattest.Show(whole)
	table, err := readAs(t, "a.por", regexp.MustCompile(" *\r\n").ReplaceAll(sample(t, "survey.por"), []byte("\n")), Options{})
	formattest.Expect(t, table, err, want, "missing in Q, SCORE, SEX; use's option reasons")
}

func TestADamagedPortableFileIsRefused(t *testing.T) {
	data := sample(t, "survey.por")
	for size := range len(bytes.TrimRight(data, "Z\r\n")) + 1 {
		table, err := readAs(t, "a.por", data[:size], Options{})
		formattest.Expect(t, table, err, "error", "cut short")
	}
	for _, change := range [][2]string{{"F1/1/", "FZ/1/"}, {"F1/1/", "F1/?/"}, {"4B/", "4C/"}, {"D1/1/Q", "D1/1/?"}} {
		table, err := readAs(t, "a.por", bytes.Replace(data, []byte(change[0]), []byte(change[1]), 1), Options{})
		formattest.Expect(t, table, err, "error", "damaged")
	}
}

func FuzzPortable(f *testing.F) {
	f.Add(sample(f, "survey.por"))
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := readAs(t, "a.por", data, Options{Reasons: true})
		if err != nil {
			return
		}
		if err := table.Rows(func(*plan.Batch) error { return nil }); err != nil {
			t.Fatalf("the first pass missed %v", err)
		}
	})
}
