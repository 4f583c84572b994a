package markup

import (
	"strings"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/render/internal/display"
)

// script is a group of characters that need a font other than LaTeX's own.
type script string

const (
	latin      script = ""
	alphabetic script = `\tabdatAlphabetic`
	cjk        script = `\tabdatCJK`
	arabic     script = `\tabdatArabic`
	hebrew     script = `\tabdatHebrew`
	devanagari script = `\tabdatDevanagari`
	thai       script = `\tabdatThai`
)

func scriptOf(r rune) script {
	switch {
	case r <= 'ſ' || strings.ContainsRune("–—‘’“”…€−†‡", r):
		return latin
	case display.Width(string(r)) == 2 && !unicode.Is(unicode.So, r):
		return cjk
	case unicode.Is(unicode.Arabic, r) || 0x600 <= r && r <= 0x6ff: // The block has punctuation that other scripts share.
		return arabic
	case unicode.Is(unicode.Hebrew, r) || r == '₪':
		return hebrew
	case 0x900 <= r && r <= 0x97f:
		return devanagari
	case unicode.Is(unicode.Thai, r):
		return thai
	}
	return alphabetic
}

// fontChoices defines each script that body uses as the first of its fonts that is
// installed. Without one, XeLaTeX leaves those characters out and only warns in its log.
func fontChoices(body string) string {
	var lines strings.Builder
	define := func(s script, features string, fonts ...string) {
		if !strings.Contains(body, string(s)) {
			return
		}
		lines.WriteString(`\def` + string(s) + `{}\ifdefined\IfFontExistsTF`)
		for _, font := range fonts {
			lines.WriteString(`\IfFontExistsTF{` + font + `}{\def` + string(s) + `{\fontspec{` + font + `}[` + features + `]}}{`)
		}
		lines.WriteString(strings.Repeat("}", len(fonts)) + "\\fi\n")
	}
	define(alphabetic, "Scale=MatchLowercase", "DejaVu Serif", "Times New Roman", "Liberation Serif")
	define(cjk, "Scale=MatchLowercase", "Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "SimSun")
	define(arabic, "Script=Arabic", "Noto Naskh Arabic", "Amiri", "Times New Roman", "DejaVu Sans")
	define(hebrew, "Script=Hebrew,Scale=0.9", "Noto Serif Hebrew", "Times New Roman", "Liberation Serif", "DejaVu Sans")
	define(devanagari, "Script=Devanagari,Scale=0.9", "Noto Serif Devanagari", "Kohinoor Devanagari", "Nirmala UI")
	define(thai, "Script=Thai,Scale=0.9", "Noto Serif Thai", "Thonburi", "Leelawadee UI")
	if strings.Contains(body, fromRight) {
		lines.WriteString(directions)
	}
	return lines.String()
}
