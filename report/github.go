package report

import (
	"fmt"
	"strings"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/loader/manifest"
)

var (
	commands        = map[analyze.Severity]string{analyze.Error: "error", analyze.Warning: "warning", analyze.Note: "notice"}
	escapeMessage   = strings.NewReplacer("%", "%25", "\n", "%0A")
	escapeProperty  = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	unreadableTitle = "unreadable-input"
)

// github writes workflow commands, worst first, since GitHub keeps only ten of each level.
func (r *renderer) github() {
	r.Color = false
	for _, problem := range r.Problems {
		r.annotate(analyze.Error, unreadableTitle, problem.Location, []string{problem.Message})
	}
	for _, f := range r.Findings {
		lines := details(f)
		for _, other := range f.Related[:min(len(f.Related), 3)] {
			lines = append(lines, "See "+other.Location.String()+": "+other.Message)
		}
		if r.Blocks != nil && r.Blocks(f) {
			lines = append(lines, "Fingerprint, to accept it in .kdiff.yaml: "+f.Fingerprint)
		}
		r.annotate(f.Severity, string(f.Rule), f.Location, lines)
	}
	r.plan()
	r.line(plain("kdiff: " + r.summary()))
}

func (r *renderer) annotate(severity analyze.Severity, title string, at manifest.Location, lines []string) {
	properties := ""
	if at.File != "" {
		properties = fmt.Sprintf("file=%s,line=%d,", escapeProperty.Replace(Plain(at.File)), max(at.Line, 1))
	}
	if at.Column > 0 {
		properties += fmt.Sprintf("col=%d,", at.Column)
	}
	if at.EndColumn > at.Column {
		properties += fmt.Sprintf("endColumn=%d,", at.EndColumn)
	}
	// The runner echoes the decoded message, so each of its lines is made safe too.
	for i, text := range lines {
		lines[i] = Plain(text)
	}
	fmt.Fprintf(&r.out, "::%s %stitle=kdiff %s::%s\n", commands[severity], properties, title, escapeMessage.Replace(strings.Join(lines, "\n")))
}
