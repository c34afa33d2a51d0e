package analyze

import (
	"fmt"
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

var rolloutStuck = &rule{
	Rule: Rule{
		ID: "rollout-stuck", Severity: Warning,
		Summary: "A new pod may wait for a claim or host port that its predecessor holds",
		Description: "A rolling update starts the new pod before it stops the old one. If both need the same ReadWriteOnce " +
			"claim and land on different nodes, or need the same host port and find no other node, the new pod waits for ever.",
		Remedy: "Use the Recreate strategy, or maxSurge 0 with maxUnavailable 1.",
	},
	checkEdit: checkStuck,
}

func checkStuck(e *edit) []finding {
	before, after := e.workloads()
	if !e.restarts || after.surge() == 0 || before.idle() || after.unavailable() >= after.size() {
		return nil
	}
	stuck := func(what string) finding {
		fix := "set " + after.strategyPath().String() + ".rollingUpdate to {maxSurge: 0, maxUnavailable: 1}, so that the old pod stops first"
		return e.about(e.restarting()...).saying(
			fmt.Sprintf("the rollout of %s may hang: the new pod starts first, and needs %s, which the old pod holds", named(e.id), what), fix)
	}
	// A DaemonSet's new pod starts on the node of the old one.
	sameNode := e.id.GroupKind == graph.DaemonSet
	held := claimsOf(e.id, e.Before)
	for _, id := range claimsOf(e.id, e.After) {
		claim := e.scene.byID()[id]
		_, stored := e.scene.stored(claim)
		if mode := exclusiveMode(stored); slices.Contains(held, id) && (mode == "ReadWriteOncePod" || mode != "" && !sameNode) {
			f := stuck("the " + mode + " claim " + id.Name)
			f.also(place{object: claim, path: tree.Path("spec", "accessModes")}, "the claim's access mode is set here")
			return one(f)
		}
	}
	taken := hostPorts(e.Before)
	for _, port := range hostPorts(e.After) {
		if slices.Contains(taken, port) && after.unavailable() == 0 {
			return one(stuck("host port " + port))
		}
	}
	return nil
}

func claimsOf(id graph.ID, stored manifest.Fields) []graph.ID {
	var claims []graph.ID
	for _, volume := range tree.List(stored, "spec", "template", "spec", "volumes") {
		if name := tree.String(volume, "persistentVolumeClaim", "claimName"); name != "" {
			claims = append(claims, graph.ID{GroupKind: graph.Claim, Namespace: id.Namespace, Name: name})
		}
	}
	return claims
}

// exclusiveMode returns a claim's access mode if several nodes cannot share it, and else "".
func exclusiveMode(claim manifest.Fields) string {
	modes := tree.List(claim, "spec", "accessModes")
	if len(modes) == 0 || slices.Contains(modes, "ReadWriteMany") || slices.Contains(modes, "ReadOnlyMany") {
		return ""
	}
	return tree.String(modes[0])
}

func hostPorts(stored manifest.Fields) []string {
	spec := tree.Map(stored, "spec", "template", "spec")
	field := "hostPort"
	if tree.Bool(spec, "hostNetwork") {
		field = "containerPort"
	}
	var ports []string
	for _, container := range slices.Concat(tree.List(spec, "initContainers"), tree.List(spec, "containers")) {
		for _, port := range tree.List(container, "ports") {
			if number := tree.Int(port, field); number != 0 {
				ports = append(ports, fmt.Sprint(number, "/", tree.String(port, "protocol")))
			}
		}
	}
	return ports
}
