package helm

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// ChartFile is the file that makes a folder a chart.
const ChartFile = "Chart.yaml"

// maxNesting ends a cycle of local dependencies.
const maxNesting = 8

// chart is a chart's files, with those of its local dependencies where helm would vendor them.
type chart struct {
	tree     *files.Tree
	dir      string
	metadata metadata
	// files are keyed by their path in the chart.
	files map[string]chartFile
	// missing are the dependencies that would have to be downloaded.
	missing []string
}

type chartFile struct {
	name string
	data []byte
}

type metadata struct {
	Name, Version, Type string
	Dependencies        []struct{ Name, Version, Repository string }
}

func readMetadata(tree *files.Tree, dir string) metadata {
	var chart metadata
	data := tree.Peek(path.Join(dir, ChartFile))
	_ = yaml.Unmarshal(data, &chart) //nolint:errcheck // Rendering reports what is wrong with it.
	return chart
}

// IsChart reports whether a folder holds a chart.
func IsChart(tree *files.Tree, dir string) bool { return tree.IsFile(path.Join(dir, ChartFile)) }

// IsLibrary reports whether a chart only lends templates to others.
func IsLibrary(tree *files.Tree, dir string) bool { return readMetadata(tree, dir).Type == "library" }

// Inputs returns the files that a chart's output depends on.
func Inputs(tree *files.Tree, dir string) []string {
	c := &chart{tree: tree, files: map[string]chartFile{}}
	c.gather(dir, "", 0)
	var names []string
	for _, file := range c.files {
		names = append(names, file.name)
	}
	slices.Sort(names)
	return names
}

func readChart(tree *files.Tree, dir string) (*chart, *document.Fault) {
	c := &chart{tree: tree, dir: dir, metadata: readMetadata(tree, dir), files: map[string]chartFile{}}
	c.gather(dir, "", 0)
	for _, key := range slices.Sorted(maps.Keys(c.files)) {
		name := c.files[key].name
		data, err := tree.Read(name)
		if err != nil {
			return nil, files.Unreadable(tree.Display(name), err)
		}
		c.files[key] = chartFile{name, data}
	}
	return c, nil
}

func (c *chart) gather(dir, prefix string, depth int) {
	dir, _, err := c.tree.Resolve(dir)
	if err != nil || depth > maxNesting {
		return
	}
	for _, name := range slices.Concat(c.tree.List(dir), c.tree.Ignored(path.Join(dir, "charts"))) {
		key := prefix + files.Relative(dir, name)
		switch target, isDir, err := c.tree.Resolve(name); {
		case isDir:
			c.gather(target, key+"/", depth+1)
		case err == nil && !isAboutChart(files.Relative(dir, name)):
			c.files[key] = chartFile{name: target}
		}
	}
	for _, dependency := range readMetadata(c.tree, dir).Dependencies {
		vendored := prefix + "charts/" + dependency.Name
		local, isLocal := strings.CutPrefix(dependency.Repository, "file://")
		switch local = c.tree.Join(dir, local); {
		case isLocal && IsChart(c.tree, local):
			// An archive of it would be the same, ignored, file on both sides.
			maps.DeleteFunc(c.files, func(key string, _ chartFile) bool { return isArchiveOf(key, vendored) })
			c.gather(local, vendored+"/", depth+1)
		case !c.holds(vendored, dependency.Version):
			c.missing = append(c.missing, strings.TrimSpace(dependency.Name+" "+dependency.Version))
		}
	}
}

// isAboutChart reports whether a file is about the chart, or about its repository, and no part of it.
func isAboutChart(key string) bool {
	top, _, _ := strings.Cut(key, "/")
	return path.Ext(top) == ".md" || strings.HasPrefix(top, "README") || top == "LICENSE" || top[0] == '.' && top != ".helmignore"
}

var exactVersion = document.Pattern(`^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$`)

func isArchiveOf(key, vendored string) bool {
	version, found := strings.CutPrefix(key, vendored+"-")
	return found && strings.HasSuffix(key, ".tgz") && exactVersion().MatchString(strings.TrimSuffix(version, ".tgz"))
}

// holds reports whether a dependency is vendored. An archive of another version than the one asked for is stale.
func (c *chart) holds(vendored, version string) bool {
	for key := range c.files {
		isCurrent := !exactVersion().MatchString(version) || strings.HasSuffix(key, strings.TrimPrefix(version, "v")+".tgz")
		if key == vendored+"/"+ChartFile || isArchiveOf(key, vendored) && isCurrent {
			return true
		}
	}
	return false
}

func (c *chart) place() manifest.Location {
	return manifest.Location{File: c.tree.Display(path.Join(c.dir, ChartFile)), Line: 1}
}

// digest covers the files whose path in the chart starts with prefix.
func (c *chart) digest(prefix string) []byte {
	var parts [][]byte
	for _, key := range slices.Sorted(maps.Keys(c.files)) {
		if strings.HasPrefix(key, prefix) {
			parts = append(parts, []byte(key), bytes.ReplaceAll(c.files[key].data, []byte("\r\n"), []byte("\n")))
		}
	}
	if parts == nil {
		return nil
	}
	return []byte(render.Digest(parts...))
}

func (c *chart) omit(release Release, reason, fix string) render.Result {
	release.Dir = ""
	return render.Result{Omissions: []render.Omission{{
		Subject: "the Helm chart " + cmp.Or(c.metadata.Name, path.Base(c.dir)), Version: c.metadata.Version,
		Content: render.Digest(c.digest(""), document.Encode(release)),
		Reason:  reason, Fix: fix, HoldsObjects: true, Location: c.place(),
	}}}
}

var (
	remoteSchema  = document.Pattern(`(?i)"\$(?:\w*ref"\s*:\s*"[^#]|schema")|\\u00`)
	standardDraft = document.Pattern(`"\$schema"\s*:\s*"https?://json-schema\.org/(?:draft-0[467]/|draft/20(?:19-09|20-12)/)?schema#?"`)
	clockCall     = document.Pattern(`\{\{[^}]*\bnow\b`)
)

// mayFetchSchema reports whether validating the values might make helm download a schema.
func (c *chart) mayFetchSchema() bool {
	for key, file := range c.files {
		if strings.HasSuffix(key, ".tgz") || path.Base(key) == "values.schema.json" && remoteSchema().Match(standardDraft().ReplaceAll(file.data, nil)) {
			return true
		}
	}
	return false
}

func (c *chart) readsClock() bool {
	for _, file := range c.files {
		if bytes.Contains(file.data, []byte("now")) && clockCall().Match(file.data) {
			return true
		}
	}
	return false
}
