// Package lang reads the text of TabDat programs, and needs no session and no data. It cuts a script
// into statements and a statement into tokens, quotes names, and places errors in the text.
//
// What may follow a command's name is declared by that command, so it is package runtime that parses it.
package lang

import (
	"errors"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxScriptBytes bounds a cell or a script file, so that a mistake gets a quick error and not a stalled kernel.
const maxScriptBytes = 8 << 20

// ReadScript gives the text of a script, which is UTF-8 unless a byte-order mark says otherwise.
func ReadScript(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", Errorf(FileError, "cannot read the script %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }()
	// One byte more than the limit, so that the parser sees that it was passed.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator)), maxScriptBytes+1))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return "", Errorf(FileError, "the script %s is not UTF-8 text", path).Hintf("save it as UTF-8")
	} else if err != nil {
		return "", Errorf(FileError, "cannot read the script %s: %w", path, err)
	}
	return string(text), nil
}
