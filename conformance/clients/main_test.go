package clients

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/analyze/conformance/internal/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m) }

func kdiff(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	if os.Getenv("KDIFF") == "" {
		t.Fatal("KDIFF must name the binary; run make conformance")
	}
	return exec.Command(os.Getenv("KDIFF"), args...)
}

func verdict(t *testing.T, args ...string) analyze.Result {
	t.Helper()
	out, _ := kdiff(t, append(args, "-o", "json", "--kube-version", "1.34")...).Output()
	var result analyze.Result
	if err := json.Unmarshal(out, &result); err != nil || len(result.Problems) > 0 {
		t.Fatalf("kdiff %v: %v\n%s", args, err, out)
	}
	return result
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func must(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
	return strings.TrimSpace(string(out))
}

const statefulSet = `apiVersion: apps/v1
kind: StatefulSet
metadata: {name: pg}
spec:
  replicas: 2
  podManagementPolicy: Parallel
  serviceName: pg
  selector: {matchLabels: {app: pg}}
  template:
    metadata: {labels: {app: pg}}
    spec: {containers: [{name: pg, image: postgres}]}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
`
