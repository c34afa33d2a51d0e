package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/loader/manifest"
)

// style is the parameter of a terminal's colour sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

var (
	severityStyles = map[analyze.Severity]style{analyze.Error: red, analyze.Warning: yellow, analyze.Note: cyan}
	impactStyles   = map[analyze.Impact]style{
		analyze.Invalid: red, analyze.Replace: red, analyze.Delete: red, analyze.Rollout: yellow, analyze.Ignored: yellow,
		analyze.Update: cyan, analyze.Create: green, analyze.Unchanged: faint,
	}
)

// span is a piece of a line. All text reaches the output through line, which escapes it.
type span struct {
	style style
	text  string
}

func plain(text string) span { return span{text: text} }

func (r *renderer) line(spans ...span) {
	var text strings.Builder
	for _, s := range spans {
		switch {
		case r.Color && s.style != "":
			text.WriteString("\x1b[" + string(s.style) + "m" + Plain(s.text) + "\x1b[0m")
		case r.Color:
			text.WriteString(Plain(s.text))
		default:
			text.WriteString(s.text)
		}
	}
	if r.Color {
		r.out.WriteString(text.String() + "\n")
	} else {
		r.out.WriteString(strings.TrimRight(Plain(text.String()), " ") + "\n")
	}
}

// gap ends a block with one empty line.
func (r *renderer) gap() {
	if text := r.out.Bytes(); len(text) > 1 && text[len(text)-2] != '\n' {
		r.out.WriteByte('\n')
	}
}

func (r *renderer) text() {
	findings, resources := r.Findings, r.Resources
	if r.Brief {
		findings = slices.DeleteFunc(slices.Clone(findings), func(f analyze.Finding) bool { return f.Severity == analyze.Note })
		resources = slices.DeleteFunc(slices.Clone(resources), func(resource analyze.Resource) bool {
			return !slices.ContainsFunc(findings, func(f analyze.Finding) bool {
				return f.Kind == resource.Kind && f.Name == resource.Name && slices.Contains(f.Targets, resource.Target)
			})
		})
		if len(findings) == 0 && len(r.Problems) == 0 {
			return
		}
	}
	r.plan()
	r.resources(resources)
	r.findings(findings)
	if lines := r.acceptance(); len(lines) > 0 {
		r.line(plain(acceptanceLead))
		for _, text := range lines {
			r.line(span{faint, "  " + text})
		}
		r.gap()
	}
	for _, notice := range r.Notices {
		r.line(plain("notice: " + notice))
	}
	r.line(span{bold, r.summary()})
}

func (r *renderer) findings(findings []analyze.Finding) {
	const mostNotes = 10
	notes, advised := map[analyze.RuleID]int{}, map[string]bool{}
	for _, f := range findings {
		if f.Severity == analyze.Note && !r.Verbose {
			if notes[f.Rule]++; notes[f.Rule] > mostNotes {
				continue
			}
			// The same advice on each of many notes is noise.
			if advised[f.Fix] {
				f.Fix = ""
			}
			advised[f.Fix] = true
		}
		r.finding(f)
	}
	for _, rule := range analyze.Rules() {
		if left := notes[rule.ID] - mostNotes; left > 0 {
			r.line(span{faint, fmt.Sprintf("… and %s; --verbose shows all", phrase.Counted(left, "more "+string(rule.ID)+" note"))})
		}
	}
	r.gap()
}

func (r *renderer) finding(f analyze.Finding) {
	const mostRelated = 3
	short := f.Severity == analyze.Note && !r.Verbose
	r.line(span{bold + ";" + severityStyles[f.Severity], fmt.Sprintf("%s[%s]", f.Severity, f.Rule)}, plain(": "+f.Message))
	if f.Location.File != "" {
		r.line(span{faint, "  --> "}, plain(f.Location.String()))
	}
	if !short {
		r.snippet(f.Location, severityStyles[f.Severity])
	}
	if len(f.Targets) > 1 || len(r.Resources) > 0 && r.Resources[0].Target != r.Resources[len(r.Resources)-1].Target {
		r.line(span{faint, "  in: "}, plain(listed(f.Targets, r.most(4))))
	}
	for i, other := range f.Related {
		if i < r.most(mostRelated) && !short {
			r.line(span{faint, "  see: "}, plain(other.Location.String()+": "+other.Message))
		}
	}
	if f.Fix != "" {
		for i, text := range strings.Split(f.Fix, "\n") {
			if i == 0 {
				r.line(span{green, "  fix: "}, plain(text))
			} else {
				r.line(plain("     " + text))
			}
		}
	}
	if !short {
		r.gap()
	}
}

// most is a limit that Verbose lifts.
func (r *renderer) most(limit int) int {
	if r.Verbose {
		return 1 << 30
	}
	return limit
}

func (r *renderer) snippet(at manifest.Location, color style) {
	const widest, lead = 110, 30
	if at.Excerpt == "" {
		return
	}
	text := []rune(strings.ReplaceAll(at.Excerpt, "\t", " "))
	start := min(max(at.Column-1, 0), len(text))
	end := min(max(at.EndColumn-1, start+1), len(text))
	if len(text) > widest && start > 2*lead {
		cut := start - lead
		text, start, end = append([]rune("…"), text[cut:]...), lead+1, end-cut+1
	}
	if len(text) > widest {
		text, end = append(text[:widest:widest], '…'), min(end, widest)
	}
	number := strconv.Itoa(at.Line)
	r.line(span{faint, "   " + number + " | "}, plain(string(text)))
	r.line(span{faint, "   " + pad("", len(number)) + " | "}, plain(pad("", cells(string(text[:start])))),
		span{color, strings.Repeat("^", max(cells(string(text[start:max(start, end)])), 1))})
}
