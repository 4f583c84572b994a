package datafile

import (
	"bytes"
	"io"
	"regexp"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// CheckSignature refuses a file whose first bytes are those of another format.
func CheckSignature(file io.ReaderAt, format Format) error {
	start := make([]byte, 256)
	n, _ := file.ReadAt(start, 0)
	if format.Gzipped && n > 1 && start[0] == 0x1f && start[1] == 0x8b {
		return nil
	}
	if err := refuseOtherFormat(start[:n], string(format.Kind)); err != nil || !format.Gzipped {
		return err
	}
	return formats.Errorf("its content is not gzip").WithHint("if it has been unpacked, take .gz off its name")
}

// refuseOtherFormat names what a file really is, when its first bytes are those of a format other than the one wanted.
func refuseOtherFormat(start []byte, wanted string) error {
	for _, known := range []struct{ signature, format, hint string }{
		{"PAR1\x15", "Parquet", "give it the extension .parquet"},
		{"ARROW1\x00", "Feather", "give it the extension .feather"},
		{"FEA1\x00", "Feather version 1", "write it again with a current Arrow library"},
		{"<stata_dta>", "Stata", "give it the extension .dta"},
		{"PK\x03\x04", "Excel", "give it the extension .xlsx or, if it is another zip archive, unpack it"},
		{"\xd0\xcf\x11\xe0", "an old or password-protected Excel workbook", "save it from Excel as .xlsx, without a password"},
		{"\x1f\x8b", "gzip", "add .gz to its name"},
		{"%PDF-", "PDF", ""},
	} {
		if known.format != wanted && bytes.HasPrefix(start, []byte(known.signature)) {
			return &formats.Error{Message: "its content is " + known.format + ", not " + wanted, Hint: known.hint}
		}
	}
	if webPage.Match(start) {
		return formats.Errorf("its content is a web page, not %s", wanted).WithHint("download the data file itself, not the page that shows it")
	}
	return nil
}

var webPage = regexp.MustCompile(`(?i)^\x{feff}?\s*<(!doctype html|html)`)
