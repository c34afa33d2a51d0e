package rules

import (
	"github.com/kdiff/kdiff/analyze/internal/access"
	"github.com/kdiff/kdiff/internal/lists"
)

func init() {
	register(Rule{
		ID: "access-narrowed", Severity: Note,
		Summary:      "An account that a workload uses loses a permission",
		Description:  "A ServiceAccount that some workload still runs as loses a permission, and no other binding, to it or to its groups, gives it back.",
		Remedy:       "Check that the workload no longer needs the permission.",
		CheckCluster: checkNarrowed,
	})
}

func checkNarrowed(p *Pass) {
	for _, group := range byCause(p.Access().Losses) {
		f, who, what := aboutShifts(group)
		for _, same := range lists.GroupBy(group, func(s access.Shift) access.Subject { return s.Subject }) {
			user := same[0].User
			f.seeAlso(user.At(user.InTemplate("spec", "serviceAccountName")), "%s runs as %s", user.ID, same[0].Subject)
		}
		p.Report(f.saying("%s will lose %s", who, what).lowered(Note, group[0].Doubt))
	}
}
