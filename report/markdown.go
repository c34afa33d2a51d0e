package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/internal/phrase"
)

// commentBytes is a little under what GitHub takes in a comment, to leave room for a wrapper.
const commentBytes = 64000

func (r *renderer) markdown() {
	const reserve = 300
	limit := cmp.Or(r.MaxBytes, commentBytes) - reserve
	fits := func(block string) bool {
		if r.out.Len()+len(block)+2 > limit {
			return false
		}
		r.out.WriteString(block + "\n\n")
		return true
	}
	var cut []string
	all := func(noun string, count int, block func(int) string) {
		for i := range count {
			if !fits(block(i)) {
				cut = append(cut, phrase.Counted(count-i, noun))
				return
			}
		}
	}
	fits("### kdiff: " + r.tally() + "\n\n" + prose(r.summary()))
	all("unreadable file", len(r.Problems), func(i int) string {
		return "**Could not read** " + code(r.Problems[i].Location.String()) + ": " + prose(r.Problems[i].Message)
	})
	all("notice", len(r.Notices), func(i int) string { return "Notice: " + prose(r.Notices[i]) })
	if plan := r.asText((*renderer).plan); plan != "" && !fits(fenced("text", plan)) {
		cut = append(cut, "the plan")
	}
	all("finding", len(r.Findings), func(i int) string { return markdownFinding(r.Findings[i]) })
	if lines := r.acceptance(); len(lines) > 0 {
		fits(acceptanceLead + "\n\n" + fenced("yaml", strings.Join(edited(lines, func(line *string) { *line = Plain(*line) }), "\n")))
	}
	for shown := len(r.Resources); ; shown /= 2 {
		text := r.asText(func(inner *renderer) { inner.resources(r.Resources[:shown]) })
		if text == "" || fits("<details><summary>What changes</summary>\n\n"+fenced("text", text)+"\n\n</details>") {
			if shown < len(r.Resources) {
				cut = append(cut, phrase.Counted(len(r.Resources)-shown, "changed object"))
			}
			break
		}
	}
	if len(cut) > 0 {
		fmt.Fprintf(&r.out, "**Cut to fit:** %s. `kdiff -o json` has everything.\n\n", strings.Join(cut, ", "))
	}
	r.out.Truncate(max(r.out.Len()-1, 0))
}

func (r *renderer) asText(render func(*renderer)) string {
	inner := &renderer{Options: Options{Verbose: r.Verbose}, Result: r.Result}
	render(inner)
	return strings.TrimSpace(inner.out.String())
}

func markdownFinding(f analyze.Finding) string {
	block := fmt.Sprintf("**%s** `%s`", f.Severity, f.Rule)
	if f.Location.File != "" {
		block += " at " + code(f.Location.String())
	}
	if len(f.Targets) > 1 {
		block += " in " + code(listed(f.Targets, 4))
	}
	block += ": " + prose(f.Message)
	for _, other := range f.Related[:min(len(f.Related), 3)] {
		block += "\n- " + code(other.Location.String()) + ": " + prose(other.Message)
	}
	lead, commands := "Fix: ", ""
	for _, line := range append(strings.Split(f.Fix, "\n"), "") {
		if command, pasted := strings.CutPrefix(line, "  "); pasted {
			commands += Plain(command) + "\n"
			continue
		}
		if commands != "" {
			block, commands = block+"\n\n"+fenced("sh", strings.TrimSuffix(commands, "\n")), ""
		}
		if line != "" {
			block, lead = block+"\n\n"+lead+prose(line), ""
		}
	}
	return block
}

// ordinaryWord is one that neither Markdown nor GitHub's mentions, references, emoji and links can act on.
var (
	ordinaryWord = regexp.MustCompile(`^(\pL[\pL\pN'-]*|\pN+(\.\pN+)*)$`)
	wordInBounds = regexp.MustCompile(`^(\(?)(.*?)(\)?[,.;:]?)$`)
	issueLink    = regexp.MustCompile(`(?i)^(gh-\d+|[0-9a-f]{7,40})$`)
)

// prose sets every word that is not ordinary as code.
func prose(text string) string {
	words := strings.Fields(Plain(text))
	for i, word := range words {
		parts := wordInBounds.FindStringSubmatch(word)
		switch {
		case parts[2] == "":
			words[i] = code(word)
		case !ordinaryWord.MatchString(parts[2]) || issueLink.MatchString(parts[2]):
			words[i] = parts[1] + code(parts[2]) + parts[3]
		}
	}
	return strings.Join(words, " ")
}

// backticks returns a longer run of them than any in text.
func backticks(text string, least int) string {
	run := 0
	for _, c := range text {
		if run++; c != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

func code(text string) string {
	text = Plain(text)
	if strings.Contains(text, "`") {
		return backticks(text, 1) + " " + text + " " + backticks(text, 1)
	}
	return "`" + text + "`"
}

func fenced(language, text string) string {
	return backticks(text, 3) + language + "\n" + text + "\n" + backticks(text, 3)
}
