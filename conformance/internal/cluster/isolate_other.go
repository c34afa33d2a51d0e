//go:build !linux

package cluster

import (
	"errors"
	"syscall"
)

// Isolate fails, since only Linux has network namespaces.
func Isolate() error {
	return errors.New("a real API server is run only on Linux, in a network namespace")
}

func diesWithParent() *syscall.SysProcAttr { return nil }
