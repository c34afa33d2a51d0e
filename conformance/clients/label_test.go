package clients

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const labelled = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web, a-rather-long-key: and-value}
spec: {replicas: 2}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  labels: {app: web}
data: {greeting: "héllo <b>", count: "1"}
`

func TestLabelAgreesWithKubectl(t *testing.T) {
	t.Parallel()
	both := write(t, filepath.Join(t.TempDir(), "both.yaml"), labelled)
	single := write(t, filepath.Join(t.TempDir(), "single.yaml"), strings.Split(labelled, "---")[0])
	for _, line := range []string{
		"a=b", "a=", "app=web", "app=shop", "app=shop --overwrite", "app-", "app- --overwrite", "absent-", "a=b a-rather-long-key-",
		"a=b a-", "a", "=b", "a=b=c", "a=-b", "a=b c", "a=" + strings.Repeat("x", 64), "example.com/a=b", "a=b a=c", "",
		"a=b --all", "a=b --all -l c=d", "a=b --all --field-selector c=d", "a=b --dry-run=client", "a=b --dry-run=server",
		"a=b -o name", "a=b -o yaml", "a=b -o json", "app- -o yaml", "app=web -o yaml", "--list -o yaml",
		"ONE a=b --resource-version 7 -o yaml", "ONE --list", "ONE a=b --list",
	} {
		t.Run(line, func(t *testing.T) {
			args := append([]string{"label", "--local", "-f", both}, strings.Fields(line)...)
			if index := slices.Index(args, "ONE"); index >= 0 {
				args[3] = single
				args = slices.Delete(args, index, index+1)
			}
			kubectl := exec.Command("kubectl", args...)
			kubectl.Env = []string{"HOME=" + t.TempDir()}
			want, wantErr := kubectl.Output()
			got, gotErr := kdiff(t, append(args, "--fail-on", "never")...).Output()
			if (wantErr == nil) != (gotErr == nil) {
				t.Fatalf("kubectl: %v, kdiff: %v", wantErr, gotErr)
			}
			objects, _, _ := strings.Cut(string(got), "\n\n")
			if wantErr == nil && !slices.Equal(essence(objects), essence(string(want))) {
				t.Errorf("kubectl prints\n%s\nand kdiff\n%s", want, objects)
			}
		})
	}
}

// essence sorts the lines, since kubectl lists labels in no order. It drops what only kdiff prints:
// that a label is absent, and the separator that makes several documents valid YAML.
func essence(output string) []string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSpace(output), "\n") {
		if line != "---" && !strings.Contains(line, " not found") {
			lines = append(lines, strings.TrimSuffix(line, " (dry run)"))
		}
	}
	slices.Sort(lines)
	return lines
}
