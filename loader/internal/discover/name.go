package discover

import (
	"cmp"
	"path"

	"github.com/kdiff/kdiff/internal/phrase"
)

// name calls each target by its folder, with as much in brackets as it takes to tell those of one folder apart.
func (c *comparison) name(pairs []*pair, plain []Target) {
	count := make(map[string]int, len(pairs))
	call := func(p *pair, detail string) {
		p.name = c.after.Tree.Display(p.either().folder()) + phrase.When(detail != "", " ("+detail+")")
	}
	for _, p := range pairs {
		call(p, p.either().label())
		count[p.name]++
	}
	for _, detail := range []func(*candidate) string{
		func(m *candidate) string { return cmp.Or(m.Label, m.definition.Object.Name) },
		func(m *candidate) string { return m.root + ": " + m.fullName() },
		func(m *candidate) string {
			return m.root + ": " + m.parent.fullName() + ": " + m.definition.Object.Kind + " " + m.fullName()
		},
	} {
		for _, p := range pairs {
			if m := p.either(); (count[p.name] > 1 || c.names[p.name]) && m.definition != nil {
				call(p, detail(m))
			}
		}
		clear(count)
		for _, p := range pairs {
			count[p.name]++
		}
	}
	for _, p := range pairs {
		c.names[p.name] = true
	}
	for i := range plain {
		if c.names[plain[i].Name] {
			plain[i].Name += " (plain manifests)"
		}
		c.names[plain[i].Name] = true
	}
}

// label tells a unit from the one whose folder it goes by.
func (m *candidate) label() string {
	if m.Label == "" && m.Dir == "" {
		return m.definition.Object.Name
	}
	return m.Label
}

func (m *candidate) shortName() string { return cmp.Or(m.label(), path.Base(m.Dir)) }

func (m *candidate) fullName() string {
	if m.definition == nil {
		return m.folder()
	}
	return path.Join(m.definition.Object.Namespace, m.definition.Object.Name)
}
