package dta

import (
	"bytes"
	"math"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/formattest"
)

func TestReasonsFollowTheirVariables(t *testing.T) {
	data := content(t, "testdata/reasons.dta")
	table, err := readBytes(t, data)
	formattest.Expect(t, table, err, "q:DOUBLE plain:DOUBLE day:DATE day_reason:VARCHAR"+
		` | 1.0 1.0 1960-01-01 "w" | . . 1960-01-02 "x" | . 3.0 . "y" | . 4.0 . "z"`, "missing in q, day; use's option reasons")
	table, err = Read(t.Context(), bytes.NewReader(data), int64(len(data)), Options{Reasons: true})
	formattest.Expect(t, table, err, "q:DOUBLE q_reason:VARCHAR plain:DOUBLE day:DATE day_reason_2:VARCHAR day_reason:VARCHAR"+
		` | 1.0 . 1.0 1960-01-01 . "w" | . "Refused" . 1960-01-02 . "x" | . ".z" 3.0 . ".b" "y" | . . 4.0 . . "z"`, "the reasons for day are in day_reason_2")
}

// The numbers are those of Stata's `help dta`.
func TestTagsOfEveryType(t *testing.T) {
	single := func(bits uint32) float64 { return float64(math.Float32frombits(bits)) }
	for s, stored := range map[storage][4]float64{
		byteType:   {100, 101, 102, 127},
		intType:    {32740, 32741, 32742, 32767},
		longType:   {2147483620, 2147483621, 2147483622, 2147483647},
		floatType:  {single(0x7effffff), single(0x7f000000), single(0x7f000800), single(0x7f00d000)},
		doubleType: {math.NaN(), 0x1p1023, 0x1.001p1023, 0x1.01ap1023},
	} {
		for i, want := range []byte{0, 0, 'a', 'z'} {
			if got := s.tag(stored[i]); got != want {
				t.Errorf("%v in type %d is %q, want %q", stored[i], s, got, want)
			}
		}
	}
}
