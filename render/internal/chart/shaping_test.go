package chart

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"github.com/go-text/typesetting/font"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// blankScene skips a test if the system lacks one of the families that it needs.
func blankScene(t *testing.T, families ...string) *scene {
	t.Helper()
	for _, family := range families {
		if !slices.ContainsFunc(systemFonts(), func(f *systemFont) bool { return f.Family == family }) {
			if os.Getenv("CI") != "true" {
				t.Skipf("%s is not installed", family)
			}
			t.Fatalf("%s is not installed", family)
		}
	}
	fonts, err := openFonts()
	if err != nil {
		t.Fatal(err)
	}
	return newScene(&result.Chart{}, fonts)
}

// seen gives the characters of a line's visible glyphs from left to right. Unicode has a character
// for each joined form of an Arabic letter, so those show too. A glyph with no character is "?".
func seen(s *scene, text string) string {
	var characters []rune
	for _, g := range s.fonts.shape(text, false).glyphs {
		if len(s.fonts.outline(g.glyphKey)) == 0 {
			continue
		}
		lowest := rune(-1)
		for all := g.face.Cmap.Iter(); all.Next(); {
			if r, id := all.Char(); id == g.id && (lowest < 0 || r < lowest) {
				lowest = r
			}
		}
		if lowest < 0 {
			lowest = '?'
		}
		characters = append(characters, lowest)
	}
	return string(characters)
}

func TestGlyphsStandInOrder(t *testing.T) {
	// Capitals from A to F stand for Hebrew letters, so that this file reads the same in every editor.
	hebrew := strings.NewReplacer("A", "א", "B", "ב", "C", "ג", "D", "ד", "E", "ה", "F", "ו")
	s := blankScene(t)
	for text, want := range map[string]string{
		"ABC DEF":                       "FEDCBA",
		"ABC 2020":                      "2020CBA",
		"ABC (kg)":                      "(kg)CBA",
		"ABC (DE) F":                    "F(ED)CBA",
		"ABC xyz DEF":                   "FEDxyzCBA",
		"ABC -3.5":                      "-3.5CBA",
		"-3.5 ABC":                      "CBA-3.5",
		"ABC [-3, 12%]":                 "[-3,12%]CBA",
		"ABC 2024-03-10":                "2024-03-10CBA",
		"ABC (xy) -12":                  "-12(xy)CBA",
		"ABC 5g net":                    "5gnetCBA",
		"ABC -3°c":                      "-3°cCBA",
		"ABC (°c)":                      "(°c)CBA",
		"ABC, n (%)":                    "CBA,n(%)",
		"A-2020":                        "2020-A",
		"ABC (n = -3)":                  "(n=-3)CBA",
		"ABC against DEF":               "CBAagainstFED",
		"ABC (kg) against DEF 2020":     "(kg)CBAagainst2020FED",
		"ABC, with its 95% interval":    "CBA,withits95%interval",
		"mean of ABC -3 DEF":            "meanofFED-3CBA",
		"x = ABC: 120 rows":             "x=CBA:120rows",
		"3 rows with a missing ABC (D)": "3rowswithamissing(D)CBA",
	} {
		if got := seen(s, hebrew.Replace(text)); got != hebrew.Replace(want) {
			t.Errorf("%s is drawn as %+q, not as %s", text, got, want)
		}
	}
	if s.fonts.searches > 0 {
		t.Error("the system was asked for a font")
	}
}

func TestLettersJoinAndChangePlaces(t *testing.T) {
	s := blankScene(t, "Noto Sans Arabic", "Noto Sans Devanagari", "Noto Sans Thai", "Noto Sans CJK SC")
	for _, c := range []struct{ name, text, want string }{
		{"final, medial and initial forms", "مصر", "\ufeae\ufebc\ufee3"},
		{"lam and alef as one", "سلام", "م\ufefc\ufeb3"},
		{"Persian's non-joiner", "نه\u200cها", "\ufe8e\ufeeb\ufeea\ufee7"},
		{"Persian digits and their sign", "در -۱۲", "-۱۲رد"},
		{"a Devanagari vowel before its consonant", "कि", "?क"},
		{"a Devanagari conjunct", "क्ष", "?"},
		{"Thai's am in two parts", "ทำ", "ท\u0e4dา"},
		{"an accent", "e\u0301", "é"},
		{"Hangul from its letters", "\u1112\u1161\u11ab", "한"},
	} {
		if got := seen(s, c.text); got != c.want {
			t.Errorf("%s: got %+q, want %+q", c.name, got, c.want)
		}
	}
	if s.fonts.lacking {
		t.Error("a character was found in no font")
	}
}

func TestMarksSitOnTheirLetters(t *testing.T) {
	s := blankScene(t, "Noto Sans Arabic", "Noto Sans Thai")
	for marked, bare := range map[string]string{"ל\u05b8": "ל", "ب\u064e": "ب", "ก\u0e35": "ก", "q\u0301": "q", "β\u0302": "β"} {
		line := s.fonts.shape(marked, false)
		if len(line.glyphs) != 2 || line.width != s.fonts.shape(bare, false).width {
			t.Errorf("the mark of %+q is lost, or takes room", marked)
		}
		for _, g := range line.glyphs {
			if middle, _, _ := g.ink(); middle < 0.2*line.width || middle > 0.8*line.width {
				t.Errorf("a glyph of %+q is at %v of %v", marked, middle, line.width)
			}
		}
	}
}

