package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
)

var volumeOrphaned = &rule{
	Rule: Rule{
		ID: "volume-orphaned", Severity: Warning,
		Summary: "A StatefulSet's volumes stay behind",
		Description: "Claims are named after their template, their StatefulSet and the pod's ordinal, in the set's namespace. " +
			"When any of these is renamed, moved or removed, new pods start on empty volumes and the old ones go on costing money.",
		Remedy: "Keep the names, or move the data across, and delete the old claims once they are no longer needed.",
	},
	checkScene: checkOrphaned,
}

func checkOrphaned(s *scene) []finding {
	var findings []finding
	for _, e := range s.edits {
		before, _ := e.workloads()
		switch {
		case len(before.claimTemplates()) == 0:
		case e.removes() && !before.deletesClaims("whenDeleted") && !s.deletesNamespace(e.id.Namespace):
			findings = append(findings, e.orphanedBySet())
		case e.impact == Replace && len(e.lostClaimTemplates()) > 0:
			gone := e.lostClaimTemplates()
			findings = append(findings, e.about(e.changesAt(claimTemplates)...).saying(
				fmt.Sprintf("%s no longer has the claim template %s, so its claims (%s-%s-N) stay behind with their data",
					named(e.id), series(gone), gone[0], e.id.Name),
				"keep the template's name, or copy the data across. Once the old claims are no longer needed, this DELETES THEIR DATA:",
				e.onClaims("delete", gone[0])))
		}
	}
	return findings
}

func (s *scene) deletesNamespace(name string) bool {
	namespace := s.byID()[graph.ID{GroupKind: graph.Namespace, Name: name}]
	return namespace.edit != nil && namespace.edit.removes()
}

func (e *edit) orphanedBySet() finding {
	before, _ := e.workloads()
	template := tree.ItemName(before.claimTemplates()[0], "name")
	cleanUp := []string{"once the old claims are no longer needed, this DELETES THEIR DATA:", e.onClaims("delete", template)}
	heir := e.heir()
	if heir == nil {
		return e.about().saying(fmt.Sprintf("%s is deleted, and its claims (%s-%s-N) stay behind", named(e.id), template, e.id.Name), cleanUp...)
	}
	field := "name"
	if heir.id.Name == e.id.Name {
		field = "namespace"
	}
	f := cause{edit: e}.finding(e.object(), heir.at(tree.Path("metadata", field)))
	return f.saying(fmt.Sprintf("%s becomes %s, which starts on empty volumes; the claims %s-%s-N stay behind", named(e.id), named(heir.id), template, e.id.Name),
		append([]string{"keep the name and namespace, or copy the data across"}, cleanUp...)...)
}

// heir returns the new StatefulSet that looks like a deleted one under another name or namespace, or nil.
func (e *edit) heir() *edit {
	template, _ := tree.At(e.Before, claimTemplates.Item(0))
	image := func(stored tree.Value) string {
		first, _ := tree.At(stored, tree.Path("spec", "template", "spec", "containers").Item(0))
		return tree.String(first, "image")
	}
	for _, other := range e.scene.edits {
		if other.old != nil || other.id.GroupKind != graph.StatefulSet || !has(other.After, claimTemplates.NamedItem(0, "name", tree.ItemName(template, "name"))) {
			continue
		}
		if other.id.Name == e.id.Name || other.id.Namespace == e.id.Namespace && image(other.After) == image(e.Before) {
			return other
		}
	}
	return nil
}
