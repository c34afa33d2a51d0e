package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/internal/cache"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/shell"
	"github.com/kdiff/kdiff/loader/manifest"
)

// cause is the findings that are told as one. The first is told in full.
type cause []analyze.Finding

// groupByCause puts together the findings that say the same of different objects. It also puts
// together the many different things that one line causes, as a chart's version can.
func groupByCause(findings []analyze.Finding) []cause {
	type key struct {
		rule     analyze.RuleID
		severity analyze.Severity
		said     string
		at       manifest.Location
	}
	const mostAtOneLine = 3
	alike := lists.GroupBy(findings, func(f analyze.Finding) key {
		return key{rule: f.Rule, severity: f.Severity, said: cmp.Or(f.Cause, f.Message)}
	})
	lineOf := func(same []analyze.Finding) key {
		return key{rule: same[0].Rule, severity: same[0].Severity, at: manifest.Location{File: same[0].Location.File, Line: same[0].Location.Line}}
	}
	atLine := map[key]int{}
	for _, same := range alike {
		atLine[lineOf(same)]++
	}
	return lists.Map(lists.GroupBy(alike, func(same []analyze.Finding) key {
		k := lineOf(same)
		if atLine[k] <= mostAtOneLine || k.at.Line == 0 {
			k.said = cmp.Or(same[0].Cause, same[0].Message)
		}
		return k
	}), func(groups [][]analyze.Finding) cause { return slices.Concat(groups...) })
}

// causes leaves each finding by itself for a verbose report.
func (r *renderer) causes(findings []analyze.Finding) []cause {
	if r.Verbose {
		return lists.Map(findings, func(f analyze.Finding) cause { return cause{f} })
	}
	return groupByCause(findings)
}

func (c cause) targets() (all []string) {
	for _, f := range c {
		all = append(all, f.Targets...)
	}
	return lists.Distinct(all)
}

// otherPlaces returns the lines of the findings after the first, where those are others.
func (c cause) otherPlaces() []string {
	return lists.Distinct(lists.Map(c, func(f analyze.Finding) string {
		return manifest.Location{File: f.Location.File, Line: f.Location.Line}.String()
	}))[1:]
}

// others splits the findings after the first: the objects of which the same is said, and the messages that differ.
func (c cause) others() (objects []object, messages []string) {
	first := object{c[0].Kind, c[0].Namespace, c[0].Name}
	for _, f := range c[1:] {
		switch own := (object{f.Kind, f.Namespace, f.Name}); {
		case f.Message == c[0].Message:
		case f.Cause == c[0].Cause && f.Name != "" && own != first:
			objects = append(objects, own)
		default:
			messages = append(messages, f.Message)
		}
	}
	return lists.Distinct(objects), lists.Distinct(messages)
}

const (
	mostObjects  = 60
	mostMessages = 6
)

// object is one by its names. A name may be followed by a remark.
type object struct{ kind, namespace, name string }

// nameList gives objects as in "Deployment shop/web, api, mail/sender; Service shop/web". A name is in the
// namespace that was last spelt out. quote sets a name off from the text.
func nameList(objects []object, most int, quote func(string) string) string {
	var kinds []string
	shown := objects[:min(len(objects), most)]
	for _, ofKind := range lists.GroupBy(shown, func(o object) string { return o.kind }) {
		var names []string
		for _, together := range lists.GroupBy(ofKind, func(o object) string { return o.namespace }) {
			for i, o := range together {
				name, remark, hasRemark := strings.Cut(o.name, " ")
				if o.namespace != "" && (i == 0 || len(shown) <= 3) {
					name = o.namespace + "/" + name
				}
				names = append(names, quote(name)+phrase.When(hasRemark, " "+quoteProse(remark, quote)))
			}
		}
		kinds = append(kinds, quoteProse(ofKind[0].kind, quote)+" "+strings.Join(names, ", "))
	}
	return strings.Join(kinds, "; ") + phrase.When(len(objects) > most, fmt.Sprintf(", and %d more", len(objects)-most))
}

func unquoted(text string) string { return text }

// fixLine is one line of a remedy.
type fixLine struct {
	text      string
	isCommand bool
}

func fixLines(fix string) (lines []fixLine) {
	for line := range strings.Lines(fix) {
		text, isCommand := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "  ")
		lines = append(lines, fixLine{text, isCommand})
	}
	return lines
}

