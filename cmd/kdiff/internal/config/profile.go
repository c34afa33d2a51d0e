package config

import (
	"fmt"

	"github.com/kdiff/kdiff/analyze"
)

// Profile names a built-in table of impacts.
type Profile string

// PostgresOperator is for StatefulSets that an operator recreates, or restarts itself.
const PostgresOperator Profile = "postgres-operator"

// Check implements Value.
func (p Profile) Check() error {
	if p != PostgresOperator {
		return fmt.Errorf("unknown profile %q; use %s", string(p), PostgresOperator)
	}
	return nil
}

// Impacts returns the profile's table, which is empty for no profile.
func (p Profile) Impacts() []analyze.FieldImpact {
	if p != PostgresOperator {
		return nil
	}
	var table []analyze.FieldImpact
	add := func(impact analyze.Impact, prefix string, paths ...string) {
		for _, path := range paths {
			table = append(table, analyze.FieldImpact{Field: analyze.Field{Kind: "StatefulSet", Path: prefix + path}, Impact: impact})
		}
	}
	add(analyze.Replace, "spec.template.",
		"spec.serviceAccountName", "spec.terminationGracePeriodSeconds", "spec.affinity", "metadata.labels", "metadata.annotations")
	add(analyze.Replace, "spec.", "selector", "volumeClaimTemplates[*].metadata.name", "volumeClaimTemplates[*].metadata.annotations")
	for _, list := range []string{"containers", "initContainers"} {
		add(analyze.Rollout, "spec.template.spec."+list+"[*].", "name", "image", "ports", "resources", "env", "envFrom")
	}
	add(analyze.Rollout, "spec.", "volumeClaimTemplates[*].spec")
	add(analyze.Update, "", "spec.replicas", "metadata.annotations")
	return table
}
