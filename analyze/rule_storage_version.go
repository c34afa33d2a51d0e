package analyze

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze/internal/crd"
	"github.com/kdiff/kdiff/analyze/internal/graph"
)

var storageVersion = &rule{
	Rule: Rule{
		ID: "storage-version", Severity: Warning,
		Summary: "The version in which objects are stored moves",
		Description: "A CRD edit moves storage: true, or an upgrade changes how a built-in resource is stored. Existing objects " +
			"stay in the old version until they are written again, and whatever cannot read the new one cannot be rolled back to.",
		Remedy: "Rewrite every object of the resource before the old version is dropped.",
	},
	checkEdit: checkStorageVersion,
}

func checkStorageVersion(e *edit) []finding {
	if e.id.GroupKind != graph.CRD || e.impact != Update {
		return nil
	}
	was, wasStored := crd.Define(e.was).StorageVersion()
	now, isStored := crd.Define(e.now).StorageVersion()
	if !wasStored || !isStored || was.Name == now.Name {
		return nil
	}
	f := finding{subject: e.object(), at: e.at(now.Path.Field("storage")), evidence: []evidence{{"storage", was.Name, now.Name}}}
	return one(f.saying(
		fmt.Sprintf("%s now stores %s instead of %s: existing objects stay %[3]s until they are rewritten, and a rollback to a CRD without %[2]s is refused",
			named(e.id), now.Name, was.Name),
		fmt.Sprintf("before %s is dropped, rewrite every object, then take %[1]s out of status.storedVersions:", was.Name), rewriteAll(e.id.Name)))
}

func rewriteAll(resource string) string {
	return kubectl(graph.ID{}, "get", resource, "-A", "-o", "json") + " | kubectl replace -f -"
}
