package kinds

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/internal/tree"
)

// optional lets an empty string count as no value.
func (p *place) optional() *place {
	if p.value == "" {
		p.value = nil
	}
	return p
}

func (p *place) required() *place {
	p.failIf(!p.set(), "is required")
	return p.optional()
}

func (p *place) notEmpty() *place {
	p.failIf(p.value == "", "may not be empty")
	return p
}

func (p *place) requires(fields ...string) {
	for _, field := range fields {
		p.at(field).required()
	}
}

// forbid refuses any value, as in forbid("with hostNetwork").
func (p *place) forbid(when string, reads ...*place) {
	if p.value != nil {
		p.fail("may not be set "+when, reads...)
	}
}

func (p *place) is(valid format) *place {
	if text, ok := p.value.(string); ok && text != Allocated {
		if problem := valid(text); problem != "" {
			p.fail(problem)
		}
	}
	return p
}

func (p *place) each(valid format) {
	for item := range p.items() {
		item.is(valid)
	}
}

func (p *place) oneOf(allowed ...string) *place {
	if text, ok := p.value.(string); ok && !slices.Contains(allowed, text) {
		p.fail("must be " + choice(allowed))
	}
	return p
}

func (p *place) eachOneOf(allowed ...string) {
	for item := range p.items() {
		item.oneOf(allowed...)
	}
}

func choice(options []string) string {
	options = slices.DeleteFunc(slices.Clone(options), func(option string) bool { return option == "" })
	last := len(options) - 1
	if last == 0 {
		return options[0]
	}
	return strings.Join(options[:last], ", ") + " or " + options[last]
}

func (p *place) atLeast(lowest int64) {
	if number, ok := p.value.(int64); ok && number < lowest {
		p.fail(fmt.Sprintf("must be at least %d", lowest))
	}
}

func (p *place) between(lowest, highest int64) {
	if number, ok := p.value.(int64); ok && (number < lowest || number > highest) {
		p.fail(fmt.Sprintf("must be from %d to %d", lowest, highest))
	}
}

func (p *place) atMostItems(limit int) {
	if p.len() > limit {
		p.fail(fmt.Sprintf("may have at most %d items", limit))
	}
}

// atMostOne refuses a second of the given fields, and returns how many there are.
func (p *place) atMostOne(fields ...string) int {
	first, count := "", 0
	for _, field := range fields {
		if !p.has(field) {
			continue
		}
		if count++; count == 1 {
			first = field
		} else {
			p.at(field).fail("may not be set together with "+first, p.at(first))
		}
	}
	return count
}

func (p *place) exactlyOne(fields ...string) {
	if p.value != nil && p.atMostOne(fields...) == 0 {
		p.fail("needs one of " + choice(fields))
	}
}

// union checks a map in which the value of one field says which other field it has, and returns that field.
// members gives the field for each value, or "" for a value that takes none.
func (p *place) union(discriminator string, members map[string]string) string {
	values := slices.Sorted(maps.Keys(members))
	kind := p.at(discriminator).required().oneOf(values...)
	chosen, known := members[kind.text()]
	if !known {
		return ""
	}
	for _, value := range values {
		if field := members[value]; field != chosen {
			p.at(field).forbid("with "+discriminator+" "+kind.text(), kind)
		}
	}
	if chosen == "" || !p.at(chosen).required().set() {
		return ""
	}
	return chosen
}

func (p *place) wildcardAlone() *place {
	p.failIf(p.len() > 1 && p.holds("*"), "may hold nothing beside *")
	return p
}

// distinct refuses a scalar that repeats an earlier one, even an empty string.
func (p *place) distinct() { p.uniqueBy(func(item tree.Value) tree.Value { return item }) }

// unique refuses a list item that repeats an earlier one's value under the given fields.
func (p *place) unique(fields ...string) {
	items := tree.List(p.value)
	if len(items) < 2 {
		return
	}
	seen := make(map[tree.Value]bool, len(items))
	for index, item := range items {
		value := tree.Get(item, fields...)
		if seen[value] {
			p.item(index).down(fields...).fail("repeats that of an earlier item")
		}
		seen[value] = value != nil && value != ""
	}
}

// uniqueBy refuses a list item whose identity is that of an earlier one.
func (p *place) uniqueBy(identity func(item tree.Value) tree.Value) {
	seen := map[tree.Value]bool{}
	for item := range p.items() {
		key := identity(item.value)
		item.failIf(seen[key], "repeats an earlier item")
		seen[key] = true
	}
}

// keyIs checks the key under which a map holds the value.
func (p *place) keyIs(valid format) *place {
	if problem := valid(p.field); problem != "" {
		p.fail(problem)
	}
	return p
}
