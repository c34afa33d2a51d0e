package analyze

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/graph"
)

// pairAcrossTargets turns a delete in one target and a create in another into one edit of the latter.
func pairAcrossTargets(scenes []*scene) {
	deletes := map[graph.ID][]*edit{}
	var creates []*edit
	for _, s := range scenes {
		for _, e := range s.edits {
			if e.new == nil {
				deletes[e.id] = append(deletes[e.id], e)
			} else if e.old == nil && e.new.Name != "" {
				creates = append(creates, e)
			}
		}
	}
	routes := map[[2]*scene]bool{}
	canMove := func(from, to *scene) bool {
		route := [2]*scene{from, to}
		if _, known := routes[route]; !known {
			routes[route] = !from.prunesFor(to) && !from.isVariantOf(to)
		}
		return routes[route]
	}
	// Identical objects go first, so that overlays which move together keep their own past.
	for _, needsSameText := range []bool{true, false} {
		for _, create := range creates {
			index := slices.IndexFunc(deletes[create.id], func(e *edit) bool {
				return e.standing == differs && (!needsSameText || bytes.Equal(e.old.Text, create.new.Text)) && canMove(e.scene, create.scene)
			})
			if create.old == nil && index >= 0 {
				moved := deletes[create.id][index]
				create.old, moved.standing = moved.old, outsideChange
				moved.noticeMove(create.scene)
			}
		}
	}
}

// prunesFor reports whether a controller deletes what moves to a target that no controller applies, such as an archive.
func (s *scene) prunesFor(to *scene) bool {
	return isController(s.target.Delivery.Applier) && !s.target.Delivery.KeepRemoved && !isController(to.target.Delivery.Applier)
}

// isVariantOf reports whether another target defines most of what this one still does. No cluster
// takes both, so nothing moves between them.
func (s *scene) isVariantOf(other *scene) bool {
	theirs, shared := other.inventory(other.target.New).last, 0
	for _, o := range s.target.New {
		if _, both := theirs[s.identify(o)]; both && o.Kind != graph.Namespace.Kind {
			shared++
		}
	}
	return 2*shared > len(s.target.New)
}

// noticeMove points out data that leaves a target which stays: only the user knows whether both are one cluster.
func (e *edit) noticeMove(to *scene) {
	if len(e.scene.target.New) > 0 && (holdsData(e.id.Kind) || bytes.Contains(e.old.Text, []byte(claimTemplates[1].Field))) {
		e.scene.run.notices = append(e.scene.run.notices, oneLine(fmt.Sprintf(
			"%s moves from %s to %s, and is taken to stay as it is; its data does not follow it to another cluster", named(e.id), e.scene.target.Name, to.target.Name)))
	}
}
