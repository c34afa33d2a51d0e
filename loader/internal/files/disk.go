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
)

// Disk reads a folder, given by its absolute path without links.
type Disk string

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

// Read returns a file's content. It refuses pipes and devices, which might never end.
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
	defer file.Close() //nolint:errcheck // The file is only read.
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

// Resolve follows symbolic links.
func (d Disk) Resolve(name string) (string, bool, error) {
	info, err := os.Stat(d.Absolute(name))
	if err != nil {
		return "", false, err
	}
	target, err := filepath.EvalSymlinks(d.Absolute(name))
	return Relative(string(d), target), info.IsDir(), err
}

// List returns the files below a folder, sorted. A folder that cannot be listed stands for its files, with a final slash.
func (d Disk) List(dir string) []string { return d.walk(dir, func(string, fs.DirEntry) {}) }

func (d Disk) walk(dir string, visit func(name string, entry fs.DirEntry)) []string {
	var names []string
	var enter func(dir string)
	enter = func(dir string) {
		entries, err := os.ReadDir(d.Absolute(dir))
		if errors.Is(err, fs.ErrPermission) {
			names = append(names, dir+"/")
		}
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			visit(name, entry)
			if !entry.IsDir() {
				names = append(names, name)
			} else if entry.Name() != ".git" && entry.Name() != "node_modules" {
				enter(name)
			}
		}
	}
	enter(dir)
	slices.Sort(names)
	return names
}

// IsUnlisted reports whether a name from List stands for a folder that could not be listed.
func IsUnlisted(name string) bool { return strings.HasSuffix(name, "/") }
