package discover

import (
	"path"

	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

// candidate is a unit on one side.
type candidate struct {
	// Unit is nil for a definition of which nothing says where its folder is.
	*unit.Unit
	side *side
	// key pairs it with the other side's.
	key string
	// definition is nil for a root.
	definition *unit.Definition
	// root is the folder from which a chain of definitions leads here.
	root    string
	cluster cluster
	// holdsDefinitions says that it is rendered for the definitions in it.
	holdsDefinitions bool
	// isLoneChart says that it is a chart, and that no definition is known to install it.
	isLoneChart bool
	// isBootstrap says that it stands for the hand that applied a definition which applies itself.
	isBootstrap bool
	// isUnnamed says that it is for a stand-in cluster which only the other side names.
	isUnnamed bool
	// holder names the outermost target that was rendered to find it. It is set only on a parent of what is followed.
	holder string
	// hold says why the edits to the definitions in it are not delivered. It may be nil.
	hold    *manifest.Observation
	parent  *candidate
	objects []*manifest.Object
}

// exists is false for nil, and for a definition whose folder is not there.
func (m *candidate) exists() bool { return m != nil && m.Unit != nil && !m.IsLost }

// isInTree reports whether it has a folder of its own.
func (m *candidate) isInTree() bool { return m.exists() && m.Dir != "" }

// folder is its own, or else that of what holds its definition.
func (m *candidate) folder() string {
	switch {
	case m.Unit != nil && m.Dir != "":
		return m.Dir
	case m.parent != nil:
		return m.parent.folder()
	}
	return m.root
}

// place is equal for the units that are built from one folder with the same label. Each of the others has its own.
func (m *candidate) place() string {
	if !m.isInTree() {
		return "\x00" + m.identity()
	}
	return m.Dir + "\x00" + m.Label
}

func (m *candidate) identity() string {
	if m.definition == nil {
		return ""
	}
	return identityKey(m.definition)
}

// madeFrom returns its definition's object, with all that that refers to.
func (m *candidate) madeFrom() []*manifest.Object {
	if m.definition == nil {
		return nil
	}
	return append([]*manifest.Object{m.definition.Object}, m.definition.Inputs...)
}

// on returns the unit that a candidate's definition makes of a side, or nil.
func (m *candidate) on(s *side) *candidate {
	if other := m.with(s, m.definition.On(s.Builder)); other.exists() {
		return other
	}
	return nil
}

func (m *candidate) with(s *side, u *unit.Unit) *candidate {
	return &candidate{Unit: u, side: s, key: m.key, definition: m.definition, root: m.root, cluster: m.cluster, parent: m.parent}
}

// atRevision returns the unit as of the revisions that its definition names.
func (m *candidate) atRevision() *candidate {
	builder := *m.side.Builder
	builder.AtRevision = true
	return m.with(m.side, m.definition.On(&builder))
}

// start returns the root or the plain file from which a chain of definitions leads here.
func (m *candidate) start() *candidate {
	if m.parent == nil {
		return m
	}
	return m.parent.start()
}

// ownFile is the kustomization or the Chart.yaml of a root, or the plain file itself.
func (m *candidate) ownFile() string {
	if m.isLoneChart {
		return path.Join(m.Dir, helm.ChartFile)
	}
	return m.Inputs[0]
}
