package git

import (
	"bufio"
	"errors"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/kdiff/kdiff/loader/internal/files"
)

var errMissingObject = errors.New("git lacks the content of a file in one of the revisions, and kdiff does not fetch; " +
	"in a partial clone, run git diff on the two revisions first, or clone without --filter")

// blobs reads each object once, through one git process that starts when it is needed, and again after close.
type blobs struct {
	command func() *exec.Cmd

	mutex   sync.RWMutex
	known   map[string]blob
	process *exec.Cmd
	ask     io.WriteCloser
	answers *bufio.Reader
	// err ends all further reading.
	err error
}

type blob struct {
	data []byte
	err  error
}

func (b *blobs) read(id string) ([]byte, error) {
	b.mutex.RLock()
	found, isKnown := b.known[id]
	b.mutex.RUnlock()
	if !isKnown {
		b.fetch([]string{id})
		return b.read(id)
	}
	return found.data, found.err
}

// fetch asks for all objects at once, which saves a round trip for each.
func (b *blobs) fetch(ids []string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.known == nil {
		b.known = map[string]blob{}
	}
	var wanted []string
	for _, id := range ids {
		if _, isKnown := b.known[id]; !isKnown {
			b.known[id] = blob{err: errMissingObject}
			wanted = append(wanted, id)
		}
	}
	if b.process == nil && b.err == nil && len(wanted) > 0 {
		b.err = b.start()
	}
	if b.err != nil || len(wanted) == 0 {
		return
	}
	go io.WriteString(b.ask, strings.Join(wanted, "\n")+"\n") //nolint:errcheck // A failed write shows as a missing answer.
	for _, id := range wanted {
		found, ok := b.next()
		if !ok {
			b.err = errMissingObject
			return
		}
		b.known[id] = found
	}
}

func (b *blobs) start() (err error) {
	process := b.command()
	if b.ask, err = process.StdinPipe(); err != nil {
		return err
	}
	answers, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	b.process, b.answers = process, bufio.NewReaderSize(answers, 64<<10)
	return nil
}

// next reads "ID blob SIZE", the content and a line end.
func (b *blobs) next() (blob, bool) {
	header, err := b.answers.ReadString('\n')
	if err != nil {
		return blob{}, false
	}
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
	if err != nil {
		return blob{}, false
	}
	if size > files.MaxSize {
		_, err = b.answers.Discard(size + 1)
		return blob{err: files.ErrTooLarge}, err == nil
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(b.answers, data)
	return blob{data: data[:size:size]}, err == nil
}

func (b *blobs) close() error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.process != nil {
		_ = b.process.Process.Kill() //nolint:errcheck // It may have ended already, or be blocked on answers that nobody will read.
		_ = b.process.Wait()         //nolint:errcheck // It was killed, so it always fails.
		b.process = nil
	}
	return b.err
}
