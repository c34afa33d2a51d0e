package git

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/kdiff/kdiff/loader/internal/files"
)

// Snapshot is the files.Store of one state of a repository. What git does not track at all,
// ignored files and those outside the repository, is read from disk and is the same in every snapshot.
type Snapshot struct {
	repository *Repository
	disk       files.Disk
	entries    map[string]entry
	names      []string
	folders    map[string]bool
}

func (r *Repository) snapshot(entries map[string]entry) *Snapshot {
	s := &Snapshot{repository: r, disk: files.Disk(r.Root), entries: entries, folders: map[string]bool{".": true}}
	s.names = slices.Sorted(maps.Keys(entries))
	for _, name := range s.names {
		for dir := files.Parent(name); !s.folders[dir]; dir = files.Parent(dir) {
			s.folders[dir] = true
		}
	}
	return s
}

// Changes returns the names whose content may differ between two snapshots.
func Changes(before, after *Snapshot) map[string]bool {
	changed := map[string]bool{}
	for name, now := range after.entries {
		if before.entries[name] != now {
			changed[name] = true
		}
	}
	for name := range before.entries {
		if _, remains := after.entries[name]; !remains {
			changed[name] = true
		}
	}
	return changed
}

// Read implements files.Store.
func (s *Snapshot) Read(name string) ([]byte, error) {
	target, isDir, err := s.Resolve(name)
	switch {
	case err != nil:
		return nil, err
	case isDir:
		return nil, errors.New("is a folder")
	case s.entries[target].id == "":
		return s.disk.Read(target)
	}
	return s.repository.blobs.read(s.entries[target].id)
}

// Resolve implements files.Store.
func (s *Snapshot) Resolve(name string) (string, bool, error) {
	for range files.MaxLinks {
		if s.entries[name].kind == regularFile {
			return name, false, nil
		}
		if s.folders[name] {
			return name, true, nil
		}
		if !files.Within(name, ".") {
			if inside := files.Relative(string(s.disk), s.disk.Absolute(name)); files.Within(inside, ".") {
				name = inside
				continue
			}
			return s.disk.Resolve(name)
		}
		known := name
		for !s.folders[files.Parent(known)] {
			known = files.Parent(known)
		}
		switch found := s.entries[known]; found.kind {
		case submodule:
			return "", false, files.SubmoduleError{Commit: cmp.Or(found.id[:min(len(found.id), 12)], "what is checked out")}
		case symbolicLink:
			target, err := s.readLink(known)
			if err != nil {
				return "", false, err
			}
			name = path.Join(target, name[len(known):])
		default:
			if len(s.Ignored(name)) > 0 {
				return s.disk.Resolve(name)
			}
			return "", false, fs.ErrNotExist
		}
	}
	return "", false, files.ErrLinkLoop
}

func (s *Snapshot) readLink(name string) (target string, err error) {
	if id := s.entries[name].id; id == "" {
		target, err = os.Readlink(s.disk.Absolute(name))
	} else {
		var data []byte
		data, err = s.repository.blobs.read(id)
		target = string(data)
	}
	if filepath.IsAbs(target) {
		return files.Relative(string(s.disk), target), err
	}
	return path.Join(files.Parent(name), filepath.ToSlash(target)), err
}

// List implements files.Store.
func (s *Snapshot) List(dir string) []string {
	if !files.Within(dir, ".") {
		return s.disk.List(dir)
	}
	return files.Below(s.names, dir)
}

// Lists implements files.Store.
func (s *Snapshot) Lists(name string) bool { return s.entries[name].kind != 0 }

// Ignored implements files.Store.
func (s *Snapshot) Ignored(name string) []string {
	if _, err := os.Lstat(s.disk.Absolute(name)); err != nil || !files.Within(name, ".") {
		return nil
	}
	return s.repository.ignored.Get(name, func() []string {
		names, _ := s.repository.records("ls-files", "--others", "--ignored", "--exclude-standard", "-z", "--", name) //nolint:errcheck // A file that is then not found is reported as missing.
		return names
	})
}

// Prefetch implements files.Store.
func (s *Snapshot) Prefetch(names []string) {
	var ids []string
	for _, name := range names {
		if found := s.entries[name]; found.id != "" && found.kind != submodule {
			ids = append(ids, found.id)
		}
	}
	s.repository.blobs.fetch(ids)
}
