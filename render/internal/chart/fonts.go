package chart

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/segmenter"
	"github.com/go-text/typesetting/shaping"
)

// fonts shapes the text of one picture. Latin, Greek, Cyrillic and Hebrew are built in; the
// system's fonts are looked at only when a label has some other character.
type fonts struct {
	regular, bold *font.Face
	// A face holds caches, so unlike its font it cannot be shared with another picture.
	system   map[faceKey]*font.Face
	found    map[textKey]*font.Face
	lines    map[textKey]shapedLine
	outlines map[glyphKey][]font.Segment
	shaper   shaping.HarfbuzzShaper
	clusters segmenter.Segmenter
	// searches counts the clusters that were sought among the system's fonts.
	searches int
	// lacking is set once a character was found in no font.
	lacking bool
}

type textKey struct {
	text string
	bold bool
}

type faceKey struct {
	font   *systemFont
	weight font.Weight
}

type glyphKey struct {
	face *font.Face
	id   font.GID
}

var builtInFonts = sync.OnceValues(func() ([2]*font.Font, error) {
	regular, regularErr := font.ParseTTF(bytes.NewReader(liberationsansregular.TTF))
	bold, boldErr := font.ParseTTF(bytes.NewReader(liberationsansbold.TTF))
	if err := errors.Join(regularErr, boldErr); err != nil {
		return [2]*font.Font{}, err
	}
	return [2]*font.Font{regular.Font, bold.Font}, nil
})

func openFonts() (*fonts, error) {
	builtIn, err := builtInFonts()
	if err != nil {
		return nil, err
	}
	return &fonts{
		regular: font.NewFace(builtIn[0]), bold: font.NewFace(builtIn[1]),
		system: map[faceKey]*font.Face{}, found: map[textKey]*font.Face{},
		lines: map[textKey]shapedLine{}, outlines: map[glyphKey][]font.Segment{},
	}, nil
}

// faceFor chooses one face for a letter and all its marks, since no font can place a mark on another's letter.
func (f *fonts) faceFor(cluster []rune, bold bool) *font.Face {
	builtIn, weight := f.regular, font.WeightNormal
	if bold {
		builtIn, weight = f.bold, font.WeightBold
	}
	if covers(builtIn.Cmap, cluster) {
		return builtIn
	}
	key := textKey{string(cluster), bold}
	if f.found[key] == nil {
		f.searches++
		face := f.systemFace(cluster, weight)
		switch {
		case face != nil:
		case len(cluster) > 1:
			face = f.faceFor(cluster[:1], bold)
		default:
			face = builtIn
		}
		f.found[key] = face
	}
	return f.found[key]
}

func (f *fonts) systemFace(cluster []rune, weight font.Weight) *font.Face {
	chosen := findFont(cluster, weight)
	if chosen == nil {
		return nil
	}
	key := faceKey{chosen, weight}
	if f.system[key] == nil {
		f.system[key] = font.NewFace(chosen.load())
		// A variable font has all its weights in one file.
		f.system[key].SetVariations([]font.Variation{{Tag: opentype.MustNewTag("wght"), Value: float32(weight)}})
	}
	return f.system[key]
}

func covers(characters font.Cmap, cluster []rune) bool {
	return characters != nil && !slices.ContainsFunc(cluster, func(r rune) bool {
		_, has := characters.Lookup(r)
		return !has && !harfbuzz.IsDefaultIgnorable(r)
	})
}

// outline is in the font's own units, which measure upwards.
func (f *fonts) outline(g glyphKey) []font.Segment {
	segments, known := f.outlines[g]
	if !known {
		outline, _ := g.face.GlyphDataOutline(g.id) // A space has none.
		segments, f.outlines[g] = outline.Segments, outline.Segments
	}
	return segments
}
