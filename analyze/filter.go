package analyze

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// filter is -l and --field-selector. A nil filter keeps everything.
type filter struct {
	labels labels.Selector
	fields fields.Selector
	// offered are the selected fields that some kind has turned out to have.
	offered map[string]bool
}

func eventFields(object string, more ...string) []string {
	for _, field := range []string{"kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath"} {
		more = append(more, object+"."+field)
	}
	return append(more, "reason", "type")
}

// selectable are the fields that the server lets each kind be selected by, beside name and namespace.
var selectable = map[string][]string{
	"Pod": {
		"spec.nodeName", "spec.host", "spec.restartPolicy", "spec.schedulerName", "spec.serviceAccountName",
		"spec.hostNetwork", "status.phase", "status.podIP", "status.podIPs", "status.nominatedNodeName",
	},
	"Event":                 eventFields("involvedObject", "reportingComponent", "source"),
	"Event.events.k8s.io":   eventFields("regarding", "reportingController"),
	"Secret":                {"type"},
	"Service":               {"spec.clusterIP", "spec.type"},
	"ReplicationController": {"status.replicas"},
	"Job.batch":             {"status.successful"},
	"Namespace":             {"status.phase"},
	"Node":                  {"spec.unschedulable"},
	"CertificateSigningRequest.certificates.k8s.io": {"spec.signerName"},
	"ClusterTrustBundle.certificates.k8s.io":        {"spec.signerName"},
	"PodCertificateRequest.certificates.k8s.io":     {"spec.signerName", "spec.podName", "spec.nodeName"},
	"ResourceSlice.resource.k8s.io":                 {"spec.nodeName", "spec.driver", "spec.pool.name"},
}

// fieldAliases and fieldZeros are for the selectable fields that do not read as they are stored.
var (
	fieldAliases = map[string]string{"spec.host": "spec.nodeName", "source": "source.component", "status.successful": "status.succeeded"}
	fieldZeros   = map[string]string{"spec.hostNetwork": "false", "spec.unschedulable": "false", "status.replicas": "0", "status.successful": "0"}
)

func newFilter(labelSelector, fieldSelector string) (*filter, error) {
	if labelSelector == "" && fieldSelector == "" {
		return nil, nil
	}
	f := &filter{offered: map[string]bool{"metadata.name": true, "metadata.namespace": true}}
	var err error
	if f.labels, err = labels.Parse(labelSelector); err != nil {
		return nil, fmt.Errorf("label selector: %w", err)
	}
	if f.fields, err = fields.ParseSelector(fieldSelector); err != nil {
		return nil, fmt.Errorf("field selector: %w", err)
	}
	for _, names := range selectable {
		for _, name := range names {
			f.offered[name] = true
		}
	}
	return f, nil
}

// unsupported reports a selected field that no kind has, which would otherwise hide every finding.
func (f *filter) unsupported() error {
	if f == nil {
		return nil
	}
	for _, requirement := range f.fields.Requirements() {
		if !f.offered[requirement.Field] {
			return fmt.Errorf("field selector: no built-in kind, and no CRD in sight, can be selected by %q", requirement.Field)
		}
	}
	return nil
}

// keeps reports whether an object matches, before or after the change.
func (f *filter) keeps(s *scene, o object) bool {
	if f == nil {
		return true
	}
	before, after := s.stored(o)
	states := []manifest.Fields{before, after}
	if o.edit != nil {
		states = append(states, o.edit.After, o.edit.now)
	}
	return slices.ContainsFunc(states, func(stored manifest.Fields) bool {
		return stored != nil && f.matchesFields(s, o, stored) && f.labels.Matches(labels.Set(tree.Strings(stored, "metadata", "labels")))
	})
}

// keepsFinding keeps what is about no object, since that may hide any.
func (f *filter) keepsFinding(found finding) bool {
	return f == nil || found.subject.Object == nil || f.keeps(found.scene, found.subject) ||
		slices.ContainsFunc(append([]related{{place: found.at}}, found.others...), func(other related) bool {
			return other.object.Object != nil && f.keeps(found.scene, other.object)
		})
}

func (f *filter) matchesFields(s *scene, o object, stored manifest.Fields) bool {
	kind, values := o.id.GroupKind, fields.Set{"metadata.name": o.id.Name, "metadata.namespace": o.id.Namespace}
	for _, requirement := range f.fields.Requirements() {
		switch name := requirement.Field; {
		case values.Has(name):
		case slices.Contains(selectable[kind.String()], name):
			values[name] = fieldText(stored, name, fieldAliases[name], fieldZeros[name])
		case slices.Contains(s.selectableByCRD(o), name):
			values[name], f.offered[name] = fieldText(stored, name, "", ""), true
		default:
			return false
		}
	}
	return f.fields.Matches(values)
}

func (s *scene) selectableByCRD(o object) []string {
	if definition, defined := s.newCRDs.Lookup(o.id.GroupKind); defined {
		if version, listed := definition.Version(kindOf(o.Object).Version); listed {
			return version.SelectableFields
		}
	}
	return nil
}

func kindOf(o *manifest.Object) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
}

func fieldText(stored manifest.Fields, name, alias, zero string) string {
	if alias != "" {
		name = alias
	}
	if value := tree.Get(stored, strings.Split(name, ".")...); value != nil {
		return fmt.Sprint(value)
	}
	return zero
}
