package agreement

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

var (
	textShape    = shape{kind: texts}
	integerShape = shape{whole, 10, 0}
	patterns     = []string{
		"a", `^[a-z]+$`, `(\w+) (\w+)`, `\d+`, `\W`, `\s`, `(?i)(A|É|ß)`, `(a)|(b)`, `(an)+?`, `.`, `\bb`, `a*`, `^`, `(?m)^(.)`, `(?s)a.b`,
		`[[:alpha:]]{2,}`, `\pL\PL`, `[a&&~~-]`, `[^0-9.]`, `(?P<year>\d{4})-(\d\d?)`, `\Q.\E`, `(a|ab)(n|)`, `(a*)+`, `x?(\d)?$`,
	}
	decimalNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
)

func trimmed(v value) string { return strings.Trim(v.(string), " \t\r\n\u00a0") }

// asCount reads a number that must be whole. It is unknown when it is far beyond any use.
func asCount(v value, most float64) (int, value, bool) {
	switch x := toFloat(v); {
	case !isFinite(x) || x != math.Floor(x):
		return 0, nil, false
	case math.Abs(x) > most:
		return 0, unknown{}, false
	default:
		if number, isExact := v.(*big.Rat); isExact && !number.IsInt() {
			return 0, unknown{}, false
		}
		return int(x), nil, true
	}
}

func substring(v []value) value {
	letters := []rune(v[0].(string))
	start, instead, usable := asCount(v[1], math.MaxInt32)
	length := len(letters)
	if usable && len(v) == 3 {
		length, instead, usable = asCount(v[2], math.MaxInt32)
	}
	switch {
	case !usable:
		return instead
	case start == 0 || length < 0:
		return nil
	case start < 0:
		start = max(1, len(letters)+start+1)
	}
	letters = letters[min(start-1, len(letters)):]
	return string(letters[:min(length, len(letters))])
}

func written(s shape, v value) value {
	switch v := v.(type) {
	case bool:
		return strconv.FormatBool(v)
	case *big.Rat:
		if s.kind == whole {
			return v.FloatString(0)
		}
	case float64:
		if v == 0 {
			return "0"
		} else if size := math.Abs(v); size >= 1e-4 && size < 1e15 || s.kind == single && size >= 1e15 && size < 1e21 {
			return show(standsFor(v))
		}
	case string:
		return v
	case day:
		return inKnownYears(v, v.time().Format(time.DateOnly))
	}
	return unknown{}
}

func inKnownYears(when, v value) value {
	if year := timeOf(when).Year(); year < 1000 || year > 9999 {
		return unknown{}
	}
	return v
}

func fixed(name string, s shape, compute func(v []value) value, args func(w *writer) []term) form {
	return form{name: name, gives: []domain{s.kind.domain()}, build: func(w *writer, _ domain) term { return function(name, s, compute, args(w)...) }}
}

func of(wanted ...domain) func(w *writer) []term {
	return func(w *writer) []term { return mapped(wanted, w.any) }
}

// withPart gives a text, and then texts that are likely to occur in it.
func withPart(parts int) func(w *writer) []term {
	return func(w *writer) []term {
		return append([]term{w.any(text)}, mapped(upTo(parts), func(int) term {
			if chance(w.T, 3) {
				return w.any(text)
			}
			return textLiteral(oneOf(w.T, "a", "", " ", "aa", "-", ".", "2", "語"))
		})...)
	}
}

func withPattern(more func(w *writer, groups int) []term) func(w *writer) []term {
	return func(w *writer) []term {
		pattern := oneOf(w.T, patterns...)
		return append([]term{w.any(text), textLiteral(pattern)}, more(w, regexp.MustCompile(pattern).NumSubexp())...)
	}
}

