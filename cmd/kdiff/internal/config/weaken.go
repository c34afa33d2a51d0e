package config

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
)

// Weakenings returns the ways in which a config checks less than an earlier one did. Each completes "the config now".
func (c *Config) Weakenings(old *Config) (found []string) {
	note := func(verb string, things []string) {
		if len(things) > 0 {
			found = append(found, verb+" "+phrase.Series(things))
		}
	}
	note("excludes", gained(old.Exclude, c.Exclude, globText))
	if len(c.Include) > 0 && (len(old.Include) == 0 || len(gained(c.Include, old.Include, globText)) > 0) {
		note("includes only", lists.Map(c.Include, globText))
	}
	note("ignores", gained(old.Ignore, c.Ignore, Field.text))
	note("disables", gained(old.Operators.Disable, c.Operators.Disable, same))
	note("no longer reads", slices.Concat(gained(c.Operators.Packs, old.Operators.Packs, same), gained(c.allCRDs(), old.allCRDs(), same), gained(c.Charts, old.Charts, same)))
	note("no longer raises the impact of", gained(c.Impacts, old.Impacts, func(f FieldImpact) string { return f.text() + " to " + string(f.Impact.Value) }))
	if old.Profile.Value != "" && c.Profile.Value != old.Profile.Value {
		note("drops the profile", []string{string(old.Profile.Value)})
	}
	var lowered []string
	for _, rule := range analyze.Rules() {
		if was, now := old.severityOf(rule), c.severityOf(rule); !now.AtLeast(was) {
			lowered = append(lowered, fmt.Sprintf("%s to %s", rule.ID, now))
		}
	}
	note("lowers", lowered)
	paths := lists.Distinct(lists.Map(slices.Concat(old.Targets, c.Targets), func(t Target) string { return string(t.Path.Value) }))
	for _, path := range append([]string{""}, paths...) {
		was, now := old.failOn(path), c.failOn(path)
		if slices.Index(laxity, now) > slices.Index(laxity, was) && (path == "" || was != old.failOn("") || now != c.failOn("")) {
			found = append(found, fmt.Sprintf("has failOn %s in place of %s%s", now, was, phrase.When(path != "", " for "+path)))
		}
	}
	return found
}

var laxity = []FailOn{FailOn(analyze.Note), FailOn(analyze.Warning), FailOn(analyze.Error), Never}

// failOn takes the pattern of an entry for the name of a target. The empty one stands for all others.
func (c *Config) failOn(pattern string) FailOn {
	settings := c.Settings
	if pattern != "" {
		settings = c.For(pattern)
	}
	return cmp.Or(settings.FailOn.Value, FailOn(analyze.Error))
}

func (c *Config) severityOf(rule analyze.Rule) analyze.Severity {
	for id, level := range c.Rules {
		if analyze.RuleID(id.Value) == rule.ID {
			return analyze.Severity(level.Value)
		}
	}
	return rule.Severity
}

func (c *Config) allCRDs() []string {
	return slices.Concat(append(lists.Map(c.Targets, func(t Target) []string { return t.CRDs }), c.CRDs)...)
}

// gained returns the texts of the items that only the second list has.
func gained[T any](first, second []T, text func(T) string) []string {
	had := sets.New(lists.Map(first, text)...)
	return lists.Filter(lists.Map(second, text), func(item string) bool { return !had.Has(item) })
}

func same(text string) string         { return text }
func globText(g Checked[Glob]) string { return string(g.Value) }
func (f Field) text() string {
	return string(f.Path.Value) + phrase.When(f.Kind != "", " of "+f.Kind)
}