// remedy is one fix for all the findings of a cause. Fixes of the same form share their words, and pool their commands.
func (r *renderer) remedy(c cause) (lines []fixLine) {
	const mostForms = 3
	forms := lists.GroupBy(lists.Filter(c, func(f analyze.Finding) bool { return f.Fix != "" }), func(f analyze.Finding) string {
		return fmt.Sprint(f.Cause, lists.Map(fixLines(f.Fix), func(line fixLine) bool { return line.isCommand }))
	})
	// Findings that say different things can still have one remedy.
	forms = lists.Map(lists.GroupBy(forms, func(same []analyze.Finding) string {
		return fmt.Sprint(lists.Map(fixLines(same[0].Fix), func(line fixLine) string { return phrase.When(!line.isCommand, line.text) + "\n" }))
	}), func(groups [][]analyze.Finding) []analyze.Finding { return slices.Concat(groups...) })
	for _, same := range forms[:min(len(forms), mostForms)] {
		lines = append(lines, r.pooled(same)...)
	}
	if len(forms) > mostForms {
		lines = append(lines, fixLine{text: "the rest have fixes of their own, which --verbose shows"})
	}
	return lines
}

func (r *renderer) pooled(same []analyze.Finding) (lines []fixLine) {
	const mostCommands = 30
	fixes, isAlike := lists.Map(same, func(f analyze.Finding) []fixLine { return fixLines(f.Fix) }), true
	for i, line := range fixes[0] {
		switch {
		case line.text == cache.PullAdvice && r.Arguments != nil:
			lines = append(lines, fixLine{text: "get what is missing, and run kdiff again:"}, fixLine{r.command("pull"), true})
		case line.isCommand:
			commands := joinCommands(same, lists.Map(fixes, func(fix []fixLine) string { return fix[i].text }))
			lines = append(lines, lists.Map(commands[:min(len(commands), mostCommands)], func(text string) fixLine { return fixLine{text, true} })...)
			if len(commands) > mostCommands {
				lines = append(lines, fixLine{fmt.Sprintf("# and %d more, which --verbose shows", len(commands)-mostCommands), true})
			}
		default:
			lines = append(lines, line)
			isAlike = isAlike && !slices.ContainsFunc(fixes, func(fix []fixLine) bool { return fix[i] != line })
		}
	}
	if !isAlike {
		lines = append(lines, fixLine{text: "do the like for the others; --verbose has the fix for each"})
	}
	return lines
}

// joinCommands makes one of the kubectl commands that differ only in the name of their finding's object.
func joinCommands(findings []analyze.Finding, commands []string) []string {
	type parts struct{ before, name, after string }
	split := make([]parts, len(commands))
	for i, command := range commands {
		kind, name := " "+strings.ToLower(findings[i].Kind)+" ", shell.Quote(findings[i].Name)
		split[i] = parts{before: command + " "}
		if before, after, isNamed := strings.Cut(command+" ", kind+name+" "); isNamed && strings.HasPrefix(command, "kubectl ") && name == findings[i].Name {
			split[i] = parts{before + kind, name + " ", after}
		}
	}
	return lists.Map(lists.GroupBy(lists.Distinct(split), func(p parts) parts { return parts{before: p.before, after: p.after} }), func(same []parts) string {
		return strings.TrimSuffix(same[0].before+strings.Join(lists.Map(same, func(p parts) string { return p.name }), "")+same[0].after, " ")
	})
}

// assumptions gives each sentence once. Those that differ only in the kind that they name become one.
func (r *renderer) assumptions() []string {
	type sentence struct{ before, kind, after string }
	var all []sentence
	for _, same := range lists.GroupBy(r.Resources, func(resource analyze.Resource) [2]string {
		return [2]string{resource.Kind, phrase.When(resource.Impact != analyze.Unchanged, resource.Assumption)}
	}) {
		if same[0].Impact == analyze.Unchanged {
			continue
		}
		for text := range strings.SplitAfterSeq(same[0].Assumption, ". ") {
			if before, after, isNamed := strings.Cut(strings.TrimSpace(text), " "+same[0].Kind+" "); isNamed {
				all = append(all, sentence{before + " ", same[0].Kind, " " + after})
			} else if before != "" {
				all = append(all, sentence{before: before})
			}
		}
	}
	return lists.Map(lists.GroupBy(all, func(s sentence) [2]string { return [2]string{s.before, s.after} }), func(same []sentence) string {
		return same[0].before + phrase.Series(lists.Map(same, func(s sentence) string { return s.kind })) + same[0].after
	})
}
