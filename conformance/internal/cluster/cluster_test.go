package cluster

import (
	"strings"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

func TestKubectlWritesToEtcd(t *testing.T) {
	c := New(t, "--storage-media-type=application/json")
	if said, err := c.Command("kubectl", "create", "configmap", "probe", "--from-literal=a=b").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	stored, err := c.Stored()
	if got := string(stored["/registry/configmaps/default/probe"]); err != nil || !strings.Contains(got, `"data":{"a":"b"}`) {
		t.Errorf("etcd holds %q, %v", got, err)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	if _, err := Start("--no-such-flag"); err == nil || !strings.Contains(err.Error(), "no-such-flag") {
		t.Errorf("with a bad flag: %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := Start(); err == nil || !strings.Contains(err.Error(), "on PATH") {
		t.Errorf("without the programs: %v", err)
	}
}
