package analyze

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/release"
	"github.com/kdiff/kdiff/internal/tree"
)

// named gives an object as in "StatefulSet db/pg".
func named(id graph.ID) string {
	if id.Namespace == "" {
		return id.Kind + " " + id.Name
	}
	return id.Kind + " " + id.Namespace + "/" + id.Name
}

// series gives distinct items as in "a, b and c", or "a, b, c and 4 more".
func series(items []string) string {
	const shown = 3
	seen := map[string]bool{}
	items = slices.DeleteFunc(slices.Clone(items), func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
	if len(items) > shown+1 {
		items = append(items[:shown], strconv.Itoa(len(items)-shown)+" more")
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func namedSeries(ids []graph.ID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = named(id)
	}
	return series(names)
}

// plural picks the form that agrees with count.
func plural[N int | int64](count N, one, many string) string {
	if count == 1 {
		return one
	}
	return many
}

func counted[N int | int64](count N, noun string) string {
	return fmt.Sprint(count, " ", plural(count, noun, noun+"s"))
}

// shown gives a value inside a sentence. It must not be a Secret's.
func shown(value tree.Value) string {
	const longest = 60
	text, isText := value.(string)
	if !isText || text == "" {
		text = compactJSON(value)
	}
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}

func compactJSON(value tree.Value) string {
	text, _ := json.Marshal(value) // decoded JSON always encodes
	return string(text)
}

// oneLine keeps users' text from starting a line of its own.
func oneLine(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	quoted := strconv.Quote(text)
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(quoted[1 : len(quoted)-1])
}

// paste marks a line of a remedy as something to paste.
func paste(text string) string { return "  " + text }

// advice splits a remedy that another package wrote into its lines.
func advice(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 && strings.HasPrefix(line, "kubectl ") {
			lines[i] = paste(line)
		}
	}
	return lines
}

// kubectl gives a command line for the namespace of an object.
func kubectl(id graph.ID, args ...string) string {
	words := []string{"kubectl"}
	if id.Namespace != "" {
		words = append(words, "-n", shellWord(id.Namespace))
	}
	for _, arg := range args {
		words = append(words, shellWord(arg))
	}
	return paste(strings.Join(words, " "))
}

// kubectlOn gives a command line whose verb acts on the object.
func kubectlOn(id graph.ID, verb string, flags ...string) string {
	kind := strings.ToLower(id.Kind)
	if !release.BuiltInGroup(id.Group) {
		kind += "." + id.Group
	}
	target := []string{kind, id.Name}
	if strings.HasPrefix(id.Name, "-") || strings.HasPrefix(kind, "-") {
		return kubectl(id, slices.Concat(strings.Fields(verb), flags, []string{"--"}, target)...)
	}
	return kubectl(id, slices.Concat(strings.Fields(verb), target, flags)...)
}

var plainWord = regexp.MustCompile(`^[\w./:,@+-][\w./:,@=+-]*$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
