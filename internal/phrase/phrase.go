// Package phrase builds the small parts of sentences.
package phrase

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kdiff/kdiff/internal/lists"
)

// Series gives distinct items as in "a, b and c", or "a, b, c and 4 more".
func Series[T any](items []T) string {
	texts := lists.Distinct(lists.Map(items, func(item T) string { return fmt.Sprint(item) }))
	return SeriesOf(texts, len(texts))
}

// SeriesOf is Series for the first few of count distinct texts.
func SeriesOf(texts []string, count int) string {
	const shown = 3
	if count > shown+1 {
		texts = append(texts[:shown:shown], strconv.Itoa(count-shown)+" more")
	}
	if len(texts) < 2 {
		return strings.Join(texts, "")
	}
	return strings.Join(texts[:len(texts)-1], ", ") + " and " + texts[len(texts)-1]
}

// Plural picks the form that agrees with count.
func Plural[N int | int64](count N, one, many string) string {
	if count == 1 {
		return one
	}
	return many
}

// Counted gives a count with its noun, as in "2 pods".
func Counted[N int | int64](count N, noun string) string {
	return fmt.Sprint(count, " ", Plural(count, noun, noun+"s"))
}

// When returns text if the condition holds, and else "".
func When(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
