package redact

import (
	"iter"
	"strings"
)

// scalarsIn gives the words of YAML, JSON or an env file, with their offsets. A key keeps its colon, and so
// matches no value. A value in base64 keeps its padding.
func scalarsIn(text string) iter.Seq2[int, string] {
	isBetween := func(at int) bool { return strings.IndexByte(" \t\n\f\r\"',{}[]=", text[at]) >= 0 }
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && !isBetween(end) {
				end++
			}
			if end == start {
				continue
			}
			for end < len(text) && text[end] == '=' && !startsValue(text[end+1:]) {
				end++
			}
			if !yield(start, text[start:end]) {
				return
			}
			start = end - 1
		}
	}
}

func startsValue(text string) bool {
	return text != "" && (text[0] == '_' || text[0] < 0x80 && !isSeparator(rune(text[0])))
}
