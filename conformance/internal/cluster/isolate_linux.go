package cluster

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

const isolatedMark = "KDIFF_CONFORMANCE_ISOLATED"

// Isolate runs the program again in a network namespace that has only a loopback device, and
// exits with its status. It returns only in that second run, or with an error. Call it first in
// main or TestMain: all that the program starts from then on shares the namespace.
func Isolate() error {
	if os.Getenv(isolatedMark) != "" {
		if err := requireIsolation(); err != nil {
			return err
		}
		return raiseLoopback()
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	again := exec.Command(self, os.Args[1:]...)
	again.Stdin, again.Stdout, again.Stderr = os.Stdin, os.Stdout, os.Stderr
	again.Env = append(os.Environ(), isolatedMark+"=1")
	again.SysProcAttr = diesWithParent()
	again.SysProcAttr.Cloneflags = syscall.CLONE_NEWNET
	if os.Geteuid() != 0 {
		again.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		again.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		again.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	if err := again.Start(); err != nil {
		return fmt.Errorf("cannot make a network namespace; %s: %w", needsPrivilege, err)
	}
	var failed *exec.ExitError
	if err := again.Wait(); errors.As(err, &failed) {
		os.Exit(max(failed.ExitCode(), 1))
	} else if err != nil {
		return err
	}
	os.Exit(0)
	return nil
}

const needsPrivilege = "run as root with CAP_SYS_ADMIN and CAP_NET_ADMIN, or where unprivileged user namespaces are allowed"

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket) //nolint:errcheck // Nothing is sent through the socket.
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
	if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request); err != nil {
		return fmt.Errorf("cannot bring up the loopback device; %s: %w", needsPrivilege, err)
	}
	return nil
}

// diesWithParent keeps a server from outliving a test that panics or times out.
func diesWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
