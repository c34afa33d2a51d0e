// Package cluster runs a real etcd and kube-apiserver, found on PATH, with no controllers.
//
// Manifests hold webhooks and APIServices that a server would call, so it runs only where there
// is no network. A test package needs
//
//	func TestMain(m *testing.M) { cluster.Main(m) }
//
// and then calls New for each server. Other programs call Isolate, then Start.
package cluster

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// statefulAdmission calls out, or depends on what else a cluster holds.
var statefulAdmission = []string{
	"MutatingAdmissionWebhook", "ValidatingAdmissionWebhook", "ValidatingAdmissionPolicy",
	"DefaultIngressClass", "DefaultStorageClass", "DefaultTolerationSeconds", "LimitRanger", "NamespaceLifecycle",
	"PersistentVolumeClaimResize", "PodSecurity", "Priority", "ResourceQuota", "RuntimeClass", "ServiceAccount",
	"StorageObjectInUseProtection", "TaintNodesByCondition",
}

const admissionFlag = "--enable-admission-plugins="

// Admission returns the flag that turns on plugins which depend on other objects. Webhooks stay off.
func Admission(plugins ...string) string { return admissionFlag + strings.Join(plugins, ",") }

// disabledAdmission leaves out what the flags turn on, since the server refuses a plugin that is both on and off.
func disabledAdmission(flags []string) []string {
	var enabled []string
	for _, flag := range flags {
		if plugins, has := strings.CutPrefix(flag, admissionFlag); has {
			enabled = append(enabled, strings.Split(plugins, ",")...)
		}
	}
	return slices.DeleteFunc(slices.Clone(statefulAdmission), func(plugin string) bool {
		return slices.Contains(enabled, plugin) && !strings.HasSuffix(plugin, "Webhook")
	})
}

const startLimit = 2 * time.Minute

// Cluster is a running API server. Several can run at once.
type Cluster struct {
	// Config belongs to an administrator. It has no rate limit and drops warnings.
	Config *rest.Config
	// Kubeconfig is the name of a file that says the same.
	Kubeconfig string

	dir, etcdURL string
	processes    []*process
}

// Main runs a package's tests in isolation.
func Main(m *testing.M) {
	if err := Isolate(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// New starts a cluster that lasts as long as the test.
func New(t testing.TB, flags ...string) *Cluster {
	t.Helper()
	c, err := Start(flags...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Stop)
	return c
}

// Start returns once the server is ready. It passes flags to kube-apiserver, after its own.
func Start(flags ...string) (*Cluster, error) {
	if err := requireIsolation(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "kdiff-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir, Kubeconfig: filepath.Join(dir, "kubeconfig")}
	if err := c.start(flags); err != nil {
		c.Stop()
		return nil, err
	}
	return c, nil
}

// Stop ends the servers and removes their files.
func (c *Cluster) Stop() {
	for _, p := range slices.Backward(c.processes) {
		p.stop()
	}
	_ = os.RemoveAll(c.dir) //nolint:errcheck // A temporary folder that stays changes no result.
}

// Command prepares a client such as kubectl or helm, with its settings and caches kept to this cluster.
func (c *Cluster) Command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.dir, "KUBECONFIG=" + c.Kubeconfig}
	return command
}

func requireIsolation() error {
	devices, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, device := range devices {
		// Some kernels put unconfigured tunnel devices in every namespace.
		if device.Flags&net.FlagLoopback == 0 && device.Flags&net.FlagUp != 0 {
			return fmt.Errorf("a server could reach the network through %s: call cluster.Main or cluster.Isolate first", device.Name)
		}
	}
	return nil
}

func (c *Cluster) start(flags []string) error {
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	c.etcdURL = "http://127.0.0.1:" + ports[0]
	c.Config = &rest.Config{
		Host: "https://127.0.0.1:" + ports[2], BearerToken: rand.Text(),
		TLSClientConfig: rest.TLSClientConfig{Insecure: true}, QPS: -1, WarningHandler: rest.NoWarnings{},
	}
	key, tokens := filepath.Join(c.dir, "signing.key"), filepath.Join(c.dir, "tokens")
	if err := errors.Join(writeKey(key), c.writeKubeconfig(),
		os.WriteFile(tokens, []byte(c.Config.BearerToken+",admin,admin,system:masters\n"), 0o600)); err != nil {
		return err
	}
	if err := c.run("etcd", "--data-dir="+filepath.Join(c.dir, "etcd"), "--unsafe-no-fsync", "--listen-client-urls="+c.etcdURL,
		"--advertise-client-urls="+c.etcdURL, "--listen-peer-urls=http://127.0.0.1:"+ports[1]); err != nil {
		return err
	}
	if err := c.run("kube-apiserver", append([]string{
		"--etcd-servers=" + c.etcdURL, "--cert-dir=" + c.dir, "--secure-port=" + ports[2],
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--token-auth-file=" + tokens, "--service-account-issuer=https://localhost",
		"--service-account-key-file=" + key, "--service-account-signing-key-file=" + key,
		"--service-cluster-ip-range=10.96.0.0/12", "--allow-privileged", "--watch-cache=false",
		"--enable-priority-and-fairness=false", "--disable-admission-plugins=" + strings.Join(disabledAdmission(flags), ","),
	}, flags...)...); err != nil {
		return err
	}
	return c.awaitReady()
}

func (c *Cluster) awaitReady() error {
	client, err := discovery.NewDiscoveryClientForConfig(c.Config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), startLimit)
	defer cancel()
	get := func(path string) error { return client.RESTClient().Get().AbsPath(path).MaxRetries(0).Do(ctx).Error() }
	// The server's own Service comes last, and shows that addresses can be allocated.
	for get("/readyz") != nil || get("/api/v1/namespaces/default/services/kubernetes") != nil {
		for _, p := range c.processes {
			if p.hasEnded() {
				return p.failure("ended")
			}
		}
		if ctx.Err() != nil {
			return c.processes[len(c.processes)-1].failure("was not ready after " + startLimit.String())
		}
		time.Sleep(100 * time.Millisecond)
	}
	return nil
}

func (c *Cluster) writeKubeconfig() error {
	const name = "conformance"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: c.Config.Host, InsecureSkipTLSVerify: true}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: c.Config.BearerToken}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, c.Kubeconfig)
}

func writeKey(name string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	encoded, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		return err
	}
	return os.WriteFile(name, pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded}), 0o600)
}
