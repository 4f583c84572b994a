package xlsx

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

const (
	contentTypes      = "[Content_Types].xml"
	cellNamespace     = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	relationNamespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	// maxEditedPart bounds the parts that are held as trees: styles and lists, never sheets.
	maxEditedPart = 128 << 20
)

// editor changes some parts of a workbook, and copies the others byte for byte. The Excel library would
// write again all that it opens, and leave out what it does not know. Parts go by their names in lower case.
type editor struct {
	*workbook
	main    string
	files   map[string]*zip.File
	edited  map[string]*etree.Document
	removed map[string]bool
	// cuts are stretches to leave out of a part that is too large for a tree.
	cuts map[string][]stretch
}

type stretch struct{ start, end int64 }

func newEditor(book *workbook) *editor {
	e := &editor{workbook: book, main: book.parts["officeDocument"], files: map[string]*zip.File{},
		edited: map[string]*etree.Document{}, removed: map[string]bool{}, cuts: map[string][]stretch{}}
	for _, file := range book.archive.File {
		e.files[strings.ToLower(file.Name)] = file
	}
	return e
}

func (e *editor) has(part string) bool { return e.files[strings.ToLower(part)] != nil }

// parse gives a part as it now is. Changes to it are kept only if edit gave it.
func (e *editor) parse(part string) (*etree.Document, error) {
	document, file := e.edited[strings.ToLower(part)], e.files[strings.ToLower(part)]
	switch {
	case document != nil:
		return document, nil
	case file == nil:
		return nil, formats.Errorf("it is damaged: it has no part %s", formats.Excerpt(part))
	case file.UncompressedSize64 > maxEditedPart:
		return nil, formats.Errorf("its part %s unpacks to more than %d MB", part, maxEditedPart>>20).PastLimit()
	}
	document = etree.NewDocument()
	// Otherwise a line break in an attribute would be read back as a space.
	document.WriteSettings = etree.WriteSettings{CanonicalAttrVal: true, CanonicalText: true}
	content, err := file.Open()
	if err == nil {
		defer func() { _ = content.Close() }()
		_, err = document.ReadFrom(content)
	}
	if err == nil && document.Root() == nil {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, fmt.Errorf("its part %s is damaged: %w", part, err)
	}
	return document, nil
}

// edit gives the root of a part that is to be changed.
func (e *editor) edit(part string) (*etree.Element, error) {
	document, err := e.parse(part)
	if err != nil {
		return nil, err
	}
	e.edited[strings.ToLower(part)] = document
	return document.Root(), nil
}

// element makes an element for a parent, with its prefix, from a tag and pairs of keys and values.
func element(parent *etree.Element, tag string, attributes ...string) *etree.Element {
	made := etree.NewElement(tag)
	made.Space = parent.Space
	for pair := range slices.Chunk(attributes, 2) {
		made.CreateAttr(pair[0], pair[1])
	}
	return made
}

// section finds a child, or adds it after those that the standard puts before it.
func section(parent *etree.Element, tag string, earlier ...string) *etree.Element {
	if found := parent.SelectElement(tag); found != nil {
		return found
	}
	made, place := element(parent, tag), 0
	for _, child := range parent.ChildElements() {
		if slices.Contains(earlier, child.Tag) {
			place = child.Index() + 1
		}
	}
	parent.InsertChildAt(place, made)
	return made
}

func removeChildren(parent *etree.Element, unwanted func(*etree.Element) bool) {
	for _, child := range parent.ChildElements() {
		if unwanted(child) {
			parent.RemoveChild(child)
		}
	}
}

// writeKept writes every part that was not removed.
func (e *editor) writeKept(to *zip.Writer) error {
	added := maps.Clone(e.edited)
	for _, file := range e.archive.File {
		key := strings.ToLower(file.Name)
		delete(added, key)
		var err error
		switch {
		case e.removed[key]:
		case e.edited[key] != nil:
			err = writeDocument(to, file.Name, e.edited[key])
		case e.cuts[key] != nil:
			err = copyWithout(to, file, e.cuts[key])
		default:
			err = to.Copy(file)
		}
		if err != nil {
			return err
		}
	}
	for name, document := range added {
		if err := writeDocument(to, name, document); err != nil {
			return err
		}
	}
	return nil
}

func writeDocument(to *zip.Writer, name string, document *etree.Document) error {
	part, err := to.Create(name)
	if err == nil {
		_, err = document.WriteTo(part)
	}
	return err
}

func copyWithout(to *zip.Writer, file *zip.File, cuts []stretch) error {
	part, err := to.Create(file.Name)
	if err != nil {
		return err
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	from, at := bufio.NewReader(content), int64(0)
	buffer := make([]byte, 1<<15)
	for _, cut := range cuts {
		if _, err := io.CopyBuffer(part, io.LimitReader(from, cut.start-at), buffer); err != nil {
			return err
		}
		if _, err := from.Discard(int(cut.end - cut.start)); err != nil {
			return err
		}
		at = cut.end
	}
	_, err = from.WriteTo(part)
	return err
}
