package discover

import "path"

// name calls each target by its folder, with as much in brackets as it takes to tell those of one folder apart.
func (c *comparison) name(pairs []*pair, plain []Target) {
	count := make(map[string]int, len(pairs))
	for _, p := range pairs {
		p.name = c.after.Tree.Display(p.either().Dir)
		count[p.name]++
	}
	for _, detail := range []func(*candidate) string{
		func(m *candidate) string { return m.definition.Object.Name },
		func(m *candidate) string {
			return m.root + ": " + path.Join(m.definition.Object.Namespace, m.definition.Object.Name)
		},
	} {
		for _, p := range pairs {
			if m := p.either(); count[p.name] > 1 && m.definition != nil {
				p.name = c.after.Tree.Display(m.Dir) + " (" + detail(m) + ")"
			}
		}
		clear(count)
		for _, p := range pairs {
			count[p.name]++
		}
	}
	c.names = make(map[string]bool, len(pairs))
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
