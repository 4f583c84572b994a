// Package secrets finds the passwords and signatures of addresses within any text, so that nothing shown or kept holds them.
//
// It does not parse addresses, since one that is mistyped or cut short is as secret as a sound one. In doubt it hides too much.
package secrets

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tabdat/tabdat-jupyter/internal/lexical"
)

// Mask stands in the place of a secret.
const Mask = "***"

// Place is where a secret lies in a text, in bytes.
type Place struct{ Start, End int }

// Places are in order, and do not overlap.
type Places []Place

var (
	scheme      = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+.-]+:/+`)
	knownScheme = regexp.MustCompile(`(?i)\b(https?|s3|postgres(ql)?)://`)
	user        = regexp.MustCompile(`^[^:/?#\[\s]*:`)
	port        = regexp.MustCompile(`^[0-9]+(?:$|[^\pL\pN])`)
	// restOfPassword matches up to a host that follows the seeming end of an address.
	restOfPassword = regexp.MustCompile(`^(.*)@[\w.-]+[:/]`)

	parameter  = regexp.MustCompile(`[?&#]([^?&#=]*=)?([^&]*)`)
	secretName = regexp.MustCompile(`(?i)sig|token|key|pass|pwd|secret|auth|cred|session|ticket|jwt|hash|hmac|policy|^(code|sas|[hkst])=`)
	// opaque matches what may be a key under any name.
	opaque = regexp.MustCompile(`[\w%+/=~-]{20}`)

	connectSetting = regexp.MustCompile(`;([\w-]*=)?([^;]*)`)
	// looseToken finds one whose address is mistyped.
	looseToken   = regexp.MustCompile(`(?i)[;/] ?token=([^=\s;"][^\s;"]*)`)
	plainSetting = regexp.MustCompile(`(?i)^;(use_ssl|user_id|user_agent)=`)

	// Other programs take "host=h password=p" or "Server=h;Pwd=p" in the place of an address.
	setting         = regexp.MustCompile(`(?i)\b(?:host|dbname|server)=[^=]`)
	passwordSetting = regexp.MustCompile(`(?i)\b(?:password|pwd)=('[^']*'|[^=\s;"][^\s;"]*)`)
)

// Hide gives the text with a Mask for each secret.
func Hide(text string) string { return In(text).Hide(text) }

// In finds the secrets of a text.
func In(text string) Places {
	var found Places
	if strings.Contains(text, ":/") {
		for _, match := range scheme.FindAllStringIndex(text, -1) {
			start, end := match[1], addressEnd(text, match[0])
			line, _, _ := strings.Cut(text[start:min(len(text), end+longestPassword)], "\n")
			if next := knownScheme.FindStringIndex(line[min(end-start, len(line)):]); next != nil {
				line = line[:end-start+next[0]]
			}
			web := isWeb(text[match[0]:start])
			if password := passwordIn(text[start:end], line, web); password.Start < password.End {
				found = append(found, Place{start + password.Start, start + password.End})
			}
			if strings.HasPrefix(strings.ToLower(text[match[0]:]), "sc:") {
				found = append(found, settingsIn(text[start:end], start)...)
			}
			found = append(found, parametersIn(text[start:end], start, web)...)
		}
	}
	if strings.Contains(text, "=") && strings.Contains(strings.ToLower(text), "token=") {
		for _, match := range looseToken.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, Place{match[2], match[3]})
		}
	}
	if strings.Contains(text, "=") && setting.MatchString(text) {
		for _, match := range passwordSetting.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, Place{match[2], match[3]})
		}
	}
	return found.merged()
}

// These bound the search from each scheme, which would else take quadratic time on a long line.
const (
	longestAddress  = 16 << 10
	longestPassword = 256
)

// addressEnd finds the closing quote of a quoted address, and else the next space.
func addressEnd(text string, start int) int {
	text = text[:min(len(text), start+longestAddress)]
	if start > 0 && lexical.IsQuote(rune(text[start-1])) {
		_, length, closed := lexical.Unquote(text[start-1:])
		// A quote that more text touches was meant as part of the address.
		if end := start - 1 + length; closed && (end == len(text) || strings.IndexByte(" \t\n,:;.)", text[end]) >= 0) {
			return end - 1
		}
	}
	if length := strings.IndexFunc(text[start:], unicode.IsSpace); length >= 0 {
		return start + len(strings.TrimRight(text[start:start+length], `,:")`))
	}
	return start + len(strings.TrimRight(text[start:], `,:")`))
}

