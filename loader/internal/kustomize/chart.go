package kustomize

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/kdiff/kdiff/internal/kube"
	"github.com/kdiff/kdiff/internal/tree"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// chartOf reads the configuration of the built-in chart generator. The globals are nil for any other plugin.
func chartOf(config tree.Value) (types.HelmChart, *types.HelmGlobals, error) {
	if tree.String(config, "kind") != "HelmChartInflationGenerator" {
		return types.HelmChart{}, nil, nil
	}
	chart, err := document.Convert[types.HelmChart](config)
	return chart, &types.HelmGlobals{ChartHome: tree.String(config, "chartHome")}, err
}

// chartFolder returns where kustomize looks for a chart before it would download it.
func (x *Index) chartFolder(dir string, chart types.HelmChart, globals *types.HelmGlobals) string {
	home := x.Tree.Join(dir, cmp.Or(cmp.Or(globals, &types.HelmGlobals{}).ChartHome, types.HelmDefaultHome))
	if chart.Version != "" && chart.Repo != "" {
		home = path.Join(home, chart.Name+"-"+chart.Version)
	}
	return path.Join(home, chart.Name)
}

func (p *plan) renderCharts(l *layer) {
	for _, chart := range l.spec.HelmCharts {
		p.renderChart(l, chart, l.spec.HelmGlobals)
	}
	l.spec.HelmCharts, l.spec.HelmGlobals = nil, nil
}

// renderChart hands a chart's objects to kustomize as a resource file, so that kustomize never runs helm.
func (p *plan) renderChart(l *layer, chart types.HelmChart, globals *types.HelmGlobals) {
	release := helm.Release{
		Dir: p.chartFolder(l.dir, chart, globals), Name: chart.ReleaseName, Namespace: cmp.Or(chart.Namespace, l.namespace),
		Flags: flagsOf(chart),
	}
	release.Values = p.valuesOf(l, chart, release.Dir)
	if !helm.IsChart(p.Tree, release.Dir) {
		address, _ := describeRemote(chart.Repo)
		l.omit(cmp.Or(chart.Version, chart.Name), render.Omission{
			Subject: "the Helm chart " + chart.Name, Version: chart.Version, HoldsObjects: true,
			Content: render.Digest(document.Encode(chart), document.Encode(release.Values)), Reason: "it is not on disk",
			Fix: "pull it from " + cmp.Or(address, "its repository") + " into " + p.Tree.Display(release.Dir) + " and pass --enable-helm",
		})
		return
	}
	result := p.Helm.Render(p.ctx, p.Tree, release)
	for _, fault := range result.Faults {
		p.failWith(fault)
	}
	for _, omission := range result.Omissions {
		if omission.HoldsObjects {
			l.omit(chart.Name, omission)
		}
	}
	var text []byte
	for _, object := range result.Objects {
		fields := kube.Peek(object)
		text = slices.Concat(text, []byte("---\n"), document.Encode(markGenerated(fields)))
	}
	name := ".kdiff-chart-" + strconv.Itoa(len(p.virtual)) + ".yaml"
	p.virtual[path.Join(l.dir, name)] = text
	l.spec.Resources = append(l.spec.Resources, name)
	l.objects = append(l.objects, result.Objects...)
}

// markGenerated adds the mark by which kustomize leaves the namespace of a chart's objects alone.
func markGenerated(fields manifest.Fields) manifest.Fields {
	annotations := manifest.Fields{konfig.HelmGeneratedAnnotation: "true"}
	written, _ := tree.Get(fields, "metadata", "annotations").(manifest.Fields)
	maps.Copy(annotations, written)
	return tree.With(fields, tree.Path("metadata", "annotations"), annotations)
}

func flagsOf(chart types.HelmChart) (flags []string) {
	add := func(isSet bool, flag string) {
		if isSet {
			flags = append(flags, flag)
		}
	}
	add(chart.IncludeCRDs, helm.IncludeCRDs)
	add(chart.SkipHooks, "--no-hooks")
	add(chart.SkipTests, "--skip-tests")
	add(chart.KubeVersion != "", "--kube-version="+chart.KubeVersion)
	add(chart.NameTemplate != "", "--name-template="+chart.NameTemplate)
	for _, version := range chart.ApiVersions {
		add(true, "--api-versions="+version)
	}
	return flags
}

func (p *plan) valuesOf(l *layer, chart types.HelmChart, chartDir string) []helm.Values {
	read := func(paths ...string) (values []helm.Values) {
		for _, written := range paths {
			if name, _, found := p.resolve(l, written, false); found {
				values = append(values, helm.FileValues(p.openYAML(name)))
			}
		}
		return values
	}
	var values []helm.Values
	if chart.ValuesFile != "" {
		values = read(chart.ValuesFile)
	} else if file, fault := p.Tree.Open(path.Join(chartDir, "values.yaml")); fault == nil {
		values = append(values, helm.FileValues(file))
	}
	if len(chart.ValuesInline) > 0 {
		inline := []helm.Values{{Text: document.Encode(chart.ValuesInline), Locate: l.inlineValues(chart)}}
		switch chart.ValuesMerge {
		case "replace":
			values = inline
		case "merge":
			values = append(inline, values...)
		default:
			values = append(values, inline...)
		}
	}
	return append(values, read(chart.AdditionalValuesFiles...)...)
}

func (l *layer) inlineValues(chart types.HelmChart) render.Locator {
	written := l.written[0]
	i := slices.IndexFunc(written.spec.HelmCharts, func(other types.HelmChart) bool {
		return other.Name == chart.Name && other.ReleaseName == chart.ReleaseName
	})
	if i < 0 {
		return nil
	}
	return func(at manifest.Path) manifest.Location {
		return written.locate(append(manifest.Path{}.Field("helmCharts").Item(i).Field("valuesInline"), at...))
	}
}
