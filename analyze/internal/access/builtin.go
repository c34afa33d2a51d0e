package access

import (
	_ "embed"
	"encoding/json"
	"sync"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// builtInJSON is what a new API server holds. The conformance tests record it, and check it.
//
//go:embed builtin.json
var builtInJSON []byte

// BuiltIn is the roles that every cluster has, and the cluster roles that each user or group is given.
type BuiltIn struct {
	Roles []Role `json:"roles"`
	// Bound goes by the text of a Subject.
	Bound map[string][]string `json:"bound"`
}

// Role is a Role or, without a namespace, a ClusterRole.
type Role struct {
	Namespace   string                  `json:"namespace,omitempty"`
	Name        string                  `json:"name"`
	Labels      labels.Set              `json:"labels,omitempty"`
	Aggregation *rbacv1.AggregationRule `json:"aggregation,omitempty"`
	Rules       []rbacv1.PolicyRule     `json:"rules,omitempty"`
}

var builtIn = sync.OnceValue(func() (all BuiltIn) {
	if err := json.Unmarshal(builtInJSON, &all); err != nil {
		panic(err) // The file is part of the program, and a test reads it.
	}
	return all
})
