package datafile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// signature is how the files of a format start. One that we do not read has no kind.
type signature struct {
	start string
	kind  Kind
	// name is for a content that the kind does not describe well.
	name, hint string
}

const gzipStart = "\x1f\x8b"

var signatures = []signature{
	{start: "PAR1\x15", kind: Parquet, hint: "give it the extension .parquet"},
	{start: "ARROW1\x00", kind: Feather, hint: "give it the extension .feather"},
	{start: "FEA1\x00", name: "Feather version 1", hint: "write it again with a current Arrow library"},
	{start: "<stata_dta>", kind: Stata, hint: "give it the extension .dta"},
	{start: "PK\x03\x04", kind: Excel, hint: "give it the extension .xlsx or, if it is another zip archive, .zip"},
	{start: "\xd0\xcf\x11\xe0", kind: OldExcel, name: "an old or password-protected Excel workbook",
		hint: "give it the extension .xls, or save it from Excel without a password"},
	{start: "$FL2", kind: SPSS, hint: "give it the extension .sav"},
	{start: "$FL3", kind: SPSS, hint: "give it the extension .zsav"},
	{start: strings.Repeat("\x00", 12) + "\xc2\xea\x81\x60", kind: SAS, hint: "give it the extension .sas7bdat"},
	{start: "HEADER RECORD*******LIB", kind: SASTransport, hint: "give it the extension .xpt"},
	{start: "SQLite format 3\x00", kind: SQLite, hint: "give it the extension .sqlite"},
	{start: gzipStart, name: "gzip", hint: "add .gz to its name"},
	{start: "%PDF-", name: "PDF"},
}

func signatureOf(start []byte) (signature, bool) {
	for _, known := range signatures {
		if bytes.HasPrefix(start, []byte(known.start)) {
			return known, true
		}
	}
	return signature{}, false
}

func startOf(from io.Reader) []byte {
	start, _ := io.ReadAll(io.LimitReader(from, 512))
	return start
}

func whole(file io.ReaderAt) io.Reader { return io.NewSectionReader(file, 0, 1<<62) }

// CheckSignature refuses a file whose first bytes are those of another format.
func CheckSignature(file io.ReaderAt, format Format) error {
	start := startOf(whole(file))
	switch known, found := signatureOf(start); {
	case format.Gzipped && known.start == gzipStart:
		return nil
	case found && known.kind != format.Kind:
		if known.name == "" {
			known.name = string(known.kind)
		}
		return &formats.Error{Message: "its content is " + known.name + ", not " + string(format.Kind), Hint: known.hint}
	case format.Is(OldExcel) && markup.Match(start):
		return formats.Errorf("its content is HTML or XML under Excel's extension").WithHint("open it in a spreadsheet, and save it as .xlsx")
	case webPage.Match(start):
		return formats.Errorf("its content is a web page, not %s", format.Kind).WithHint("download the data file itself, not the page that shows it")
	case format.Gzipped:
		return formats.Errorf("its content is not gzip").WithHint("if it has been unpacked, take .gz off its name")
	}
	return nil
}

var (
	webPage  = regexp.MustCompile(`(?i)^\x{feff}?\s*<(!doctype html|html)`)
	markup   = regexp.MustCompile(`(?i)^\x{feff}?\s*(<(!doctype|!--|\?xml|html|head|meta|body|table|style|div)|MIME-Version:)`)
	jsonText = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*[\[{\]])`)
	// Before format 117, a Stata file starts with its format's number, its byte order and a 1.
	oldStata = regexp.MustCompile(`^[\x66-\x73][\x00-\x02]\x01`)
	controls = regexp.MustCompile(`[\x00-\x08\x0e-\x19]`)
)

// Sniff tells a format from a file's content, for when its name does not.
func Sniff(path string) (Format, bool) {
	file, err := os.Open(path)
	if err != nil {
		return Format{}, false
	}
	defer func() { _ = file.Close() }()
	start := startOf(whole(file))
	var format Format
	switch known, found := signatureOf(start); {
	case known.start == gzipStart:
		if inner, err := gzip.NewReader(whole(file)); err == nil {
			format = Format{kindOfText(startOf(inner)), true}
		}
	case known.kind == Excel && !isWorkbook(path):
		format.Kind = Zip
	case found:
		format.Kind = known.kind
	case oldStata.Match(start):
		format.Kind = Stata
	case bytes.Contains(start, []byte("SPSS PORT FILE")):
		format.Kind = SPSSPortable
	default:
		format.Kind = kindOfText(start)
	}
	return format, format.Kind != ""
}

func isWorkbook(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer func() { _ = archive.Close() }()
	_, err = fs.Stat(archive, "_rels/.rels")
	return err == nil
}

func kindOfText(start []byte) Kind {
	switch text := startOf(formats.Decode(bytes.NewReader(start), nil)); {
	case len(text) == 0, controls.Match(text), markup.Match(text):
		return ""
	case jsonText.Match(text):
		return JSON
	}
	return CSV
}
