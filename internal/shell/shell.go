// Package shell quotes the words of the commands that kdiff suggests.
package shell

import (
	"regexp"
	"strings"

	"github.com/kdiff/kdiff/internal/lists"
)

var plainWord = regexp.MustCompile(`^[\w./:,@+-][\w./:,@=+-]*$`)

// Quote makes a text one word for a POSIX shell.
func Quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Join quotes each word, and puts spaces between them.
func Join(words ...string) string { return strings.Join(lists.Map(words, Quote), " ") }
