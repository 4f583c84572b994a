package statfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// portableInput reads the fields of a portable file. After its first error it reads nothing and gives zeros.
type portableInput struct {
	from *bufio.Reader
	// encoding is nil for UTF-8.
	encoding encoding.Encoding
	// next is the byte that is looked at, which is the last of so many in its line.
	next         byte
	line, column int
	digits       []byte
	err          error
}

func (in *portableInput) fail(err error) {
	if in.err == nil {
		in.err, in.next = err, 0
	}
}

func (in *portableInput) damaged(wanted string) {
	in.fail(formats.Errorf("it is damaged: line %d lacks %s", in.line+1, wanted))
}

// take gives the next byte. Lines are only wrapping, and those shorter than 80 have lost their last spaces.
func (in *portableInput) take() byte {
	const width = 80
	taken := in.next
	for in.err == nil {
		b, err := in.from.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
			in.fail(formats.Errorf("it is cut short"))
		case err != nil:
			in.fail(err)
		case b == '\r':
		case b == '\n' && in.column >= width:
			in.line, in.column = in.line+1, 0
		default:
			if in.next, in.column = b, in.column+1; b == '\n' {
				in.next, in.err = ' ', in.from.UnreadByte()
			}
			return taken
		}
	}
	return taken
}

func (in *portableInput) accept(b byte) bool { return in.err == nil && in.next == b && in.take() == b }

func (in *portableInput) bytes(n int) (data []byte) {
	for len(data) < n && in.err == nil {
		data = append(data, in.take())
	}
	return data
}

// run adds digits of base 30 to in.digits, and counts them.
func (in *portableInput) run() (count int) {
	const most = 1000
	for ; count < most && (in.next >= '0' && in.next <= '9' || in.next >= 'A' && in.next <= 'T'); count++ {
		in.digits = append(in.digits, in.take())
	}
	return count
}

// number reads the like of -1A.F+2/, or *. for the system-missing value.
func (in *portableInput) number() double {
	for in.accept(' ') {
	}
	if in.accept('*') {
		in.take()
		return systemMissing
	}
	negative, power := in.accept('-'), 0
	in.digits = in.digits[:0]
	if in.run(); in.accept('.') {
		power = -in.run()
	}
	length := len(in.digits)
	if in.next == '+' || in.next == '-' {
		in.digits = append(in.digits, in.take())
		in.run()
		exponent, err := strconv.ParseInt(string(in.digits[length:]), 30, 12)
		if power += int(exponent); err != nil {
			length = 0
		}
	}
	if length == 0 || !in.accept('/') {
		in.damaged("a number")
		return 0
	}
	x := nearest(string(in.digits[:length]), power)
	if negative {
		return -x
	}
	return x
}

// nearest gives the double nearest to digits × 30^power.
func nearest(digits string, power int) double {
	// A double holds ten digits exactly, so that one operation rounds once.
	const exact = 10
	size := max(power, -power)
	if len(digits) <= exact && size <= exact {
		n, _ := strconv.ParseInt(digits, 30, 64) // run has checked the digits
		if power < 0 {
			return double(float64(n) / math.Pow(30, float64(size)))
		}
		return double(float64(n) * math.Pow(30, float64(size)))
	}
	n, _ := new(big.Int).SetString(digits, 30)
	scale := new(big.Int).Exp(big.NewInt(30), big.NewInt(int64(size)), nil)
	if power > 0 {
		n, scale = n.Mul(n, scale), big.NewInt(1)
	}
	x, _ := new(big.Rat).SetFrac(n, scale).Float64()
	return double(x)
}

func (in *portableInput) count() int {
	x := in.number()
	if !isWhole(x) || x < 0 || x > math.MaxInt32 {
		in.damaged("a count")
		return 0
	}
	return int(x)
}

func (in *portableInput) text() string {
	data := in.bytes(in.count())
	var err error
	if in.encoding != nil {
		data, err = in.encoding.NewDecoder().Bytes(data)
	}
	if err != nil || !utf8.Valid(data) || in.encoding != nil && bytes.ContainsRune(data, utf8.RuneError) {
		in.fail(formats.BadText("line "+strconv.Itoa(in.line+1), in.encoding))
	}
	return strings.TrimRight(string(data), " ")
}

func (in *portableInput) value(v *variable) value {
	if v.IsText {
		return value{Text: in.text()}
	}
	return value{Number: in.number()}
}
