package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/loader/internal/parallel"
)

// Disk is the Store of a folder, given by its absolute path without links.
type Disk string

// OnDisk returns the tree of a folder as the user named it.
func OnDisk(dir string) (*Tree, error) {
	root, err := RealPath(dir)
	if err != nil {
		return nil, err
	}
	return &Tree{Store: &remembered{Store: Disk(root)}, Root: root, Label: filepath.ToSlash(dir)}, nil
}

// RealPath makes name absolute and free of links.
func RealPath(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// Absolute gives the operating system's path for name.
func (d Disk) Absolute(name string) string { return filepath.Join(string(d), filepath.FromSlash(name)) }

// Read implements Store. It refuses pipes and devices, which might never end.
func (d Disk) Read(name string) ([]byte, error) {
	if info, err := os.Stat(d.Absolute(name)); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, errors.New("not a regular file")
	}
	return ReadFile(d.Absolute(name))
}

// ReadFile reads a file or a pipe of at most MaxSize.
func ReadFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return ReadAll(file, info.Size())
}

// ReadAll reads a stream of at most MaxSize, which is expected to hold size bytes.
func ReadAll(reader io.Reader, size int64) ([]byte, error) {
	if size > MaxSize {
		return nil, ErrTooLarge
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(reader, MaxSize+1)); err != nil {
		return nil, err
	}
	if buffer.Len() > MaxSize {
		return nil, ErrTooLarge
	}
	return buffer.Bytes(), nil
}

// Resolve implements Store.
func (d Disk) Resolve(name string) (string, bool, error) {
	info, err := os.Stat(d.Absolute(name))
	if err != nil {
		return "", false, err
	}
	target, err := filepath.EvalSymlinks(d.Absolute(name))
	return Relative(string(d), target), info.IsDir(), err
}

// List implements Store. A folder that cannot be listed stands for its files, with a final slash.
func (d Disk) List(dir string) []string {
	var names []string
	var walk func(dir string)
	walk = func(dir string) {
		entries, err := os.ReadDir(d.Absolute(dir))
		if errors.Is(err, fs.ErrPermission) {
			names = append(names, dir+"/")
		}
		for _, entry := range entries {
			switch name := path.Join(dir, entry.Name()); {
			case !entry.IsDir():
				names = append(names, name)
			case entry.Name() != ".git" && entry.Name() != "node_modules":
				walk(name)
			}
		}
	}
	walk(dir)
	slices.Sort(names)
	return names
}

// IsUnlisted reports whether a name from List stands for a folder that could not be listed.
func IsUnlisted(name string) bool { return strings.HasSuffix(name, "/") }

// Ignored implements Store.
func (Disk) Ignored(string) []string { return nil }

// Prefetch implements Store.
func (Disk) Prefetch([]string) {}

// Empty is the Store of a side that has no files.
type Empty struct{ Disk }

// Read implements Store.
func (Empty) Read(string) ([]byte, error) { return nil, fs.ErrNotExist }

// Resolve implements Store.
func (Empty) Resolve(string) (string, bool, error) { return "", false, fs.ErrNotExist }

// List implements Store.
func (Empty) List(string) []string { return nil }

// remembered is a Store that asks the disk only once about each name.
type remembered struct {
	Store
	contents parallel.Memo[string, content]
	targets  parallel.Memo[string, target]
}

type content struct {
	data []byte
	err  error
}

type target struct {
	name  string
	isDir bool
	err   error
}

func (r *remembered) Read(name string) ([]byte, error) {
	found := r.contents.Get(name, func() (c content) {
		c.data, c.err = r.Store.Read(name)
		return c
	})
	return found.data, found.err
}

func (r *remembered) Resolve(name string) (string, bool, error) {
	found := r.targets.Get(name, func() (t target) {
		t.name, t.isDir, t.err = r.Store.Resolve(name)
		return t
	})
	return found.name, found.isDir, found.err
}

func (r *remembered) Prefetch(names []string) {
	parallel.Each(names, func(name string) { _, _ = r.Read(name) })
}
