package apply

import (
	"slices"

	"github.com/kdiff/kdiff/analyze/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

// unknowns are a request's placeholders.
type unknowns struct {
	// given are the paths as the request has them, and named the same with their items named.
	given, named []manifest.Path
	leftOut      []manifest.Path
	excused      []manifest.Path
}

func newUnknowns(request Request) *unknowns {
	u := &unknowns{given: request.Unknown}
	for _, path := range request.Unknown {
		source := request.New
		if _, found := tree.At(source, path); !found {
			source = request.Old
		}
		u.named = append(u.named, tree.Named(source, path))
	}
	return u
}

// leaveOutUndecodable removes such placeholders from both sides, so that they read as no change.
func (w *write) leaveOutUndecodable() {
	if len(w.Unknown) == 0 {
		return
	}
	for _, side := range []manifest.Fields{w.New, w.Old} {
		if side == nil {
			continue
		}
		_, faults := w.resource.read(side, nil)
		// Later items go first, so that the indexes of earlier ones hold.
		for _, f := range slices.Backward(faults) {
			path := tree.Named(side, f.Path)
			if w.unknown.cover(func(unknown manifest.Path) bool { return path.HasPrefix(unknown) }) {
				w.unknown.leftOut = append(w.unknown.leftOut, path)
			}
		}
	}
	for _, path := range w.unknown.leftOut {
		w.New = tree.With(w.New, path, nil)
		if w.Old != nil && !isExport(w.Old) {
			w.Old = tree.With(w.Old, path, nil)
		}
	}
}

// cover excuses the placeholders that match, and reports whether there are any.
func (u *unknowns) cover(matches func(unknown manifest.Path) bool) bool {
	found := false
	for index, unknown := range u.named {
		if !matches(unknown) {
			continue
		}
		found = true
		if !slices.ContainsFunc(u.excused, func(path manifest.Path) bool { return samePath(path, u.given[index]) }) {
			u.excused = append(u.excused, u.given[index])
		}
	}
	return found
}

// excuse names the faults' list items after source, and sets aside those that rest on a placeholder.
func (u *unknowns) excuse(faults []fault, source manifest.Fields) []fault {
	var kept []fault
	for _, f := range faults {
		f.Path = tree.Named(source, f.Path)
		if len(u.named) == 0 || !u.explain(f, source) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (u *unknowns) explain(f fault, source manifest.Fields) bool {
	if f.Cause == Immutable && len(f.reads) > 0 {
		return !slices.ContainsFunc(f.reads, func(changed manifest.Path) bool { return !u.cover(tree.Named(source, changed).HasPrefix) })
	}
	return u.cover(func(unknown manifest.Path) bool {
		// The fault may be that a map or list lacks the value that was left out.
		missed := len(unknown) == len(f.Path)+1 && unknown.HasPrefix(f.Path) && slices.ContainsFunc(u.leftOut, unknown.HasPrefix)
		// A CRD's rule does not say what it read.
		inRule := f.wholeValue && unknown.HasPrefix(f.Path)
		return missed || inRule || f.Path.HasPrefix(unknown) ||
			slices.ContainsFunc(f.reads, func(read manifest.Path) bool { return overlap(tree.Named(source, read), unknown) })
	})
}