// passwordIn is given what follows a scheme, up to the end of the address, and up to the end of its line or the next address.
func passwordIn(address, line string, web bool) Place {
	authority, _, _ := strings.Cut(address, "/")
	authority, _, _ = strings.Cut(authority, "?")
	start := len(user.FindString(address))
	if at := strings.LastIndexByte(authority, '@'); at >= 0 && (start == 0 || port.MatchString(address[start:]) && at < start && web) {
		if web {
			// Web servers take a token as a user's name.
			return Place{0, at}
		}
		return Place{}
	}
	if start == 0 || start == len(address) {
		return Place{}
	}
	if port.MatchString(address[start:]) && !strings.Contains(authority[min(start, len(authority)):], "@") {
		// It is a port, unless an @ follows where a database's address can have none.
		if beforeValues, _, _ := strings.Cut(address[start:], "="); web || !strings.Contains(beforeValues, "@") {
			return Place{}
		}
	}
	// A password that was not percent-encoded may hold any character, even a space.
	at := strings.LastIndexByte(address, '@')
	if at < start {
		at = strings.LastIndexByte(line, '@')
	} else if beyond := restOfPassword.FindStringSubmatch(line[min(len(address), len(line)):]); beyond != nil {
		at = len(address) + len(beyond[1])
	}
	if at < start {
		return Place{start, len(address)}
	}
	return Place{start, at}
}

// parametersIn leaves such values as format=csv, without which history could not fetch the same data.
func parametersIn(address string, offset int, web bool) (found Places) {
	for _, match := range parameter.FindAllStringSubmatchIndex(address, -1) {
		name, value := address[match[0]+1:match[4]], address[match[4]:match[5]]
		if value != "" && secretName.MatchString(name) || web && (value == Mask || opaque.MatchString(value)) {
			found = append(found, Place{offset + match[4], offset + match[5]})
		}
	}
	return found
}

// settingsIn is for Spark Connect's ;name=value. Any but the plain ones may be a header that a proxy takes for a key.
func settingsIn(address string, offset int) (found Places) {
	for _, match := range connectSetting.FindAllStringSubmatchIndex(address, -1) {
		if match[4] < match[5] && !plainSetting.MatchString(address[match[0]:]) {
			found = append(found, Place{offset + match[4], offset + match[5]})
		}
	}
	return found
}

func (places Places) merged() (apart Places) {
	slices.SortFunc(places, func(a, b Place) int { return a.Start - b.Start })
	for _, place := range places {
		if last := len(apart) - 1; last >= 0 && place.Start <= apart[last].End {
			apart[last].End = max(apart[last].End, place.End)
		} else {
			apart = append(apart, place)
		}
	}
	return apart
}

// Hide gives the text in which the places were found, with a Mask for each.
func (places Places) Hide(text string) string {
	if places == nil {
		return text
	}
	var hidden strings.Builder
	from := 0
	for _, place := range places {
		hidden.WriteString(text[from:place.Start] + Mask)
		from = place.End
	}
	return hidden.String() + text[from:]
}

// Moved gives the position in the hidden text of one in the text itself.
func (places Places) Moved(position int) int {
	moved := position
	for _, place := range places {
		if position >= place.End {
			moved += len(Mask) - (place.End - place.Start)
		} else if position > place.Start {
			moved -= position - place.Start
		}
	}
	return moved
}

// Cut reports whether a stretch of the text starts in a secret, or ends before its end. Quoted by itself, it would not be known for one.
func (places Places) Cut(start, end int) bool {
	return slices.ContainsFunc(places, func(place Place) bool {
		return place.Start <= start && start < place.End || place.Start < end && end < place.End
	})
}

// Bare gives an address without its user, its password and its query, for messages. Any other name stays as it is.
func Bare(name string) string {
	start := scheme.FindStringIndex(name)
	if start == nil || start[0] > 0 {
		return name
	}
	rest := name[start[1]:]
	if password := passwordIn(rest, rest, isWeb(name)); password.Start < password.End {
		if password.End == len(rest) {
			return name[:start[1]] + Mask
		}
		rest = rest[password.End+1:]
	} else {
		rest = rest[strings.LastIndexByte(rest[:strings.IndexAny(rest+"/", "/?")], '@')+1:]
	}
	// In a bucket, a question mark is a wildcard.
	if !strings.HasPrefix(strings.ToLower(name), "s3:") || parametersIn(rest, 0, false) != nil {
		rest = rest[:strings.IndexAny(rest+"?", "?#")]
	}
	return name[:start[1]] + rest
}

// Unclear reports whether an address's password seems to hold a character at which a parser ends it.
// The rest of it would then be taken for the host or the path, and quoted in errors.
func Unclear(address string) bool {
	_, rest, _ := strings.Cut(address, "://")
	password := passwordIn(rest, rest, isWeb(address))
	return strings.ContainsAny(rest[password.Start:password.End], "/?#@")
}

func isWeb(address string) bool { return strings.HasPrefix(strings.ToLower(address), "http") }
