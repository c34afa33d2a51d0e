package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/loader/manifest"
)

// summary is the one line that ends a report.
func (r *renderer) summary() string {
	var parts []string
	add := func(count int, words string) {
		if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", words))
		}
	}
	if r.Plan != nil {
		return r.incomplete() + fmt.Sprintf("%s from Kubernetes %s to %s; %s checked, %s", phrase.Counted(len(r.Plan.Steps), "step"),
			r.Plan.From, r.Plan.To, phrase.Counted(r.Summary.Unchanged, "object"), r.tally())
	}
	s := r.Summary
	add(s.Invalid, "invalid")
	add(s.Replace, "to replace")
	add(s.Delete, "to delete")
	add(s.Rollout, "to roll out")
	add(s.Ignored, "ignored")
	add(s.Update, "to update")
	add(s.Create, "to create")
	add(s.Unchanged, "unchanged")
	if unseen := r.count(func(f analyze.Finding) bool { return f.Rule == "not-analysed" }); unseen > 0 {
		parts = append(parts, phrase.Counted(unseen, "part")+" not analysed")
	}
	if len(r.Accepted) > 0 {
		parts = append(parts, phrase.Counted(len(r.Accepted), "finding")+" accepted")
	}
	if len(parts) == 0 {
		parts = []string{map[bool]string{true: "no manifest changes", false: "nothing analysed"}[len(r.Problems) == 0]}
	}
	version := "Kubernetes " + r.KubeVersion
	if r.KubeVersionAssumed {
		version += " assumed"
	}
	applier := applierNames[r.Applier]
	if slices.ContainsFunc(r.Resources, func(resource analyze.Resource) bool { return resource.Applier != "" || resource.KubeVersion != "" }) {
		applier += "; some targets have their own settings"
	}
	return fmt.Sprintf("%s%s (%s, %s)", r.incomplete(), strings.Join(parts, ", "), version, applier)
}

var applierNames = map[manifest.Applier]string{
	manifest.ClientSide: "client-side apply", manifest.ServerSide: "server-side apply",
	manifest.Helm: "Helm 4", manifest.Helm3: "Helm 3", manifest.ArgoCD: "Argo CD", manifest.Flux: "Flux",
}

func (r *renderer) incomplete() string {
	if len(r.Problems) == 0 {
		return ""
	}
	more := ""
	if len(r.Problems) > 1 {
		more = fmt.Sprintf(" and %d more", len(r.Problems)-1)
	}
	return fmt.Sprintf("INCOMPLETE, could not read %s%s: ", r.Problems[0].Location, more)
}

// tally counts the findings, as in "2 errors, 1 warning".
func (r *renderer) tally() string {
	var parts []string
	for _, severity := range []analyze.Severity{analyze.Error, analyze.Warning, analyze.Note} {
		if count := r.count(func(f analyze.Finding) bool { return f.Severity == severity }); count > 0 {
			parts = append(parts, phrase.Counted(count, string(severity)))
		}
	}
	if len(parts) == 0 {
		return "no findings"
	}
	return strings.Join(parts, ", ")
}

func (r *renderer) count(matches func(analyze.Finding) bool) int {
	count := 0
	for _, f := range r.Findings {
		if matches(f) {
			count++
		}
	}
	return count
}

// listed joins names, and counts those past the first few.
func listed(names []string, shown int) string {
	if len(names) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

func objectName(kind, namespace, name string) string {
	if namespace != "" {
		name = namespace + "/" + name
	}
	return strings.TrimSpace(kind + " " + name)
}

// details is a finding as plain lines, for the formats that have one text for it.
func details(f analyze.Finding) []string {
	lines := []string{f.Message}
	if len(f.Targets) > 1 {
		lines = append(lines, "Targets: "+listed(f.Targets, 10))
	}
	if f.Fix != "" {
		lines = append(lines, strings.Split("Fix: "+f.Fix, "\n")...)
	}
	return lines
}

// acceptance is what to add to the config so that the findings which block pass. It is empty if none does.
func (r *renderer) acceptance() []string {
	const mostShown = 10
	var lines []string
	seen := map[string]bool{}
	for _, f := range r.Findings {
		// Accepting would not make the server take an invalid object.
		hopeless := f.Rule == "invalid-object" || f.Rule == "api-removed" && r.Plan == nil
		if r.Blocks == nil || !r.Blocks(f) || seen[f.Fingerprint] || hopeless && !r.Brief || len(seen) == mostShown && !r.Verbose {
			continue
		}
		seen[f.Fingerprint] = true
		lines = append(lines,
			fmt.Sprintf("  - fingerprint: %q # %s", f.Fingerprint, strings.TrimSpace(string(f.Rule)+" "+objectName(f.Kind, f.Namespace, f.Name))),
			"    reason: say why")
	}
	if len(lines) == 0 {
		return nil
	}
	return append([]string{"version: 1", "accept:"}, lines...)
}

const acceptanceLead = "If this is planned, accept it in .kdiff.yaml:"
