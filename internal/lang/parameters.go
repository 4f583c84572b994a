package lang

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	parameterLine = regexp.MustCompile(`(?m)^([\pL_][\pL\pN_]* = )(.*)$`)
	// pythonPart matches a string, or else what separates the items of a list.
	pythonPart = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[\[\],]|\bNone\b`)
	pythonByte = regexp.MustCompile(`\\\\|\\x`)
)

// FromParameters rewrites the cell that papermill injects, whose values are Python's literals,
// with TabDat's: strings without backslash escapes, null for None, and a list as its items.
// It gives any other text unchanged.
func FromParameters(text string) string {
	if !strings.HasPrefix(text, "# Parameters\n") {
		return text
	}
	// A formatter may have spread a long list over several lines.
	text = strings.NewReplacer("\n    ", " ", "\n]", "]").Replace(text)
	return parameterLine.ReplaceAllStringFunc(text, func(line string) string {
		parts := parameterLine.FindStringSubmatch(line)
		return parts[1] + pythonPart.ReplaceAllStringFunc(parts[2], fromPython)
	})
}

func fromPython(part string) string {
	switch {
	case part == "None":
		return "null"
	case part[0] != '"':
		return ""
	}
	// In Python \xfc is a code point, and in Go a byte.
	content, err := strconv.Unquote(pythonByte.ReplaceAllStringFunc(part, func(escape string) string {
		return strings.Replace(escape, `\x`, `\u00`, 1)
	}))
	if err != nil || strings.ContainsAny(content, "\r\n") {
		return part
	}
	return `"` + strings.ReplaceAll(content, `"`, `""`) + `"`
}
