package analyze

import (
	"fmt"
	"slices"
)

var notAnalysed = &rule{
	Rule: Rule{
		ID: "not-analysed", Severity: Note,
		Summary: "Something changed that kdiff cannot see into",
		Description: "A remote base, a chart that is not on disk, a plugin, an encrypted value or an unresolved variable is part " +
			"of the change. kdiff analyses the rest, and does not call this part safe.",
		Remedy: "Render the missing part yourself and give kdiff the result, as the finding describes.",
	},
	checkEdit:  func(e *edit) []finding { return slices.Concat(checkObscured(e), checkRemoteChart(e)) },
	checkScene: func(s *scene) []finding { return slices.Concat(checkGaps(s), checkOperatorPods(s)) },
}

func checkGaps(s *scene) []finding {
	var findings []finding
	for _, gap := range s.target.Gaps {
		f := finding{at: place{given: gap.Location}, evidence: []evidence{{Field: gap.Location.File, New: gap.Message}}}
		findings = append(findings, f.saying(gap.Message, advice(gap.Fix)...))
	}
	return findings
}

func checkObscured(e *edit) []finding {
	if len(e.obscured) == 0 {
		return nil
	}
	f, paths := e.about(), make([]string, len(e.obscured))
	for i, d := range e.obscured {
		paths[i], f.evidence = d.Path.String(), append(f.evidence, e.evidence(d))
	}
	first := e.obscured[0]
	f.at = e.at(first.Path)
	if isEncrypted(first.Old) || isEncrypted(first.New) {
		return one(f.saying(fmt.Sprintf("%s has new ciphertext in %s, and kdiff cannot tell whether the value changes", named(e.id), series(paths)),
			"compare the decrypted files:", paste("kdiff <(sops -d OLD.yaml) <(sops -d NEW.yaml)")))
	}
	return one(f.saying(fmt.Sprintf("%s of %s %s on a variable whose value kdiff does not know", series(paths), named(e.id), plural(len(paths), "depends", "depend")),
		"define the variable in the repository, or substitute it first:", paste("kdiff <(envsubst <OLD.yaml) <(envsubst <NEW.yaml)")))
}

func checkOperatorPods(s *scene) []finding {
	r := s.relations()
	var findings []finding
	for _, l := range r.losses {
		if l.maker.Object != nil {
			f := l.finding(r.object(l.owner), r.at(l.owner, l.Path))
			f.also(place{object: l.maker}, named(l.maker.id)+" is defined here")
			findings = append(findings, f.saying(
				fmt.Sprintf("%s selects nothing in the manifests any more; it may select pods that %s makes", l.title(), named(l.maker.id)),
				"after the apply, check that it does:", kubectl(l.owner.ID, "get", "pods", "-l", l.Labels.String())))
		}
	}
	return findings
}
