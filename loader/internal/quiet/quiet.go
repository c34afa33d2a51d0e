// Package quiet silences the warnings that kustomize and Helm print. They have no switch for it, and
// what they print can quote a value.
package quiet

import (
	"io"
	"log"
	"os"
	"sync"
)

// silencer points one stream elsewhere for as long as anyone needs that.
type silencer struct {
	sync.Mutex
	users   int
	restore func()
}

func (s *silencer) hold(silence func() (restore func())) (release func()) {
	s.Lock()
	defer s.Unlock()
	if s.users++; s.users == 1 {
		s.restore = silence()
	}
	return func() {
		s.Lock()
		defer s.Unlock()
		if s.users--; s.users == 0 {
			s.restore()
		}
	}
}

var logger, stderr silencer

// Log silences the standard logger until release is called.
//
//nolint:forbidigo // The logger is only switched off and on.
func Log() (release func()) {
	return logger.hold(func() func() {
		was := log.Writer()
		log.SetOutput(io.Discard)
		return func() { log.SetOutput(was) }
	})
}

// Stderr silences os.Stderr until release is called.
//
//nolint:forbidigo // The stream is only switched off and on.
func Stderr() (release func()) {
	return stderr.hold(func() func() {
		was := os.Stderr
		os.Stderr = nil // Writing to a nil file fails quietly.
		return func() { os.Stderr = was }
	})
}
