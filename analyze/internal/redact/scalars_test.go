package redact

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
)

func TestScalarsAreWhatThePatternFinds(t *testing.T) {
	pattern, r := regexp.MustCompile(`[^\s"',{}\[\]=]+(?:=+\B)?`), rand.New(rand.NewPCG(1, 0))
	parts := []string{"a", "Z9", "_", "=", "==", ":", " ", "\n", `"`, "'", ",", "{", "]", "é", "/", "\v"}
	for range 5000 {
		text := ""
		for range r.IntN(8) {
			text += parts[r.IntN(len(parts))]
		}
		var got []string
		for at, word := range scalarsIn(text) {
			got = append(got, text[at:at+len(word)])
		}
		if want := pattern.FindAllString(text, -1); !slices.Equal(got, want) {
			t.Fatalf("%q gives %q, want %q", text, got, want)
		}
	}
}
