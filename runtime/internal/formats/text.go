package formats

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Encoding looks up the value of encoding(). UTF-8 gives nil, which is the default:
// such text is checked and not decoded, as a decoder would replace bad bytes in silence.
func Encoding(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(name)
	if err != nil {
		return nil, Errorf("no encoding is named %s", name).
			WithHint("some that are: utf-8, windows-1252, latin1, utf-16le, shift_jis, gbk, macintosh")
	}
	if found == unicode.UTF8 {
		return nil, nil
	}
	return found, nil
}

// Decode gives r's text as UTF-8. A byte-order mark outranks the encoding.
func Decode(r io.Reader, from encoding.Encoding) io.Reader {
	if from != nil {
		return transform.NewReader(r, unicode.BOMOverride(from.NewDecoder()))
	}
	// A decoder copies every byte twice, so it is first asked whether it would do more than drop UTF-8's own mark.
	buffered, decoder := bufio.NewReader(r), unicode.BOMOverride(transform.Nop)
	if start, err := buffered.Peek(len("\ufeff")); err == nil {
		if decoded, _, err := transform.Bytes(decoder, start); err == nil && bytes.HasSuffix(start, decoded) {
			_, _ = buffered.Discard(len(start) - len(decoded))
			return buffered
		}
	}
	return transform.NewReader(buffered, decoder)
}

// BadText is the error for bytes that are not text in the encoding in force.
func BadText(place string, from encoding.Encoding) error {
	if from != nil {
		return Errorf("%s is not text in the encoding() that was given", place)
	}
	return Errorf("%s is not UTF-8 text; name the file's encoding with encoding()", place).
		WithHint("for a file from Excel in Western Europe or the Americas, add the option encoding(windows-1252)")
}
