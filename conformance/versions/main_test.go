// Package versions compares what kdiff knows of each release with the kube-apiserver on PATH, as itself and as
// each release that it can emulate.
package versions

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/kdiff/kdiff/analyze/conformance/internal/cluster"
	"github.com/kdiff/kdiff/internal/release"
)

func TestMain(m *testing.M) { cluster.Main(m) }

func installedRelease(t *testing.T) release.Minor {
	said, err := exec.Command("kube-apiserver", "--version").Output()
	if err != nil {
		t.Fatalf("conformance needs kube-apiserver on PATH: %v", err)
	}
	binary, err := release.Parse(strings.TrimPrefix(string(said), "Kubernetes "))
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

func TestReleases(t *testing.T) {
	binary := installedRelease(t)
	for emulated := binary; ; emulated-- {
		server, err := release.NewServer(binary, release.ServerFlags{EmulatedVersion: emulated.String()})
		var flags []string
		if emulated < binary {
			flags = []string{"--emulated-version=" + emulated.String()}
		}
		if err != nil {
			if binary > release.OldestModelled {
				expectRefusal(t, flags)
			}
			return
		}
		t.Run(emulated.String(), func(t *testing.T) {
			c := cluster.New(t, flags...)
			t.Run("served", func(t *testing.T) { compareServed(t, c, server) })
			t.Run("storage", func(t *testing.T) { compareStorage(t, c, server) })
			if emulated >= release.OldestModelled {
				t.Run("fields", func(t *testing.T) { compareFields(t, c, server) })
			}
			// Custom resources are judged by a release alone, and not by the binary that stands in for it.
			if emulated == binary && binary >= release.OldestModelled {
				t.Run("CEL functions", func(t *testing.T) { compareFunctions(t, c, binary) })
				t.Run("ratcheting", func(t *testing.T) { compareRatcheting(t, c, binary) })
			}
		})
		t.Run(emulated.String()+" with optional APIs", func(t *testing.T) {
			// A server that emulates another cannot turn on alpha features, and does not start with every beta one.
			optional := []string{"--runtime-config=api/beta=true", "--feature-gates=VolumeAttributesClass=true"}
			if emulated == binary {
				optional = []string{"--runtime-config=api/all=true", "--feature-gates=AllBeta=true,AllAlpha=true"}
			}
			compareStorage(t, cluster.New(t, append(optional, flags...)...), server)
		})
	}
}

func expectRefusal(t *testing.T, flags []string) {
	c, err := cluster.Start(flags...)
	if err == nil {
		c.Stop()
	}
	if err == nil || !strings.Contains(err.Error(), "emulation version") {
		t.Errorf("kdiff refuses %s, and the server says: %v", flags, err)
	}
}
