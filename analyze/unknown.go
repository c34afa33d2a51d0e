package analyze

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/kdiff/kdiff/analyze/internal/diff"
	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/manifest"
)

const cipherStart = "ENC["

var (
	variable = regexp.MustCompile(`\$\{[A-Za-z_][^}]*\}`)
	// encodedCipherStart is how cipherStart and the cipher's name begin in base64.
	encodedCipherStart = base64.StdEncoding.EncodeToString([]byte(cipherStart + "AE"))
)

// readable takes out what SOPS adds to a manifest, and makes ciphertext fit where base64 belongs.
func readable(fields manifest.Fields) manifest.Fields {
	if tree.Get(fields, "sops", "mac") == nil {
		return fields
	}
	fields = tree.With(fields, tree.Path("sops"), nil)
	if fields["kind"] == graph.Secret.Kind {
		for key, value := range tree.Strings(fields, "data") {
			if strings.HasPrefix(value, cipherStart) {
				fields = tree.With(fields, tree.Path("data", key), base64.StdEncoding.EncodeToString([]byte(value)))
			}
		}
	}
	return fields
}

func isEncrypted(value tree.Value) bool {
	text := tree.String(value)
	return strings.HasPrefix(text, cipherStart+"AE") || strings.HasPrefix(text, encodedCipherStart)
}

// unknownValues returns the fields, of either manifest, that hold a stand-in for the real value.
func (e *edit) unknownValues() []manifest.Path {
	mayHold := func(o *manifest.Object) bool {
		return o != nil && (bytes.Contains(o.Text, []byte("${")) || bytes.Contains(o.Text, []byte(cipherStart)))
	}
	if !mayHold(e.old) && !mayHold(e.new) {
		return nil
	}
	var paths []manifest.Path
	for _, fields := range []manifest.Fields{e.was, e.now} {
		tree.Walk(fields, func(path manifest.Path, value tree.Value) {
			if isEncrypted(value) || e.isVariable(path, tree.String(value)) {
				paths = append(paths, tree.Named(fields, path))
			}
		})
	}
	slices.SortFunc(paths, func(a, b manifest.Path) int { return strings.Compare(a.String(), b.String()) })
	return paths
}

// isVariable tells a template's ${VAR} from a shell's, where nothing says that it is expanded.
func (e *edit) isVariable(path manifest.Path, text string) bool {
	if !variable.MatchString(text) || path.HasPrefix(lastApplied) {
		return false
	}
	if e.scene.delivery.Substitutes {
		return true
	}
	freeText := slices.ContainsFunc(path, func(step manifest.Step) bool {
		return slices.Contains([]string{"command", "args", "annotations", "stringData"}, step.Field)
	})
	return !freeText && path[len(path)-1].Field != "value" && e.id.GroupKind != graph.ConfigMap &&
		!strings.ContainsAny(variable.ReplaceAllString(text, ""), " \n")
}

// findObscured returns the unknown values that the edit changes and that the verdict could depend on.
func (e *edit) findObscured(unknown []manifest.Path) []diff.Difference {
	var obscured []diff.Difference
	for _, path := range unknown {
		was, _ := tree.At(e.was, path)
		now, _ := tree.At(e.now, path)
		if tree.Equal(was, now) || slices.ContainsFunc(obscured, func(d diff.Difference) bool { return path.HasPrefix(d.Path) }) {
			continue
		}
		excused := slices.ContainsFunc(e.Excused, path.HasPrefix)
		if excused || e.updates() && (e.scene.delivery.Substitutes || isEncrypted(was) || isEncrypted(now)) {
			obscured = append(obscured, diff.Difference{Path: path, Old: was, New: now})
		}
	}
	return obscured
}
