// Package helm renders charts that are on disk with the user's helm program.
package helm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// Program is the user's helm. One that is not Enabled never runs, and leaves charts out.
type Program struct {
	Enabled bool
	// Namespace and KubeVersion are for releases that name none. They may be empty.
	Namespace, KubeVersion string

	versionOnce sync.Once
	version     string
	err         error
}

// Release is a chart with what it is installed with.
type Release struct {
	Dir             string
	Name, Namespace string
	// Values override each other in order.
	Values []Values
	// Flags are further flags of helm template, each in the form --flag=value.
	Flags []string
	// Alone says that nothing in the tree tells how the chart is installed, so any values file in it may be in use.
	Alone bool
}

// Values is the content of a values file.
type Values struct {
	Text []byte
	// Locate is nil where the values have no place of their own.
	Locate render.Locator `json:"-"`
}

// FileValues reads a values file.
func FileValues(file *document.File) Values {
	if len(file.Documents) != 1 {
		return Values{Text: file.Text}
	}
	return Values{Text: file.Text, Locate: file.Documents[0].Locate}
}

// Check returns an error if helm is enabled and cannot be run.
func (p *Program) Check(ctx context.Context) error {
	if !p.Enabled {
		return nil
	}
	p.versionOnce.Do(func() {
		out, err := exec.CommandContext(ctx, "helm", "version", "--short").Output()
		p.version = string(out)
		if err != nil {
			p.err = fmt.Errorf("--enable-helm needs the helm program on PATH: %w", err)
		}
	})
	return p.err
}

// Delivery says how this version of helm upgrades a release.
func (p *Program) Delivery() manifest.Delivery {
	return manifest.Delivery{Applier: manifest.Helm, ClientSide: strings.HasPrefix(p.version, "v3.")}
}

// Render gives the objects of a release, or an omission that says why it cannot.
func (p *Program) Render(ctx context.Context, tree *files.Tree, release Release) render.Result {
	chart, fault := readChart(tree, release.Dir)
	if fault != nil {
		return render.Failure(*fault)
	}
	switch {
	case !p.Enabled:
		return chart.omit(release, "kdiff renders charts only when asked", "pass --enable-helm")
	case len(chart.missing) > 0:
		return chart.omit(release, "its dependency "+chart.missing[0]+" is not on disk", "run helm dependency build "+tree.Display(release.Dir))
	}
	scratch, err := os.MkdirTemp("", "kdiff-helm-")
	if err != nil {
		return render.Failure(*files.Unreadable(chart.place().File, err))
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // A temporary folder that stays does not change the result.
	arguments, err := p.prepare(scratch, chart, release)
	if err != nil {
		return render.Failure(*files.Unreadable(chart.place().File, err))
	}

	// What differs between two renders of one input is generated, and is no change.
	first, err := template(ctx, scratch, arguments)
	if err != nil {
		return render.Failure(chart.explain(err, release))
	}
	if chart.readsClock() {
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	}
	second, err := template(ctx, scratch, arguments)
	if err != nil {
		return render.Failure(chart.explain(err, release))
	}
	return chart.objects(first, second, release)
}

// prepare copies the chart and its values, which may exist only in git, and returns helm's arguments.
func (p *Program) prepare(scratch string, chart *chart, release Release) ([]string, error) {
	content := map[string][]byte{}
	for name, file := range chart.files {
		content["chart/"+name] = file.data
	}
	arguments := append([]string{"template"}, release.Flags...)
	for i, values := range release.Values {
		name := "values-" + strconv.Itoa(i) + ".yaml"
		content[name] = values.Text
		arguments = append(arguments, "--values="+name)
	}
	arguments = append(arguments, "--namespace="+cmp.Or(release.Namespace, p.Namespace, "default"))
	if p.KubeVersion != "" {
		arguments = append(arguments, "--kube-version="+p.KubeVersion)
	}
	if chart.mayFetchSchema() {
		arguments = append(arguments, "--skip-schema-validation")
	}
	for name, data := range content {
		name = filepath.Join(scratch, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, data, 0o600)); err != nil {
			return nil, err
		}
	}
	return append(arguments, "--", cmp.Or(release.Name, "release-name"), "./chart"), nil
}

// template runs helm without the user's cluster, repositories and plugins.
func template(ctx context.Context, scratch string, arguments []string) ([]byte, error) {
	command := exec.CommandContext(ctx, "helm", arguments...)
	command.Dir, command.Env = scratch, os.Environ()
	for _, variable := range []string{"KUBECONFIG", "HELM_PLUGINS", "HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME"} {
		command.Env = append(command.Env, variable+"="+filepath.Join(scratch, "none"))
	}
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	return out, err
}
