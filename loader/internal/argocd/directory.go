package argocd

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/strict"
	"github.com/kdiff/kdiff/loader/internal/unit"
)

type directory struct {
	Recurse                bool
	Include, Exclude       string
	Jsonnet                tree.Value
	DisableExtensionFilter strict.NotModelled
}

// skipMark makes Argo CD pass over a file.
const skipMark = "+argocd:skip-file-rendering"

func (app *application) directory(builder *unit.Builder, s source, dir string) *unit.Unit {
	names := lists.Filter(builder.Tree.List(dir), func(name string) bool {
		d, inner := s.Directory, files.Relative(dir, name)
		isSource := files.HasManifestExtension(name) || path.Ext(name) == ".jsonnet"
		return isSource && (d.Recurse || files.Parent(name) == dir) && (d.Include == "" || matches(d.Include, inner)) && !matches(d.Exclude, inner)
	})
	if slices.ContainsFunc(names, func(name string) bool { return path.Ext(name) == ".jsonnet" }) {
		return app.opaque(builder, s, dir, "the Jsonnet in "+s.Path, "kdiff does not evaluate it")
	}
	u := builder.Files(dir, names)
	u.Render = func(render.Setting) (result render.Result) {
		for _, name := range names {
			if !bytes.Contains(builder.Tree.Peek(name), []byte(skipMark)) {
				result.Add(render.Found(builder.Tree, name))
			}
		}
		return result
	}
	return u
}

// matches applies one of Argo CD's patterns, in which a star also matches a slash.
func matches(pattern, name string) bool {
	flat := strings.NewReplacer("/", "\x00")
	return doublestar.MatchUnvalidated(flat.Replace(pattern), flat.Replace(name))
}
