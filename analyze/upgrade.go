package analyze

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/release"
	"github.com/kdiff/kdiff/analyze/internal/upgrade"
	"github.com/kdiff/kdiff/loader/manifest"
)

// UpgradeRequest names the releases of an upgrade, each as in Settings.KubeVersion.
type UpgradeRequest struct {
	// From defaults to Options.KubeVersion, and then to the version in Options.Clusters.
	From, To string
	// Kubeadm is the installed kubeadm. It may be empty.
	Kubeadm string
}

// Upgrade checks the new side of every target, changed or not, against a cluster upgrade.
// Its result has a Plan. The API server's settings in options are those after the upgrade.
func Upgrade(manifests *manifest.Change, request UpgradeRequest, options Options) (*Result, error) {
	plan, err := planUpgrade(request, options)
	if err != nil {
		return nil, err
	}
	options.KubeVersion, options.ForTarget = plan.To.Binary.String(), nil
	standing := &manifest.Change{Problems: manifests.Problems}
	for _, target := range manifests.Targets {
		target.Old = target.New
		standing.Targets = append(standing.Targets, target)
	}
	r, err := newRun(standing, options)
	if err != nil {
		return nil, err
	}
	r.simulate()
	u := &upgrading{plan: plan, exported: exportPlan(plan), firstUse: map[string]object{}}
	for _, s := range r.scenes {
		u.checkTarget(s)
	}
	u.checkCharts()
	u.checkCluster(r)
	r.notices = append(r.notices, plan.Notes...)
	result, err := r.result(u.findings)
	if err != nil {
		return nil, err
	}
	result.Plan = u.exported
	return result, nil
}

func planUpgrade(request UpgradeRequest, options Options) (*upgrade.Plan, error) {
	c, err := readCluster(options)
	if err != nil {
		return nil, err
	}
	parse := func(flag, text string) (minor release.Minor) {
		if text != "" && err == nil {
			if minor, err = release.Parse(text); err != nil {
				err = fmt.Errorf("%s: %w", flag, err)
			}
		}
		return minor
	}
	parsed := upgrade.Request{
		From: parse("--from", cmp.Or(request.From, options.KubeVersion)), To: parse("--to", request.To),
		Kubeadm: parse("--kubeadm-version", request.Kubeadm), Cluster: c.Cluster, Flags: c.flags,
	}
	if err != nil {
		return nil, err
	}
	return upgrade.New(parsed)
}

// upgrading lays the manifests over a plan.
type upgrading struct {
	plan             *upgrade.Plan
	exported         *Plan
	findings, charts []finding
	// firstUse has an object of each built-in resource in the manifests.
	firstUse map[string]object
}

func (u *upgrading) checkTarget(s *scene) {
	u.findings = append(u.findings, s.attribute(notAnalysed, checkGaps(s))...)
	objects := slices.Clone(s.steady)
	slices.SortFunc(objects, func(a, b object) int { return compareIDs(a.id, b.id) })
	for _, o := range objects {
		if slices.Contains(chartHolders, o.id.GroupKind) {
			u.charts = append(u.charts, finding{subject: o, at: place{object: o}, rule: notAnalysed, scene: s})
		}
		fate, builtIn := u.plan.Fate(kindOf(o.Object))
		if resource := fate.API.GroupResource().String(); builtIn && u.firstUse[resource].Object == nil {
			u.firstUse[resource] = o
		}
		if builtIn && s.availability(fate.API) != release.Served {
			u.findings = append(u.findings, s.attribute(apiRemoved, one(u.removal(s, o, fate)))...)
		} else if f, deprecated := s.deprecatedUse(o, s.release); deprecated {
			f.subject.id = s.scoped(o)
			u.findings = append(u.findings, s.attribute(apiDeprecated, one(f))...)
		}
		if builtIn && fate.DeprecatedAt >= 0 && s.run.filter.keeps(s, o) {
			addMigration(&u.exported.Steps[fate.DeprecatedAt].Deprecations, o, s.successor(kindOf(o.Object), s.release))
		}
	}
}

// checkCharts says once, however many there are, that charts hide their objects.
func (u *upgrading) checkCharts() {
	if len(u.charts) == 0 {
		return
	}
	f := u.charts[0]
	others := when(len(u.charts) > 1, ", nor those of "+counted(len(u.charts)-1, "more chart"))
	command := fmt.Sprintf("helm get manifest RELEASE | kdiff upgrade --from %s --to %s -", u.plan.From.Binary, u.plan.To.Binary)
	u.findings = append(u.findings,
		f.saying(fmt.Sprintf("the objects that %s installs are not checked%s", named(f.subject.id), others), "check what is installed:", paste(command)))
}

func (u *upgrading) removal(s *scene, o object, fate upgrade.Fate) finding {
	gvk := kindOf(o.Object)
	fix := s.moveAdvice(gvk, s.release)
	if !fate.Interim.Empty() {
		fix = fmt.Sprintf("move it to %s before %s, and then to %s", fate.Interim.GroupVersion(), fate.API.Removed, fate.Replacement.GroupVersion())
	}
	// What is not served even now has to move before the first step.
	if len(u.exported.Steps) > 0 && s.run.filter.keeps(s, o) {
		addMigration(&u.exported.Steps[max(fate.RemovedAt, 0)].Migrations, o, s.successor(gvk, s.release))
	}
	return aboutAPI(o).saying(fmt.Sprintf("%s uses %s, which %s", named(o.id), o.APIVersion, s.absence(fate.API)), fix)
}

// addMigration lists a manifest once, however many targets share it.
func addMigration(list *[]Migration, o object, replacement string) {
	at := place{object: o, path: apiVersionPath}.locate()
	if !slices.ContainsFunc(*list, func(m Migration) bool { return m.Location == at && m.Kind == o.Kind && m.Name == o.id.Name }) {
		*list = append(*list, Migration{o.APIVersion, o.Kind, o.id.Namespace, o.id.Name, replacement, at})
	}
}

// checkCluster adds the findings that belong to no target.
func (u *upgrading) checkCluster(r *run) {
	s := &scene{run: r, target: manifest.Target{Name: "cluster"}}
	var nodes place
	for _, file := range slices.Backward(r.Clusters) {
		if bytes.Contains(file.Data, []byte("kubeletVersion")) {
			nodes.given = manifest.Location{File: file.Name, Line: 1, Column: 1}
		}
	}
	for _, v := range u.plan.Violations {
		f := finding{evidence: []evidence{{v.Component, v.Version.String(), u.plan.From.Binary.String()}}}
		if v.Component == "kubelet" {
			f.at = nodes
		}
		u.findings = append(u.findings, s.attribute(versionSkew, one(f.saying(v.Message, v.Fix)))...)
	}
	for _, step := range u.plan.Steps {
		for _, move := range step.StorageMoves {
			resource := move.To.GroupResource().String()
			f := finding{subject: object{id: graph.ID{GroupKind: move.To.GroupVersionKind().GroupKind()}}, evidence: []evidence{{resource, move.From.Version, move.To.Version}}}
			if user := u.firstUse[resource]; user.Object != nil {
				f.at.given = place{object: user, path: apiVersionPath}.locate()
			}
			u.findings = append(u.findings, s.attribute(storageVersion, one(f.saying(move.Message, advice(move.Fix)...)))...)
		}
	}
}
