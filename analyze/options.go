package analyze

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/apply"
	"github.com/kdiff/kdiff/analyze/internal/pattern"
	"github.com/kdiff/kdiff/analyze/internal/release"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Options adjust an analysis. The zero value is ready to use.
type Options struct {
	Settings
	// ForTarget gives a target's own settings. What it leaves empty comes from Settings. It may be nil.
	ForTarget func(target string) Settings
	// Clusters describe the cluster. They give its version where Settings does not.
	Clusters []ClusterFile
	// EmulatedVersion, MinCompatibilityVersion and StorageOverrides (RESOURCE.GROUP=VERSION) are
	// the API server's own settings.
	EmulatedVersion, MinCompatibilityVersion string
	StorageOverrides                         []string
	// Namespace is for objects that name none. The default is "default".
	Namespace string
	// Subresource is "status" or "approval" to model a write to that subresource.
	Subresource Subresource
	// Ignore lists fields whose edits are taken as not made.
	Ignore []Field
	// Impacts raise the impact of edits to some fields. They never lower one.
	Impacts []FieldImpact
	// Severities override the severity of every finding of a rule.
	Severities map[RuleID]Severity
	// Accept lists the fingerprints of findings to set aside.
	Accept []string
	// Baseline is the result of an earlier comparison, whose findings and problems are left out. It may be nil.
	Baseline *Result
	// LabelSelector and FieldSelector narrow the result, in kubectl's syntax.
	LabelSelector, FieldSelector string

	// exhaustive turns every shortcut off, so that tests can show that none changes an answer.
	exhaustive bool
}

// Settings can differ from one target to the next.
type Settings struct {
	// KubeVersion is a number such as 1.34, a vendor's build or one of kubeadm's labels.
	KubeVersion string
	// Applier, if empty, is the one that the target's Delivery names, or else client-side apply.
	Applier manifest.Applier
	// CRDs define the custom kinds whose definitions the manifests do not carry.
	CRDs []*manifest.Object
}

// ClusterFile is saved output of kubectl version or kubectl get nodes, or a kubeadm ClusterConfiguration.
type ClusterFile struct {
	Name string
	Data []byte
}

// Subresource is an endpoint of an object that takes only some of its fields.
type Subresource string

// Field names some fields of one kind, or of every kind if Kind is empty.
type Field struct {
	Kind string
	// Path is written as in Change.Path, with * for any field and [*] for any item.
	Path string
}

// FieldImpact is the least impact that an edit to a field has: Update, Rollout or Replace.
type FieldImpact struct {
	Field
	Impact Impact
}

type fieldMatcher struct {
	kind    string
	pattern pattern.Pattern
	impact  Impact
}

func (m fieldMatcher) appliesTo(kind string) bool { return m.kind == "" || m.kind == kind }

// policy is Options, checked and compiled.
type policy struct {
	Options
	cluster         cluster
	ignore, impacts []fieldMatcher
	filter          *filter
}

// Validate reports the first option that is malformed.
func (o Options) Validate() error {
	_, err := o.compile()
	return err
}

func (o Options) compile() (*policy, error) {
	p := &policy{Options: o}
	p.Namespace = cmp.Or(o.Namespace, "default")
	for _, field := range o.Ignore {
		path, err := pattern.Parse(field.Path)
		if err != nil {
			return nil, err
		}
		p.ignore = append(p.ignore, fieldMatcher{kind: field.Kind, pattern: path})
	}
	for _, field := range o.Impacts {
		path, err := pattern.Parse(field.Path)
		if err = cmp.Or(err, oneOf("impact", field.Impact, Update, Rollout, Replace)); err != nil {
			return nil, err
		}
		p.impacts = append(p.impacts, fieldMatcher{field.Kind, path, field.Impact})
	}
	for id, severity := range o.Severities {
		if !slices.ContainsFunc(rules, func(r *rule) bool { return r.ID == id }) {
			return nil, fmt.Errorf("there is no rule %q; kdiff rules lists them", id)
		}
		if err := oneOf("severity", severity, severityOrder...); err != nil {
			return nil, err
		}
	}
	if o.Subresource != "" {
		if err := oneOf("subresource", apply.Subresource(o.Subresource), apply.Status, apply.Approval); err != nil {
			return nil, err
		}
	}
	var err error
	if p.cluster, err = readCluster(o); err != nil {
		return nil, err
	}
	if p.filter, err = newFilter(o.LabelSelector, o.FieldSelector); err != nil {
		return nil, err
	}
	return p, o.check()
}

func (s Settings) check() error {
	if s.KubeVersion != "" {
		if _, err := release.Parse(s.KubeVersion); err != nil {
			return err
		}
	}
	if s.Applier == "" {
		return nil
	}
	return oneOf("applier", s.Applier,
		manifest.ClientSide, manifest.ServerSide, manifest.Helm, manifest.Helm3, manifest.ArgoCD, manifest.Flux)
}

func (p *policy) settingsFor(target string) (Settings, error) {
	if p.ForTarget == nil {
		return p.Settings, nil
	}
	own := p.ForTarget(target)
	return Settings{
		KubeVersion: cmp.Or(own.KubeVersion, p.KubeVersion),
		Applier:     cmp.Or(own.Applier, p.Applier),
		CRDs:        slices.Concat(own.CRDs, p.CRDs),
	}, own.check()
}

func oneOf[T ~string](what string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	return fmt.Errorf("unknown %s %q; use one of %s", what, value, strings.Join(names, ", "))
}
