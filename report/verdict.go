package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/shell"
)

// outcome is the first word or two of a verdict.
type outcome string

// The four outcomes, worst first. Only the last says "safe", so that nothing less reads as an approval.
const (
	blocked  outcome = "blocked"
	warnings outcome = "warnings"
	partial  outcome = "not analysed"
	safe     outcome = "safe"
)

const notAnalysed analyze.RuleID = "not-analysed"

// verdict is the first line of a comment, and the last line of text.
type verdict struct {
	outcome outcome
	detail  string
	// command mends what was left out, or explains it. It is empty if nothing was.
	command string
}

func (r *renderer) blocks(f analyze.Finding) bool { return r.Blocks != nil && r.Blocks(f) }

func ofRule(findings []analyze.Finding, rule analyze.RuleID) []analyze.Finding {
	return lists.Filter(findings, func(f analyze.Finding) bool { return f.Rule == rule })
}

// leftOut counts the changed parts that were not analysed. A stored result may lack the count.
func (r *renderer) leftOut() int {
	return max(r.NotAnalysed, len(ofRule(r.Findings, notAnalysed))+len(ofRule(r.Accepted, notAnalysed)))
}

func (r *renderer) verdict() verdict {
	v := verdict{outcome: safe}
	var counts, clauses []string
	for _, severity := range []analyze.Severity{analyze.Note, analyze.Warning, analyze.Error} {
		found := lists.Filter(r.Findings, func(f analyze.Finding) bool {
			return f.Severity == severity && (r.blocks(f) || severity != analyze.Note && f.Rule != notAnalysed)
		})
		if len(found) == 0 {
			continue
		}
		causes := len(groupByCause(found))
		counts = slices.Insert(counts, 0, phrase.Counted(len(found), string(severity))+phrase.When(causes < len(found), " from "+phrase.Counted(causes, "cause")))
		if severity == analyze.Error || slices.ContainsFunc(found, r.blocks) {
			v.outcome = blocked
		} else if v.outcome == safe {
			v.outcome = warnings
		}
	}
	if len(counts) > 0 {
		clauses = append(clauses, strings.Join(counts, ", "))
	}
	if len(r.Problems) > 0 {
		v.outcome = blocked
		more := phrase.When(len(r.Problems) > 1, fmt.Sprintf(" and %d more", len(r.Problems)-1))
		clauses = append(clauses, fmt.Sprintf("could not read %s%s, which is not analysed", r.Problems[0].Location, more))
	}
	if len(r.Weakenings) > 0 {
		clauses = append(clauses, "the change edits the config so that less is checked")
		if v.outcome == safe {
			v.outcome = warnings
		}
	}
	if len(r.Accepted) > 0 {
		clauses = append(clauses, phrase.Counted(len(r.Accepted), "finding")+" accepted")
	}
	if count := r.leftOut(); count > 0 {
		if v.command = r.mendingCommand(); v.outcome == safe {
			v.outcome, clauses = partial, slices.Insert(clauses, 0, phrase.Counted(count, "changed part")+r.restIsClear())
		} else {
			clauses = append(clauses, phrase.Counted(count, "changed part")+" not analysed")
		}
	}
	v.detail = strings.Join(clauses, "; ")
	return v
}

// isDefinition is for an object that only tells a controller what to install.
func isDefinition(resource analyze.Resource) bool {
	return strings.Contains(resource.APIVersion, "toolkit.fluxcd.io/") || strings.HasPrefix(resource.Kind, "Application") || resource.Kind == "HelmChart"
}

func (r *renderer) restIsClear() string {
	return phrase.When(r.Plan != nil || slices.ContainsFunc(r.Resources, func(resource analyze.Resource) bool { return !isDefinition(resource) }), "; the rest has no warning")
}

func (r *renderer) mendingCommand() string {
	if len(r.Missing) > 0 {
		return r.command("pull")
	}
	for _, f := range ofRule(r.Findings, notAnalysed) {
		if commands := lists.Filter(fixLines(f.Fix), func(line fixLine) bool { return line.isCommand }); len(commands) > 0 {
			return commands[0].text
		}
	}
	return ""
}

// command runs a subcommand on the comparison that the report is about.
func (r *renderer) command(words ...string) string {
	if r.Plan != nil && words[0] == "pull" {
		words = append(words, "--all")
	}
	return shell.Join(slices.Concat([]string{"kdiff"}, words, r.Arguments)...)
}

var outcomeStyles = map[outcome]style{blocked: red, warnings: yellow, partial: yellow, safe: green}

// lastLine ends a text. The command comes last, so that it is easy to copy.
func (r *renderer) lastLine(prefix string) {
	v := r.verdict()
	rest := strings.TrimPrefix(v.detail+"; "+r.summary(), "; ") + phrase.When(v.command != "", "; run: "+v.command)
	r.line(plain(prefix), span{bold + ";" + outcomeStyles[v.outcome], string(v.outcome) + ":"}, span{bold, " " + rest})
}