func TestBoldTextHasBoldFonts(t *testing.T) {
	s := blankScene(t, "Noto Sans Arabic", "Noto Sans CJK SC")
	for _, text := range []string{"a", "א", "م", "企"} {
		for bold, want := range map[bool]font.Weight{false: font.WeightNormal, true: font.WeightBold} {
			if got := s.fonts.shape(text, bold).glyphs[0].face.Describe().Aspect; got.Weight != want || got.Style != font.StyleNormal {
				t.Errorf("%s has %v, not the weight %v", text, got, want)
			}
		}
	}
}

func TestACharacterWithNoFontIsABox(t *testing.T) {
	s := blankScene(t)
	if got := seen(s, "a\u200d\ufe0fb"); got != "ab" || s.fonts.lacking {
		t.Errorf("invisible characters are drawn as %q", got)
	}
	if got := seen(s, "a\U000F1234b"); got != "a□b" || !s.fonts.lacking {
		t.Errorf("got %q", got)
	}
}

func TestLinesBreakInTheOrderOfReading(t *testing.T) {
	s := blankScene(t, "Noto Sans Arabic", "Noto Sans Devanagari", "Noto Sans Thai", "Noto Sans CJK SC")
	for _, c := range []struct {
		text, room string
		want       []string
	}{
		{"one two  three", "one two", []string{"one two", "three"}},
		{"well-known -3.5", "known", []string{"well-", "known", "-3.5"}},
		{"متوسط دخل الأسرة", "متوسط دخل", []string{"متوسط دخل", "الأسرة"}},
		{"משקל (kg)", "משקל", []string{"משקל", display.RightMark + "(kg)"}},
		{"mean of משקל", "mean of", []string{"mean of", display.LeftMark + "משקל"}},
		{"企鹅企。鹅", "企鹅企", []string{"企鹅", "企。鹅"}},
		{"q\u0301q\u0301", "", []string{"q\u0301", "q\u0301"}},
		{"क्षत्रिय", "", []string{"क्ष", "त्रि", "य"}},
		{"เวลาที่", "", []string{"เว", "ลา", "ที่"}},
	} {
		if got := s.wrap(c.text, s.measure(c.room, tickStyle)+0.01, tickStyle); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %+q, want %+q", c.text, got, c.want)
		}
	}
}

func TestARightToLeftPassageLinesUpAtItsRight(t *testing.T) {
	s := blankScene(t)
	s.write([]string{"שכר חודשי", "ממוצע"}, point{10, 0}, topLeft, tickStyle)
	if long, short := s.labels[0], s.labels[1]; long.left != 10 || short.left <= 10 || long.right-short.right > 1e-9 {
		t.Errorf("the lines are at %v and %v", long.box, short.box)
	}
}

func TestSVGTellsTheViewerDirectionFontAndAnchor(t *testing.T) {
	s := blankScene(t, "Noto Sans Arabic")
	s.write([]string{"مصر -3 against <b>"}, point{200, 50}, rightMid, tickStyle)
	data, err := s.svg("")
	if err != nil {
		t.Fatal(err)
	}
	var root struct {
		Label struct {
			X      float64 `xml:"x,attr"`
			Anchor string  `xml:"text-anchor,attr"`
			Fonts  string  `xml:"font-family,attr"`
			Text   string  `xml:",chardata"`
		} `xml:"g>text"`
	}
	if err := xml.Unmarshal(data, &root); err != nil {
		t.Fatal(err)
	}
	if l := root.Label; l.X != 200 || l.Anchor != "end" || !strings.Contains(l.Fonts, "Noto Sans Arabic") || l.Text != "\u2067مصر \u2066-3\u2069\u2069 against <b>" {
		t.Errorf("got %+q at %v", []string{l.Anchor, l.Fonts, l.Text}, l.X)
	}
}

func TestDamagedFontsArePassedOver(t *testing.T) {
	folder := t.TempDir()
	for name, data := range map[string][]byte{"good.TTF": liberationsansbold.TTF, "empty.ttf": nil, "text.otf": []byte("this is no font at all"), "cut.ttf": liberationsansbold.TTF[:400]} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	usable := slices.DeleteFunc(fontsIn([]string{folder, folder, filepath.Join(folder, "absent")}), func(f *systemFont) bool { return !covers(f.characters(), []rune("a")) })
	if len(usable) != 1 || usable[0].Family != "Liberation Sans" || usable[0].load() == nil {
		t.Errorf("found %v", usable)
	}
}

func TestChartsAreDrawnAtOnce(t *testing.T) {
	c := &result.Chart{Title: "مصر שלום कि ไทย and Latin"}
	var pictures [4]Picture
	var drawing sync.WaitGroup
	for i := range pictures {
		drawing.Go(func() { pictures[i], _ = Draw(c, PNG) })
	}
	drawing.Wait()
	for _, picture := range pictures {
		if len(picture.Data) == 0 || !slices.Equal(picture.Data, pictures[0].Data) {
			t.Error("the pictures differ")
		}
	}
}
