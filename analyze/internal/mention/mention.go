// Package mention finds, without parsing them, the manifests that may hold certain strings.
package mention

import (
	"bytes"
	"slices"
)

// Clues is a set of clues, each some strings that occur together. The zero value is empty.
type Clues struct {
	words map[string]int
	// byWord lists the clues, as word numbers, under the word that is likely to be rarest.
	byWord [][][]int
	// lengths has bit n set if some word's length is n modulo 64.
	lengths  uint64
	matchAll bool
}

// YAML can quote, fold and indent a string, but splits none of its words unless it uses escapes.
var inWord = func() (table [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/-" {
		table[c] = true
	}
	return table
}()

func eachWord(text []byte, visit func([]byte)) {
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && inWord[text[i]] {
			i++
		}
		if i > start {
			visit(text[start:i])
		}
	}
}

// Add adds one clue. Put its most telling string last. A clue without words matches every text.
func (c *Clues) Add(strings ...string) {
	var clue []int
	for _, text := range strings {
		eachWord([]byte(text), func(word []byte) { clue = append(clue, c.number(string(word))) })
	}
	if len(clue) == 0 {
		c.matchAll = true
		return
	}
	last := clue[len(clue)-1]
	if !slices.ContainsFunc(c.byWord[last], func(known []int) bool { return slices.Equal(known, clue) }) {
		c.byWord[last] = append(c.byWord[last], clue)
	}
}

func (c *Clues) number(word string) int {
	if c.words == nil {
		c.words = map[string]int{}
	}
	if _, known := c.words[word]; !known {
		c.words[word], c.byWord = len(c.byWord), append(c.byWord, nil)
		c.lengths |= 1 << (len(word) % 64)
	}
	return c.words[word]
}

// Empty reports whether there is no clue.
func (c *Clues) Empty() bool { return !c.matchAll && len(c.words) == 0 }

// In reports whether a YAML or JSON text may hold every string of some clue. It is safe for concurrent use.
func (c *Clues) In(text []byte) bool {
	if c.Empty() {
		return false
	}
	if c.matchAll || bytes.IndexByte(text, '\\') >= 0 || bytes.IndexByte(text, '!') >= 0 && bytes.Contains(text, []byte("binary")) {
		return true
	}
	return c.Among(text)
}

// Among reports whether every word of some clue is written out in a text.
func (c *Clues) Among(text []byte) bool {
	present := map[int]bool{}
	eachWord(text, func(word []byte) {
		if c.lengths&(1<<(len(word)%64)) != 0 {
			if number, known := c.words[string(word)]; known {
				present[number] = true
			}
		}
	})
	for number := range present {
		for _, clue := range c.byWord[number] {
			if !slices.ContainsFunc(clue, func(word int) bool { return !present[word] }) {
				return true
			}
		}
	}
	return false
}
