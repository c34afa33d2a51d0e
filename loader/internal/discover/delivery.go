package discover

import (
	"slices"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/argocd"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// describe fills in all of a target but its objects.
func (c *comparison) describe(p *pair, target *Target) {
	m := p.either()
	target.Name, target.Folder, target.Cluster, target.Delivery, target.pair = p.name, c.after.Tree.Display(m.folder()), m.cluster.name, m.Delivery, *p
	if m.definition == nil {
		return
	}
	target.Definition, target.Ignores, target.Holder = m.definition.Object, m.definition.Ignores, m.parent.holder
	if p.old != nil && p.old.isUnnamed && p.old.definition.StandIn != nil {
		target.Doubt = "the cluster " + p.old.definition.StandIn.Name + " is new to Argo CD"
	}
	for _, each := range p.candidates() {
		if each.definition != nil {
			target.Inputs = append(target.Inputs, each.definition.Inputs...)
		}
	}
}

// settleDelivery works out what follows from the way in which a target's definition changes.
func (c *comparison) settleDelivery(t *Target) {
	p := &t.pair
	if p.either().definition == nil {
		return
	}
	// The results are shared with other targets.
	t.New.Observations, t.New.Obstacles = slices.Clip(t.New.Observations), slices.Clip(t.New.Obstacles)
	if hold := c.holdOf(p); hold != nil {
		t.Delivery.Held, t.New.Observations = hold.Doubt == "", append(t.New.Observations, *hold)
	}
	if p.new == nil {
		c.settleRemoval(t)
		return
	}
	t.Dependents = c.dependentsOf(p.new)
	c.addNamespace(t)
	if p.old == nil || p.old.definition == nil {
		return
	}
	t.settleReinstall()
	t.refuseEmpty()
	if p.isResumed() {
		t.Gaps = append(t.Gaps, manifest.Gap{
			Message: p.new.title() + " is resumed, and also takes up what has changed while it was suspended", Location: t.Definition.Source.Locate(nil),
			Fix: "compare with the commit that suspended it",
		})
	}
}

func (m *candidate) title() string {
	return "the " + m.definition.Object.Kind + " " + m.definition.Object.Name
}

func (c *comparison) settleRemoval(t *Target) {
	m, d := t.pair.old, &t.Delivery
	d.Uninstalls, d.KeepRemoved, d.KeepReason = true, true, ""
	switch {
	case t.pair.hasTurnedAway || c.after.seen[m.key]:
		d.KeepReason = "its " + t.Definition.Kind + " turning to another cluster"
	case !m.definition.Cascades:
		d.KeepReason = "its " + t.Definition.Kind + " being deleted without its objects"
	default:
		d.KeepRemoved, d.Confirms = m.definition.KeepsOnDelete, m.definition.ConfirmsDelete
	}
}

func (p *pair) hasDefinitions() bool {
	return p.old != nil && p.new != nil && p.old.definition != nil && p.new.definition != nil
}

func (p *pair) isResumed() bool {
	return p.hasDefinitions() && p.old.definition.Suspension != nil && p.new.definition.Suspension == nil
}

// isRenamed reports whether a definition that deletes its objects gives way to another.
func (p *pair) isRenamed() bool {
	return p.hasDefinitions() && p.old.identity() != p.new.identity() && p.old.definition.Cascades && !p.new.side.seen[p.old.key]
}

// reinstalledBy returns the setting whose new value takes a new install, or nil.
func (p *pair) reinstalledBy() *unit.Setting {
	if !p.hasDefinitions() || p.old.identity() != p.new.identity() {
		return nil
	}
	for i, now := range p.new.definition.Installation {
		if was := p.old.definition.Installation[i].Value; was != now.Value && was != "" && now.Value != "" {
			return &now
		}
	}
	return nil
}

func isHeld(o manifest.Observation) bool { return o.Kind == manifest.SyncHeld }

// holdOf says why a change is not delivered, or returns nil. Its Doubt is set where that is a race.
func (c *comparison) holdOf(p *pair) *manifest.Observation {
	filesChange := p.old != nil && p.new != nil && slices.ContainsFunc(p.inputs(), c.Changed)
	if hold := c.holdOfHolder(p.either()); hold != nil && !filesChange {
		return hold
	}
	if p.new == nil {
		return nil
	}
	var old unit.Definition
	if p.old != nil && p.old.definition != nil {
		old = *p.old.definition
	}
	hold, isNew := &manifest.Observation{Kind: manifest.SyncHeld, Fix: "resume it when the change should take effect"}, old.Suspension == nil
	switch d := p.new.definition; {
	case d.Suspension != nil:
		hold.Message, hold.Location = d.Suspension.Name+" is suspended, so this change is not delivered", d.Suspension.Locate()
	case d.NoAutoSync != nil && old.Object != nil && old.NoAutoSync == nil:
		hold.Message, hold.Location, hold.Fix = p.new.title()+" no longer syncs by itself, so this change waits", d.NoAutoSync.Locate(), "sync it by hand"
	default:
		return nil
	}
	if isNew && filesChange {
		hold.Doubt = "the controller sees the new files before it sees that"
	}
	return hold
}

// holdOfHolder says why an edit to a definition does not reach the cluster, or returns nil.
func (c *comparison) holdOfHolder(m *candidate) *manifest.Observation {
	holder := m.parent
	if holder == nil {
		return nil
	}
	isSuspended := func(other *candidate) bool { return other.key == holder.key && other.definition.Suspension != nil }
	if holder.hold != nil || holder.definition == nil || holder.definition.Suspension == nil ||
		!slices.ContainsFunc(c.before.defined, isSuspended) || !slices.ContainsFunc(c.after.defined, isSuspended) {
		return holder.hold
	}
	return &manifest.Observation{
		Kind: manifest.SyncHeld, Message: holder.definition.Suspension.Name + " is suspended, so this change is not delivered",
		Fix: "resume it when the change should take effect", Location: holder.definition.Suspension.Locate(),
	}
}

func (t *Target) settleReinstall() {
	p := &t.pair
	reinstall := manifest.Observation{Kind: manifest.Reinstall}
	switch setting := p.reinstalledBy(); {
	case setting != nil:
		reinstall.Message = p.new.title() + " gets another " + setting.Name + ", so its release is uninstalled and installed anew"
		reinstall.Location, reinstall.Fix = setting.Locate(), "undo the edit, or first mark what must survive with helm.sh/resource-policy: keep"
	case p.isRenamed():
		reinstall.Message = p.old.title() + " gives way to " + p.new.definition.Object.Name + ", and deletes its objects as it goes"
		reinstall.Location, reinstall.Fix = t.Definition.Source.Locate(tree.Path("metadata", "name")), keepFirst[p.old.definition.Object.Kind]
		// Only a Kustomization that waits for no other can be quick enough.
		if len(p.new.definition.DependsOn) == 0 && p.old.Delivery.Applier == manifest.Flux {
			reinstall.Doubt = "the new one takes them over first"
		}
	default:
		return
	}
	t.New.Observations = append(t.New.Observations, reinstall)
	t.Delivery.Reinstalls, t.Delivery.Uninstalls = reinstall.Doubt == "", true
	t.Delivery.KeepRemoved, t.Delivery.KeepReason = p.old.definition.KeepsOnDelete, ""
}

// keepFirst says how to make each kind of definition leave its objects behind.
var keepFirst = map[string]string{
	kube.FluxKustomization.Kind: "first merge prune: false for the old one, and then rename it",
	kube.FluxHelmRelease.Kind:   "first merge suspend: true for the old one; then rename it, and give the new one the same releaseName",
	kube.ArgoApplication.Kind:   "first merge the removal of the old one's finalizer, and then rename it",
}

// refuseEmpty fails a sync that would prune all that there is.
func (t *Target) refuseEmpty() {
	setting := t.pair.new.definition.RefusesEmpty
	isTracked := func(object *manifest.Object) bool { return !argocd.IsHook(object) }
	if setting == nil || t.New.Failed || len(t.New.Faults)+len(t.New.Omissions) > 0 || slices.ContainsFunc(t.New.Objects, isTracked) || !slices.ContainsFunc(t.Old.Objects, isTracked) {
		return
	}
	t.Delivery.KeepRemoved, t.Delivery.KeepReason = true, "Argo CD refusing to prune all of an Application"
	t.New = t.New.Obstructed(render.Obstacle{
		Cause: "empty", Message: t.pair.new.title() + " has no objects left, and an automated sync does not prune them all", Location: setting.Locate(),
		Fix: "set syncPolicy.automated.allowEmpty, or remove the Application",
	})
}
