package report

import (
	"strconv"
	"strings"
	"unicode"
)

// isUnsafe holds for what moves a cursor, ends a line or reorders the text around it.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// CI runners take these as commands wherever they stand in a line.
var disarmMarkers = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)

// Plain makes any text safe to print as one line, on a terminal or in a CI log.
func Plain(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if strings.ContainsFunc(text, isUnsafe) {
		var escaped strings.Builder
		for _, r := range text {
			if quoted := strconv.QuoteRuneToASCII(r); isUnsafe(r) {
				escaped.WriteString(quoted[1 : len(quoted)-1])
			} else {
				escaped.WriteRune(r)
			}
		}
		text = escaped.String()
	}
	if rest := strings.TrimLeftFunc(text, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		text = text[:len(text)-len(rest)] + `\` + rest
	}
	if strings.Contains(text, "##") {
		return disarmMarkers.Replace(text)
	}
	return text
}
