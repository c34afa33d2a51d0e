package argocd

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/kustomize"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/internal/strict"
	"github.com/kdiff/kdiff/loader/internal/unit"
	"github.com/kdiff/kdiff/loader/manifest"
)

type source struct {
	RepoURL, TargetRevision, Path, Chart, Ref string
	Name, TagPrefix                           strict.NoEffect
	Plugin                                    tree.Value
	Directory                                 directory
	Kustomize                                 kustomizeOptions
	Helm                                      helmOptions

	at manifest.Path
}

type directory struct {
	Recurse                         bool
	Include, Exclude                string
	Jsonnet, DisableExtensionFilter strict.NotModelled
}

type kustomizeOptions struct {
	Namespace, NamePrefix, NameSuffix           string
	Images, Components                          []string
	CommonLabels, CommonAnnotations             map[string]string
	LabelWithoutSelector, LabelIncludeTemplates bool
	Replicas                                    []struct {
		Name  string
		Count *count
	}
	Patches []types.Patch

	Version, ForceCommonLabels, ForceCommonAnnotations              strict.NoEffect
	CommonAnnotationsEnvsubst, IgnoreMissingComponents, KubeVersion strict.NotModelled
	APIVersions                                                     strict.NotModelled `json:"apiVersions"`
}

// count is a number, which may be in quotes.
type count int64

func (c *count) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(bytes.Trim(text, `"`), (*int64)(c))
}

type helmOptions struct {
	ReleaseName, Values               string
	ValueFiles                        []string
	ValuesObject                      manifest.Fields
	IgnoreMissingValueFiles, SkipCrds bool
	Parameters                        []struct {
		Name, Value string
		ForceString bool
	}

	PassCredentials, Version, SkipTests                          strict.NoEffect
	FileParameters, KubeVersion, Namespace, SkipSchemaValidation strict.NotModelled
	APIVersions                                                  strict.NotModelled `json:"apiVersions"`
}

// unitOf picks the tool by the folder's files, as Argo CD does.
func (app application) unitOf(builder *unit.Builder, s source) *unit.Unit {
	dir, root, found := builder.Folder(s.Path)
	switch {
	// Every repository has a top folder, so that path alone does not say that this one is meant.
	case s.Chart != "" || !found || path.Join(".", s.Path) == ".":
		return app.remoteChart(builder, s)
	case s.Plugin != nil:
		return app.opaque(builder, s, dir, builder.Tree.List(dir), "the input of the Argo CD plugin in "+s.Path, "kdiff runs no plugins")
	case s.Directory == directory{} && helm.IsChart(builder.Tree, dir):
		return app.chart(builder, s, root, dir)
	case s.Directory == directory{} && builder.Kustomization(dir) != nil:
		return builder.Kustomize(kustomize.Request{Dir: dir, Override: app.override(s)})
	}
	names := s.Directory.pick(builder.Tree, dir)
	if slices.ContainsFunc(names, func(name string) bool { return path.Ext(name) == ".jsonnet" }) {
		return app.opaque(builder, s, dir, builder.Tree.List(dir), "the Jsonnet in "+s.Path, "kdiff does not evaluate it")
	}
	return builder.Files(dir, names)
}

func (d directory) pick(tree *files.Tree, dir string) (names []string) {
	for _, name := range tree.List(dir) {
		// In Argo CD's patterns a star also matches a slash.
		flat := strings.NewReplacer("/", "\x00")
		matches := func(pattern string) bool {
			return doublestar.MatchUnvalidated(flat.Replace(pattern), flat.Replace(files.Relative(dir, name)))
		}
		isSource := files.HasManifestExtension(name) || path.Ext(name) == ".jsonnet"
		if isSource && (d.Recurse || files.Parent(name) == dir) && (d.Include == "" || matches(d.Include)) && !matches(d.Exclude) {
			names = append(names, name)
		}
	}
	return names
}

// opaque stands for files that only another program can turn into objects.
func (app application) opaque(builder *unit.Builder, s source, dir string, names []string, subject, reason string) *unit.Unit {
	parts := [][]byte{document.Encode(s.Plugin)}
	for _, name := range names {
		parts = append(parts, builder.Tree.ForDigest(name))
	}
	u := builder.Files(dir, names)
	u.Render = builder.Files(dir, nil).Render
	return u.Then(s.Plugin, func(render.Result) render.Result {
		return render.Result{Omissions: []render.Omission{{
			Subject: subject, Content: render.Digest(parts...), Reason: reason, HoldsObjects: true, Location: app.locator(s.at)(nil),
			Fix: "run argocd app manifests for both revisions, and compare the output with kdiff OLD NEW",
		}}}
	})
}

