package analyze

import (
	"github.com/kdiff/kdiff/analyze/internal/upgrade"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Plan is the way from one release to another.
type Plan struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Kubelets are as they run now, oldest first.
	Kubelets []Kubelets `json:"kubelets"`
	Steps    []Step     `json:"steps"`
}

// Kubelets are the nodes that run one release.
type Kubelets struct {
	Version string   `json:"version"`
	Count   int      `json:"count"`
	Nodes   []string `json:"nodes"`
}

// Step takes the control plane up by one minor release.
type Step struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Kubeadm is the release of kubeadm that can take the step.
	Kubeadm string `json:"kubeadm"`
	// KubeletsFirst must be upgraded, and Migrations made, before the step.
	KubeletsFirst []Kubelets    `json:"kubeletsFirst"`
	Migrations    []Migration   `json:"migrations"`
	Deprecations  []Migration   `json:"deprecations"`
	StorageMoves  []StorageMove `json:"storageMoves"`
	Notes         []string      `json:"notes"`
}

// Migration is an object whose API version is on its way out.
type Migration struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	// Replacement is served by the upgrade's target. It is empty if there is none.
	Replacement string            `json:"replacement"`
	Location    manifest.Location `json:"location"`
}

// StorageMove is a resource that is stored in another version after a step.
type StorageMove struct {
	Resource string `json:"resource"`
	From     string `json:"from"`
	To       string `json:"to"`
	// BlocksRollback says that the release before the step cannot read the new version.
	BlocksRollback bool `json:"blocksRollback"`
}

func exportPlan(plan *upgrade.Plan) *Plan {
	exported := &Plan{From: plan.From.Binary.String(), To: plan.To.Binary.String(), Kubelets: exportKubelets(plan.Kubelets), Steps: []Step{}}
	for _, step := range plan.Steps {
		moves := []StorageMove{}
		for _, move := range step.StorageMoves {
			moves = append(moves, StorageMove{move.To.GroupResource().String(), move.From.Version, move.To.Version, move.BlocksRollback})
		}
		exported.Steps = append(exported.Steps, Step{
			From: step.From.Binary.String(), To: step.To.Binary.String(), Kubeadm: step.To.Binary.String(),
			KubeletsFirst: exportKubelets(step.KubeletsFirst), Migrations: []Migration{}, Deprecations: []Migration{},
			StorageMoves: moves, Notes: append([]string{}, step.Notes...),
		})
	}
	return exported
}

func exportKubelets(groups []upgrade.Kubelets) []Kubelets {
	exported := []Kubelets{}
	for _, group := range groups {
		exported = append(exported, Kubelets{group.Version.String(), len(group.Nodes), group.Nodes})
	}
	return exported
}
