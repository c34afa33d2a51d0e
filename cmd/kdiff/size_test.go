package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestThirtyRefusalsWithOneCauseAreToldOnce(t *testing.T) {
	const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: application-%[1]d, namespace: team-%[1]d}
spec:
  selector: {matchLabels: {%[2]s: application-%[1]d}}
  template:
    metadata: {labels: {%[2]s: application-%[1]d}}
    spec: {containers: [{name: app, image: app}]}
`
	sides := []string{t.TempDir(), t.TempDir()}
	for side, label := range []string{"app.kubernetes.io/component", "app.kubernetes.io/controller"} {
		for i := range 30 {
			_ = os.WriteFile(filepath.Join(sides[side], fmt.Sprint(i, ".yaml")), fmt.Appendf(nil, deployment, i, label), 0o600)
		}
	}
	for format, limit := range map[string]int{"markdown": 10_000, "text": 8000} {
		out, _ := kdiff(sides[0], sides[1], "-o", format).Output()
		if len(out) > limit || strings.Count(string(out), "will be refused") != 1 || strings.Count(string(out), "delete deployment") != 30 {
			t.Errorf("%s takes %d bytes:\n%s", format, len(out), out)
		}
	}
	if out, _ := kdiff(sides[0], sides[1], "-o", "json").Output(); strings.Count(string(out), `"rule": "immutable-field"`) != 30 {
		t.Error("JSON lacks findings")
	}
}
