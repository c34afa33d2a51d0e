package graph

import (
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kdiff/kdiff/internal/kube"
)

// ordinalKeys are the labels that tell a StatefulSet's pods apart.
var ordinalKeys = []string{appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel}

// addedKeys are the labels that a kind's controller gives to pods, beside those of the template.
var addedKeys = map[string][]string{
	kube.StatefulSet.Kind: append([]string{appsv1.ControllerRevisionHashLabelKey}, ordinalKeys...),
	kube.DaemonSet.Kind:   {appsv1.ControllerRevisionHashLabelKey},
	kube.Deployment.Kind:  {appsv1.DefaultDeploymentUniqueLabelKey},
	kube.ArgoRollout.Kind: {"rollouts-pod-template-hash"},
	kube.CronJob.Kind:     {batchv1.JobNameLabel, "job-name"},
}

// AddedKeys returns the labels that the node's pods have beside Labels.
func (n *Node) AddedKeys() []string { return addedKeys[n.Kind] }

func isAdded(requirement labels.Requirement) bool {
	for _, keys := range addedKeys {
		if slices.Contains(keys, requirement.Key()) {
			return true
		}
	}
	return false
}

// Ordinals are the numbers of a StatefulSet's pods.
type Ordinals struct{ First, Count int64 }

// matches reports whether a selector chooses the node or any of its pods, and ifUnknown where
// that depends on a value which a controller makes up.
func (n *Node) matches(selector labels.Selector, ifUnknown bool) bool {
	requirements, _ := selector.Requirements()
	var numbered labels.Requirements
	for _, requirement := range requirements {
		added := !n.Labels.Has(requirement.Key()) && slices.Contains(addedKeys[n.Kind], requirement.Key())
		switch {
		case added && slices.Contains(ordinalKeys, requirement.Key()):
			numbered = append(numbered, requirement)
		case added && needsValue(requirement):
			if !ifUnknown {
				return false
			}
		case added:
			if !requirement.Matches(labels.Set{requirement.Key(): open}) {
				return false
			}
		case !requirement.Matches(n.Labels):
			return false
		}
	}
	return len(numbered) == 0 || n.hasPod(labels.NewSelector().Add(numbered...))
}

func (n *Node) hasPod(selector labels.Selector) bool {
	const mostTried = 10000
	for ordinal := range min(n.Ordinals.Count, mostTried) {
		number := strconv.FormatInt(n.Ordinals.First+ordinal, 10)
		if selector.Matches(labels.Set{appsv1.StatefulSetPodNameLabel: n.Name + "-" + number, appsv1.PodIndexLabel: number}) {
			return true
		}
	}
	return false
}
