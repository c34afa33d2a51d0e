package rules

import (
	appsv1 "k8s.io/api/apps/v1"

	"github.com/kdiff/kdiff/analyze/internal/model"
	"github.com/kdiff/kdiff/analyze/internal/relations"
	"github.com/kdiff/kdiff/analyze/internal/remedy"
	"github.com/kdiff/kdiff/analyze/internal/workload"
	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/tree"
)

func init() {
	register(Rule{
		ID: "volume-orphaned", Severity: Warning,
		Summary: "A StatefulSet's volumes stay behind",
		Description: "Claims are named after their template, their StatefulSet and the pod's ordinal, in the set's namespace. " +
			"When any of these is renamed, moved or removed, new pods start on empty volumes and the old ones go on costing money.",
		Remedy:    "Keep the names, or move the data across, and delete the old claims once they are no longer needed.",
		CheckEdit: checkOrphaned,
	})
}

func checkOrphaned(p *Pass, e *model.Edit) {
	before, after := e.Workloads()
	if len(before.ClaimTemplates) == 0 {
		return
	}
	namespace := p.Target.Find(kube.ID{GroupKind: kube.Namespace, Name: e.ID.Namespace}).Edit
	claimsGoToo := before.Retention.WhenDeleted == appsv1.DeletePersistentVolumeClaimRetentionPolicyType || namespace != nil && namespace.Removes()
	switch gone := before.ClaimTemplatesMissingFrom(after); {
	case e.Removes() && !claimsGoToo:
		p.Report(orphanedBySet(e, before.ClaimTemplates[0].Name))
	case e.Impact == model.Replace && len(gone) > 0:
		p.Report(about(e, e.ChangesAt(workload.ClaimTemplatesPath)...).
			saying("%s no longer has the claim template %s, so its claims (%s-%s-N) stay behind with their data", e.ID, phrase.Series(gone), gone[0], e.ID.Name).
			advising("keep the template's name, or copy the data across. Once the old claims are no longer needed, this DELETES THEIR DATA:",
				remedy.OnClaims(e, "delete", gone[0])))
	}
}

func orphanedBySet(e *model.Edit, template string) Finding {
	cleanUp := remedy.Say("once the old claims are no longer needed, this DELETES THEIR DATA:").Run(remedy.OnClaims(e, "delete", template))
	renamed := renamedSet(e, template)
	if renamed == nil {
		return about(e).saying("%s is deleted, and its claims (%s-%s-N) stay behind", e.ID, template, e.ID.Name).withFix(cleanUp)
	}
	field := "name"
	if renamed.ID.Name == e.ID.Name {
		field = "namespace"
	}
	return aboutOther(e.Object(), relations.Cause{Edit: e}, renamed.At(tree.Path("metadata", field))).
		saying("%s becomes %s, which starts on empty volumes; the claims %s-%s-N stay behind", e.ID, renamed.ID, template, e.ID.Name).
		advising("keep the name and namespace, or copy the data across").withFix(cleanUp)
}

// renamedSet returns the new StatefulSet that looks like a deleted one under another name or namespace, or nil.
func renamedSet(e *model.Edit, template string) *model.Edit {
	firstImage := func(w *workload.Workload) string {
		if containers := w.Template().Spec.Containers; len(containers) > 0 {
			return containers[0].Image
		}
		return ""
	}
	deleted, _ := e.Workloads()
	for _, other := range e.Target.Edits {
		if _, created := other.Workloads(); other.Old == nil && created.ClaimTemplate(template) != nil &&
			(other.ID.Name == e.ID.Name || other.ID.Namespace == e.ID.Namespace && firstImage(created) == firstImage(deleted)) {
			return other
		}
	}
	return nil
}
