package jsonfile

import (
	"encoding/json"
	"iter"
	"strings"
)

// value is JSON text. encoding/json checks it; walking it here keeps the order of keys and the digits of numbers.
type value string

func (v value) trimmed() value {
	for v != "" && (v[0] == ' ' || v[0] == '\n' || v[0] == '\r' || v[0] == '\t') {
		v = v[1:]
	}
	return v
}

// length measures the first value, or all the text if that does not end.
func (v value) length() int {
	depth := 0
	for i := 0; i < len(v); i++ {
		switch v[i] {
		case '"':
			for i++; i < len(v) && v[i] != '"'; i++ {
				if v[i] == '\\' {
					i++
				}
			}
			if depth == 0 {
				return min(i+1, len(v))
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 {
				return i + 1 + depth
			}
		case ',', ' ', '\n', '\r', '\t':
			if depth == 0 {
				return i
			}
		}
	}
	return len(v)
}

// members walks a valid object, or a valid array with empty names.
func (v value) members() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		for rest := v[1:].trimmed(); rest[0] != '}' && rest[0] != ']'; {
			name := ""
			if v[0] == '{' {
				n := rest.length()
				name, rest = rest[:n].unquoted(), rest[n:].trimmed()[1:].trimmed()
			}
			n := rest.length()
			if !yield(name, rest[:n]) {
				return
			}
			if rest = rest[n:].trimmed(); rest[0] == ',' {
				rest = rest[1:].trimmed()
			}
		}
	}
}

func (v value) elements() (all []value) {
	for _, element := range v.members() {
		all = append(all, element)
	}
	return all
}

func (v value) unquoted() string {
	text := string(v[1 : len(v)-1])
	if strings.Contains(text, `\`) {
		_ = json.Unmarshal([]byte(v), &text) // a valid string always unmarshals
	}
	return text
}
