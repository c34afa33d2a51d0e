package admission

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/analyze/internal/fixture"
)

type object = *unstructured.Unstructured

// state is one side of a change, with Namespaces first.
type state []object

// parse takes one document from each line.
func parse(documents ...string) (s state) {
	for _, text := range present(strings.Split(strings.Join(documents, "\n"), "\n")) {
		o := &unstructured.Unstructured{}
		check(o.UnmarshalJSON(must(yaml.YAMLToJSON([]byte(text)))))
		s = append(s, o)
	}
	return s
}

func (s state) of(kinds ...string) state {
	return slices.DeleteFunc(slices.Clone(s), func(o object) bool { return !slices.Contains(kinds, o.GetKind()) })
}

func (s state) without(kinds ...string) state {
	return slices.DeleteFunc(slices.Clone(s), func(o object) bool { return slices.Contains(kinds, o.GetKind()) })
}

// find returns the object with an ID, or nil.
func (s state) find(id string) object {
	if i := slices.IndexFunc(s, func(o object) bool { return idOf(o) == id }); i >= 0 {
		return s[i]
	}
	return nil
}

// idOf is the same under every prefix.
func idOf(o object) string {
	return unprefixed(o.GetKind() + " " + o.GetNamespace() + "/" + o.GetName())
}

func typed[T any](o object) *T {
	value := new(T)
	check(runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, value))
	return value
}

// change is one generated case.
type change struct {
	fixture.AdmissionRecord
	number   int
	generate func(*dice) []string
	turned   []string
	// old and new are what kdiff is given. The server gets the same objects under prefixed names.
	old, new state
	// unjudged says why the server's answers do not settle the case.
	unjudged string
}

func newChange(name string, number int, generate func(*dice) []string) *change {
	c := &change{number: number, generate: generate}
	c.Name, c.Want = name, map[analyze.RuleID]string{}
	d := &dice{seed: name}
	c.old = parse(generate(d)...)
	for try := 0; c.new == nil || reflect.DeepEqual(c.old, c.new); try++ {
		c.turned = d.edits(try)
		c.new = c.newUnder("")
	}
	for _, o := range c.old {
		if c.touches(idOf(o)) {
			c.Old = append(c.Old, must(json.Marshal(o.Object)))
		} else {
			c.Both = append(c.Both, must(json.Marshal(o.Object)))
		}
	}
	for _, o := range c.new {
		if c.touches(idOf(o)) {
			c.New = append(c.New, must(json.Marshal(o.Object)))
		}
	}
	return c
}

// Both states are on the server at once, each under its own prefix.
func (c *change) oldPrefix() string { return fmt.Sprintf("old%d-", c.number) }
func (c *change) newPrefix() string { return fmt.Sprintf("new%d-", c.number) }

var prefixes = regexp.MustCompile(`\b(old|new)\d+-`)

func unprefixed(text string) string { return prefixes.ReplaceAllString(text, "") }

func (c *change) oldUnder(prefix string) state {
	return parse(c.generate(&dice{seed: c.Name, prefix: prefix})...)
}

func (c *change) newUnder(prefix string) state {
	return parse(c.generate(&dice{seed: c.Name, prefix: prefix, turned: c.turned})...)
}

func (c *change) onServer() (before, after state) {
	return c.oldUnder(c.oldPrefix()), c.newUnder(c.newPrefix())
}

func (c *change) touches(id string) bool { return !reflect.DeepEqual(c.old.find(id), c.new.find(id)) }

func (c *change) touchesAny(kinds ...string) bool {
	return !reflect.DeepEqual(c.old.of(kinds...), c.new.of(kinds...))
}

// The verdicts, weakest first. One that leaves the severity open may hide an error, so it outranks a warning.
var verdicts = []string{fixture.Quiet, note, warning, fixture.Fires, failure}

const (
	note    = string(analyze.Note)
	warning = string(analyze.Warning)
	failure = string(analyze.Error)
)

// expect raises a rule's verdict, and keeps the first answer that called for it.
func (c *change) expect(rule analyze.RuleID, verdict string, said ...string) {
	if slices.Index(verdicts, verdict) > slices.Index(verdicts, c.Want[rule]) {
		c.Want[rule] = verdict
		if len(said) > 0 {
			c.Said = append(c.Said, unprefixed(strings.Join(said, ": ")))
		}
	}
}

func (c *change) isSilent() bool {
	for _, verdict := range c.Want {
		if verdict != fixture.Quiet {
			return false
		}
	}
	return true
}

// doubt is for an answer that can be read either way. Call it last: it matters only if no other answer settles the rule.
func (c *change) doubt(rule analyze.RuleID, why string) {
	switch {
	case why == "":
	case c.Want[rule] == fixture.Quiet:
		c.unjudged = why
	case rule == podRefused || rule == policyDenied:
		c.expect(rule, fixture.Fires)
	}
}