// remoteChart watches the values files that a chart from elsewhere takes from this repository.
func (app application) remoteChart(builder *unit.Builder, s source) *unit.Unit {
	var names []string
	for _, written := range s.Helm.ValueFiles {
		for _, root := range builder.SourceRoots {
			if name := valuesFile(root, "", written); strings.HasPrefix(written, "$") && builder.Tree.IsFile(name) {
				names = append(names, name)
			}
		}
	}
	if names == nil {
		return nil
	}
	return app.opaque(builder, s, files.Parent(names[0]), names, "the Helm release of "+cmp.Or(s.Chart, s.Path), "its chart is not on disk")
}

// valuesFile resolves an entry of valueFiles, where $name/ and / stand for the top of a repository.
func valuesFile(root, dir, written string) string {
	if _, rest, _ := strings.Cut(written, "/"); strings.HasPrefix(written, "$") || strings.HasPrefix(written, "/") {
		return path.Join(root, rest)
	}
	return path.Join(dir, written)
}

func (app application) chart(builder *unit.Builder, s source, root, dir string) *unit.Unit {
	release := helm.Release{Dir: dir, Name: cmp.Or(s.Helm.ReleaseName, app.object.Name), Namespace: app.Spec.Destination.Namespace}
	var names []string
	for i, written := range s.Helm.ValueFiles {
		name := valuesFile(root, dir, written)
		file, fault := builder.Tree.Open(name)
		switch {
		case fault == nil:
			names, release.Values = append(names, name), append(release.Values, helm.FileValues(file))
		case strings.HasPrefix(written, "$") || strings.Contains(written, "://"):
			return app.opaque(builder, s, dir, helm.Inputs(builder.Tree, dir), "the Helm chart in "+s.Path, "one of its values files is not on disk")
		case !s.Helm.IgnoreMissingValueFiles:
			place := app.locator(s.at.Field("helm", "valueFiles").Item(i))(nil)
			return unit.Fixed(dir, render.Failure(render.FaultAt(place, written+" "+fault.Message)))
		}
	}
	if s.Helm.ValuesObject != nil {
		release.Values = append(release.Values, helm.Values{Text: document.Encode(s.Helm.ValuesObject), Locate: app.locator(s.at.Field("helm", "valuesObject"))})
	} else if s.Helm.Values != "" {
		release.Values = append(release.Values, helm.Values{Text: []byte(s.Helm.Values)})
	}
	for _, parameter := range s.Helm.Parameters {
		flag := "--set="
		if parameter.ForceString {
			flag = "--set-string="
		}
		value := parameter.Value
		if !strings.HasPrefix(value, "{") {
			value = strings.NewReplacer(`\,`, `\,`, ",", `\,`).Replace(value)
		}
		release.Flags = append(release.Flags, flag+parameter.Name+"="+value)
	}
	if !s.Helm.SkipCrds {
		release.Flags = append(release.Flags, helm.IncludeCRDs)
	}
	release.Flags = append(release.Flags, "--skip-tests") // Argo CD applies no test hooks.
	u := builder.Chart(release)
	u.Inputs = append(u.Inputs, names...)
	return u
}

func (app application) override(s source) *kustomize.Override {
	options := s.Kustomize
	spec := types.Kustomization{
		Namespace: options.Namespace, NamePrefix: options.NamePrefix, NameSuffix: options.NameSuffix, Components: options.Components,
		CommonAnnotations: options.CommonAnnotations, Patches: options.Patches,
	}
	if len(options.CommonLabels) > 0 {
		spec.Labels = []types.Label{{Pairs: options.CommonLabels, IncludeSelectors: !options.LabelWithoutSelector, IncludeTemplates: options.LabelIncludeTemplates}}
	}
	for _, replica := range options.Replicas {
		if replica.Count != nil {
			spec.Replicas = append(spec.Replicas, types.Replica{Name: replica.Name, Count: int64(*replica.Count)})
		}
	}
	for _, written := range options.Images {
		spec.Images = append(spec.Images, parseImage(written))
	}
	locate := app.locator(s.at.Field("kustomize"))
	return &kustomize.Override{Spec: spec, Locate: func(at manifest.Path) manifest.Location {
		if len(at) > 0 && at[0].Field == "labels" {
			at = manifest.Path{}.Field("commonLabels", at[len(at)-1].Field)
		}
		return locate(at)
	}}
}

// parseImage reads [name=]image[:tag][@digest].
func parseImage(written string) (image types.Image) {
	name, reference, renames := strings.Cut(written, "=")
	if !renames {
		reference = written
	}
	reference, image.Digest, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndexByte(reference, ':'); colon > strings.LastIndexByte(reference, '/') {
		reference, image.NewTag = reference[:colon], reference[colon+1:]
	}
	if image.Name = reference; renames {
		image.Name, image.NewName = name, reference
	}
	return image
}
