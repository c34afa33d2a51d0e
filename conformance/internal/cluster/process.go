package cluster

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
)

// process is a server whose output goes to a file.
type process struct {
	command *exec.Cmd
	log     string
	ended   chan struct{}
}

func (c *Cluster) run(name string, args ...string) error { return c.Run(c.Command(name, args...)) }

// Dir is a folder that lasts as long as the cluster.
func (c *Cluster) Dir() string { return c.dir }

// Run starts a further server, such as a controller, which stops with the cluster.
func (c *Cluster) Run(command *exec.Cmd) error {
	output, err := os.CreateTemp(c.dir, filepath.Base(command.Path)+"-*.log")
	if err != nil {
		return err
	}
	defer output.Close() //nolint:errcheck // The process has its own copy of the file.
	p := &process{command: command, log: output.Name(), ended: make(chan struct{})}
	p.command.Stdout, p.command.Stderr, p.command.SysProcAttr = output, output, diesWithParent()
	if err := p.command.Start(); err != nil {
		return fmt.Errorf("conformance needs %s on PATH: %w", command.Args[0], err)
	}
	go func() {
		_ = p.command.Wait() //nolint:errcheck // Its log says why it ended.
		close(p.ended)
	}()
	c.processes = append(c.processes, p)
	return nil
}

func (p *process) stop() {
	_ = p.command.Process.Kill() //nolint:errcheck // It may have ended already.
	<-p.ended
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (p *process) failure(what string) error {
	output, _ := os.ReadFile(p.log) //nolint:errcheck // The log only adds detail to an error.
	return fmt.Errorf("%s %s; the end of its log:\n%s", p.command.Args[0], what, output[max(0, len(output)-2000):])
}

var portsTried atomic.Int32

// freePorts never gives a port twice, and stays below those that the kernel hands to clients.
func freePorts(count int) ([]string, error) {
	const first, limit = 20000, 30000
	var ports []string
	for len(ports) < count {
		port := first + int(portsTried.Add(1))
		if port >= limit {
			return nil, fmt.Errorf("no free port between %d and %d", first, limit)
		}
		if listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			_ = listener.Close() //nolint:errcheck // The server that is given the port reports if it is taken.
			ports = append(ports, strconv.Itoa(port))
		}
	}
	return ports, nil
}
