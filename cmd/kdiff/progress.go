package main

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// progress is one line on a terminal, which appears only once a run has proved to be long.
type progress struct {
	out   io.Writer
	mutex sync.Mutex
	next  time.Time
	shown bool
}

const clearLine = "\r\x1b[K"

func newProgress(out io.Writer) *progress {
	return &progress{out: out, next: time.Now().Add(700 * time.Millisecond)}
}

func (p *progress) show(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if now := time.Now(); now.After(p.next) {
		p.next, p.shown = now.Add(100*time.Millisecond), true
		_, _ = fmt.Fprintf(p.out, "%srendered %d of %d targets", clearLine, done, total) //nolint:errcheck // Progress is not worth failing a run for.
	}
}

func (p *progress) clear() {
	if p.shown {
		_, _ = io.WriteString(p.out, clearLine) //nolint:errcheck // Progress is not worth failing a run for.
	}
}