func textForms() []form {
	pattern := func(v []value) *regexp.Regexp { return regexp.MustCompile(v[1].(string)) }
	return []form{
		fixed("lower", textShape, func(v []value) value { return strings.ToLower(v[0].(string)) }, of(text)),
		fixed("upper", textShape, func(v []value) value { return strings.ToUpper(strings.ReplaceAll(v[0].(string), "ß", "ẞ")) }, of(text)),
		fixed("proper", textShape, func(v []value) value { return proper(v[0].(string)) }, of(text)),
		fixed("trim", textShape, func(v []value) value { return trimmed(v[0]) }, of(text)),
		fixed("concat", textShape, func(v []value) value {
			return strings.Join(mapped(v, func(part value) string { return part.(string) }), "")
		}, func(w *writer) []term { return w.several(text, 2, 4) }),
		fixed("strlen", integerShape, func(v []value) value { return exact(int64(utf8.RuneCountInString(v[0].(string)))) }, of(text)),
		fixed("substr", textShape, substring, func(w *writer) []term { return []term{w.any(text), w.count()} }),
		fixed("substr", textShape, substring, func(w *writer) []term { return []term{w.any(text), w.count(), w.count()} }),
		fixed("strpos", integerShape, func(v []value) value {
			if before, _, found := strings.Cut(v[0].(string), v[1].(string)); found {
				return exact(int64(utf8.RuneCountInString(before) + 1))
			}
			return exact(0)
		}, withPart(1)),
		fixed("contains", shape{kind: boolean}, func(v []value) value { return strings.Contains(v[0].(string), v[1].(string)) }, withPart(1)),
		fixed("word", textShape, func(v []value) value {
			words := strings.FieldsFunc(v[0].(string), func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) })
			if n := int(toFloat(v[1])); n <= len(words) {
				return words[n-1]
			}
			return nil
		}, func(w *writer) []term { return []term{w.any(text), numberLiteral(oneOf(w.T, "1", "2", "3", "1000"))} }),
		fixed("subinstr", textShape, func(v []value) value {
			if v[1] == "" {
				return v[0]
			}
			return strings.ReplaceAll(v[0].(string), v[1].(string), v[2].(string))
		}, withPart(2)),
		fixed("regexm", shape{kind: boolean}, func(v []value) value {
			return pattern(v).MatchString(v[0].(string))
		}, withPattern(func(*writer, int) []term { return nil })),
		fixed("regexextract", textShape, func(v []value) value {
			if match := pattern(v).FindStringSubmatch(v[0].(string)); match != nil {
				return match[int(toFloat(append(v, 0.0)[2]))]
			}
			return nil
		}, withPattern(func(w *writer, groups int) []term {
			return []term{numberLiteral(strconv.Itoa(oneOf(w.T, upTo(groups+1)...)))}[:oneOf(w.T, 0, 1, 1)]
		})),
		fixed("regexreplace", textShape, func(v []value) value {
			template := strings.NewReplacer("$", "$$", `\\`, `\`, `\0`, "${0}", `\1`, "${1}").Replace(v[2].(string))
			return pattern(v).ReplaceAllString(v[0].(string), template)
		}, withPattern(func(w *writer, groups int) []term {
			return []term{textLiteral(oneOf(w.T, []string{"", "-", `<\0>`, `\\1`, "$ 1$", `\11`}[:5+min(groups, 1)]...))}
		})),
		{name: "string", gives: []domain{text}, build: func(w *writer, _ domain) term {
			x := w.any(w.someDomain()).alone()
			return function("string", textShape, func(v []value) value { return written(x.shape, v[0]) }, x)
		}},
		fixed("real", shape{whole, 1, 0}, func(v []value) value { return exact(int64(toFloat(v[0]))) }, of(logical)),
		fixed("real", shape{kind: double}, func(v []value) value { return readNumber(trimmed(v[0])) }, of(text)),
	}
}

func proper(text string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		follows := inWord
		if inWord = unicode.IsLetter(r) || inWord && unicode.IsMark(r); follows {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, text)
}

func readNumber(text string) value {
	if !decimalNumber.MatchString(text) {
		return nil
	}
	number, _ := strconv.ParseFloat(text, 64)
	return computed(number)
}

func splitInto(count int, s, separator term) []term {
	return mapped(upTo(count), func(i int) term {
		return function("split", textShape, func(v []value) value {
			return append(mapped(strings.SplitN(v[0].(string), v[1].(string), count), func(part string) value { return part }), make([]value, count)...)[i]
		}, s, separator)
	})
}
