package chart

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

const (
	// em is the size, in pixels, at which glyphs are loaded before they are scaled.
	em = 256
	// maxSearches bounds the time that one chart spends asking the system for fonts.
	maxSearches = 8
)

// fonts finds glyphs for one chart. Latin, Greek and Cyrillic are built in; the system
// is asked only when a label has some other character.
type fonts struct {
	regular, bold *sfnt.Font
	system        []*sfnt.Font
	files         []*os.File
	searches      int
	glyphs        map[glyphKey]glyph
	buffer        sfnt.Buffer
	// lacking is set once a character was found in no font.
	lacking bool
}

type glyphKey struct {
	r    rune
	bold bool
}

// glyph is an outline and the pen's advance, at size em.
type glyph struct {
	outline sfnt.Segments
	advance float64
}

func openFonts() (*fonts, error) {
	regular, err := sfnt.Parse(liberationsansregular.TTF)
	if err != nil {
		return nil, err
	}
	bold, err := sfnt.Parse(liberationsansbold.TTF)
	return &fonts{regular: regular, bold: bold, glyphs: map[glyphKey]glyph{}}, err
}

func (f *fonts) close() {
	for _, file := range f.files {
		_ = file.Close() // It was only read.
	}
}

func (f *fonts) builtIn(bold bool) *sfnt.Font {
	if bold {
		return f.bold
	}
	return f.regular
}

func (f *fonts) glyph(r rune, bold bool) glyph {
	key := glyphKey{r, bold}
	g, known := f.glyphs[key]
	if !known {
		g = f.find(r, bold)
		f.glyphs[key] = g
	}
	return g
}

func (f *fonts) find(r rune, bold bool) glyph {
	if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
		return glyph{}
	}
	if g, ok := f.load(r, append([]*sfnt.Font{f.builtIn(bold)}, f.system...)); ok {
		return g
	}
	if f.searches++; f.searches <= maxSearches {
		for _, place := range systemFonts(r) {
			if g, ok := f.load(r, f.open(place)); ok {
				return g
			}
		}
	}
	f.lacking = true
	g, _ := f.load('□', []*sfnt.Font{f.regular})
	return g
}

func (f *fonts) load(r rune, faces []*sfnt.Font) (glyph, bool) {
	for _, face := range faces {
		index, err := face.GlyphIndex(&f.buffer, r)
		if err != nil || index == 0 {
			continue
		}
		advance, err := face.GlyphAdvance(&f.buffer, index, fixed.I(em), font.HintingNone)
		if err != nil {
			continue
		}
		if outline, err := face.LoadGlyph(&f.buffer, index, fixed.I(em), nil); err == nil {
			return glyph{slices.Clone(outline), float64(advance) / 64}, true
		}
	}
	return glyph{}, false
}

// fontPlace is a font file, and the font's position in it when it is a collection.
type fontPlace struct {
	path  string
	index int
}

// open gives the font at place, or none when it is absent, unreadable or already open.
func (f *fonts) open(place fontPlace) []*sfnt.Font {
	if slices.ContainsFunc(f.files, func(file *os.File) bool { return file.Name() == place.path }) {
		return nil
	}
	file, err := os.Open(place.path)
	if err != nil {
		return nil
	}
	f.files = append(f.files, file)
	collection, err := sfnt.ParseCollectionReaderAt(file)
	if err != nil {
		return nil
	}
	face, err := collection.Font(place.index)
	if err != nil {
		return nil
	}
	f.system = append(f.system, face)
	return []*sfnt.Font{face}
}

// systemFonts lists fonts that may have r: fontconfig's choice, then those of macOS and Windows.
func systemFonts(r rune) []fontPlace {
	var places []fontPlace
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	pattern := fmt.Sprintf("sans-serif:color=false:charset=%x", r)
	if match, err := exec.CommandContext(ctx, "fc-match", "--format=%{index} %{file}", pattern).Output(); err == nil {
		number, path, _ := strings.Cut(string(match), " ")
		if index, err := strconv.Atoi(number); err == nil {
			// The upper bits choose an instance of a variable font.
			places = append(places, fontPlace{path, index & 0xffff})
		}
	}
	for _, name := range []string{"Supplemental/Arial Unicode.ttf", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc"} {
		places = append(places, fontPlace{path: "/System/Library/Fonts/" + name})
	}
	if windows := os.Getenv("WINDIR"); windows != "" {
		for _, name := range []string{"msyh.ttc", "malgun.ttf", "seguisym.ttf"} {
			places = append(places, fontPlace{path: filepath.Join(windows, "Fonts", name)})
		}
	}
	return places
}
