// Package blockyaml reads the plain block style that nearly all manifests are written in, about ten times faster
// than a full parser. It declines every other text, valid or not, and so never has an error to explain.
package blockyaml

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const (
	maxDepth = 100
	// maxKey is under the length at which YAML stops looking for a key's colon.
	maxKey = 1000
)

// token is a scalar, or the start of a map or a list.
type token struct {
	text              string
	style             yaml.Style
	line, column, pos int
}

// builder makes the result, from the inside out. It may decline too, and must not keep the slices.
type builder[T any] interface {
	Scalar(token) (T, bool)
	// The text of a map's token is all of its source.
	Mapping(at token, keys []token, values []T) (T, bool)
	Sequence(at token, items []T) T
}

// cursor is a place in a text that ends with a line break.
type cursor struct {
	text                 string
	pos, line, lineStart int
	isASCII, hasDeclined bool
}

type scanner[T any] struct {
	cursor
	build builder[T]
	// keys and values are stacks that hold the entries of all open maps and lists.
	keys   []token
	values []T
	depth  int
}

// scan keeps the stacks of an earlier one.
func (s *scanner[T]) scan(text []byte, build builder[T]) (root T, ok bool) {
	*s = scanner[T]{cursor: cursor{text: string(text), line: 1}, build: build, keys: s.keys[:0], values: s.values[:0]}
	if !s.checkCharacters() {
		return root, false
	}
	if s.skipBlank(); s.atEnd() || !s.atDash() && !s.atKey() {
		return root, false
	}
	root = s.block(-1)
	return root, !s.hasDeclined && s.atEnd()
}

// checkCharacters rules out tabs, carriage returns, the rare line breaks, and the marks between documents.
func (c *cursor) checkCharacters() bool {
	c.isASCII = true
	for i := 0; i < len(c.text); i++ {
		if b := c.text[i]; b-' ' > '~'-' ' && b != '\n' {
			r, size := utf8.DecodeRuneInString(c.text[i:])
			if c.isASCII, i = false, i+size-1; r == utf8.RuneError || !unicode.IsGraphic(r) {
				return false
			}
		}
	}
	for _, mark := range []string{"\n---", "\n..."} {
		if strings.HasPrefix(c.text, mark[1:]) || strings.Contains(c.text, mark) {
			return false
		}
	}
	return strings.HasSuffix(c.text, "\n")
}

// decline ends the scan. Whatever is returned afterwards is thrown away.
func (c *cursor) decline() { c.hasDeclined, c.pos = true, len(c.text) }

func (c *cursor) atEnd() bool { return c.pos == len(c.text) }
func (c *cursor) indent() int { return c.pos - c.lineStart }

// next returns a line break at the end.
func (c *cursor) next() byte {
	if c.atEnd() {
		return '\n'
	}
	return c.text[c.pos]
}

func (c *cursor) restOfLine() string {
	line, _, _ := strings.Cut(c.text[c.pos:], "\n")
	return line
}

func (c *cursor) here() token {
	if c.isASCII {
		return token{line: c.line, column: c.indent() + 1, pos: c.pos}
	}
	return token{line: c.line, column: utf8.RuneCountInString(c.text[c.lineStart:c.pos]) + 1, pos: c.pos}
}

func (c *cursor) skipSpaces() {
	for c.next() == ' ' {
		c.pos++
	}
}

func (c *cursor) skipLine() {
	if !c.atEnd() {
		c.pos += len(c.restOfLine()) + 1
		c.line, c.lineStart = c.line+1, c.pos
	}
}

// atLineEnd skips spaces, and reports whether at most a comment is left on the line.
func (c *cursor) atLineEnd() bool {
	c.skipSpaces()
	return c.next() == '\n' || c.next() == '#' && (c.indent() == 0 || c.text[c.pos-1] == ' ')
}

func (c *cursor) skipBlank() {
	for !c.atEnd() && c.atLineEnd() {
		c.skipLine()
	}
}

func isBlank(b byte) bool { return b == ' ' || b == '\n' }

func (c *cursor) atDash() bool { return c.next() == '-' && isBlank(c.text[c.pos+1]) }

func (c *cursor) atKey() bool {
	trial := *c
	trial.key()
	return !trial.hasDeclined
}

