package incremental

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	ordinaryImage = regexp.MustCompile(`^[\w./:-]+$`)

	// byImage has a key for each part of a value that may be an image's name.
	byImage = &keying{func(o *object) (keys []string) {
		for _, word := range o.words() {
			if strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
				keys = append(keys, anyImage)
				continue
			}
			for end := range min(len(word), longestImage) + 1 {
				if end == len(word) || word[end] == ':' || word[end] == '@' {
					keys = append(keys, imageKey(word[:end]))
				}
			}
		}
		return keys
	}}
)

const (
	// anyImage is the key of a value whose letters are not one byte each.
	anyImage     = ""
	longestImage = 255
)

// imageKey leaves out the start of a name, where its dots usually are.
func imageKey(name string) string {
	return strconv.Itoa(len(name)) + " " + name[max(len(name)-6, 0):]
}

// running selects the objects that may have an image. kustomize takes its name as a pattern, in which a dot is any letter.
func running(image string) (s selection, err error) {
	pattern, err := regexp.Compile("^" + image + "(?:[:@]|$)")
	if key := imageKey(image); ordinaryImage.MatchString(image) && len(image) <= longestImage && !strings.Contains(key, ".") {
		s.by, s.keys = byImage, []string{key, anyImage}
	}
	s.picks = func(o *object) bool { return slices.ContainsFunc(o.words(), pattern.MatchString) }
	return s, err
}