// block reads whatever starts here, inside a map or a list with some indent. It stops at what follows.
func (s *scanner[T]) block(outer int) T {
	switch {
	case s.atDash():
		return s.blockSequence()
	case s.atKey():
		return s.blockMapping()
	}
	return s.inline(outer)
}

func (s *scanner[T]) open() (at token, keys, values int) {
	if s.depth++; s.depth > maxDepth {
		s.decline()
	}
	if !s.hasDeclined {
		at = s.here()
	}
	return at, len(s.keys), len(s.values)
}

func (s *scanner[T]) closeMapping(at token, keys, values int) (result T) {
	if !s.hasDeclined {
		at.text = s.text[at.pos:s.pos]
		result = s.checked(s.build.Mapping(at, s.keys[keys:], s.values[values:]))
	}
	s.keys, s.values, s.depth = s.keys[:keys], s.values[:values], s.depth-1
	return result
}

func (s *scanner[T]) closeSequence(at token, values int) T {
	result := s.build.Sequence(at, s.values[values:])
	s.values, s.depth = s.values[:values], s.depth-1
	return result
}

func (s *scanner[T]) checked(value T, ok bool) T {
	if !ok {
		s.decline()
	}
	return value
}

func (s *scanner[T]) blockMapping() T {
	indent := s.indent()
	at, keys, values := s.open()
	for !s.atEnd() && s.indent() == indent {
		key := s.key()
		if s.hasDeclined {
			break
		}
		var value T
		if null := s.here(); !s.atLineEnd() {
			value = s.inline(indent)
		} else if s.skipBlank(); !s.atEnd() && (s.indent() > indent || s.indent() == indent && s.atDash()) {
			value = s.block(indent)
		} else {
			value = s.checked(s.build.Scalar(null))
		}
		s.keys, s.values = append(s.keys, key), append(s.values, value)
	}
	if !s.atEnd() && s.indent() > indent {
		s.decline()
	}
	return s.closeMapping(at, keys, values)
}

func (s *scanner[T]) blockSequence() T {
	indent := s.indent()
	at, _, values := s.open()
	for !s.atEnd() && s.indent() == indent && s.atDash() {
		s.pos++
		if s.skipBlank(); s.atEnd() || s.indent() <= indent {
			s.decline()
			break
		}
		item := s.block(indent)
		s.values = append(s.values, item)
	}
	if !s.atEnd() && s.indent() > indent {
		s.decline()
	}
	return s.closeSequence(at, values)
}

// inline reads a scalar, or a map or a list in flow style on one line.
func (s *scanner[T]) inline(outer int) (value T) {
	switch s.next() {
	case '|', '>':
		value = s.checked(s.build.Scalar(s.blockScalar(outer)))
	case '[', '{', '"', '\'':
		if value = s.flow(outer); !s.atLineEnd() {
			s.decline()
		}
	default:
		value = s.checked(s.build.Scalar(s.plain(outer)))
	}
	s.skipBlank()
	return value
}

// oneLine is an indent that no line goes past.
const oneLine = 1 << 30

func (s *scanner[T]) flow(outer int) T {
	opening := s.next()
	if opening != '[' && opening != '{' {
		return s.checked(s.build.Scalar(s.flowScalar(outer)))
	}
	closing := map[bool]byte{true: ']', false: '}'}[opening == '[']
	at, keys, values := s.open()
	at.style = yaml.FlowStyle
	s.take(opening)
	for s.skipSpaces(); !s.hasDeclined && s.next() != closing; s.skipSpaces() {
		if len(s.values) > values {
			s.take(',')
			s.skipSpaces()
		}
		if start := s.pos; opening == '{' {
			if s.keys = append(s.keys, s.flowScalar(oneLine)); s.pos-start > maxKey {
				s.decline()
			}
			s.take(':')
			s.take(' ')
			s.skipSpaces()
		}
		item := s.flow(oneLine)
		s.values = append(s.values, item)
	}
	if s.take(closing); opening == '[' {
		return s.closeSequence(at, values)
	}
	return s.closeMapping(at, keys, values)
}

func (c *cursor) take(wanted byte) {
	if c.next() != wanted {
		c.decline()
		return
	}
	c.pos++
}
