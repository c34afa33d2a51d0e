package loader_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kdiff/kdiff/loader"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// marker stands in the testdata wherever a value must never be shown.
const marker = "hunter2"

func TestMain(m *testing.M) {
	// The tests may run inside a hook of another repository.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_SYSTEM", os.DevNull)
	os.Exit(m.Run())
}

// TestHistories plays each archive in testdata as the history of a repository. Its entries are:
//
//	NAME             a file
//	edit NAME        pairs of lines, the text before and after, with \n for a line break
//	rm NAME, mv FROM TO, ln TARGET NAME
//	commit           the end of a change that is not checked
//	want TITLE       the end of a change, and its description
//	options          the options from here on
func TestHistories(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			check(t, err)
			play(t, archive)
			if *update {
				check(t, os.WriteFile(name, txtar.Format(archive), 0o644))
			}
		})
	}
}

func play(t *testing.T, archive *txtar.Archive) {
	repo := newRepository(t)
	repo.commit()
	var options loader.Options
	var paths []string
	isWhole := true
	var everything map[string]string
	for i, entry := range archive.Files {
		verb, rest, _ := strings.Cut(entry.Name, " ")
		first, second, _ := strings.Cut(rest, " ")
		switch verb {
		case "options":
			options, paths = parseOptions(t, repo, string(entry.Data))
			isWhole = len(entry.Data) == 0
		case "edit":
			lines := strings.Split(strings.TrimSuffix(string(entry.Data), "\n"), "\n")
			for ; len(lines) > 1; lines = lines[2:] {
				repo.edit(rest, strings.ReplaceAll(lines[0], `\n`, "\n"), strings.ReplaceAll(lines[1], `\n`, "\n"))
			}
		case "rm":
			check(t, os.RemoveAll(repo.path(rest)))
		case "mv":
			check(t, os.Rename(repo.path(first), repo.prepare(second)))
		case "ln":
			check(t, os.Symlink(first, repo.prepare(second)))
		case "commit":
			repo.commit()
			everything = repo.renderAll()
		case "want":
			got := describe(loader.Git(t.Context(), loader.Revisions{Dir: repo.dir, Paths: paths}, options))
			repo.commit()
			committed := describe(loader.Git(t.Context(), loader.Revisions{Dir: repo.dir, Paths: paths, Base: "HEAD^", Head: "HEAD"}, options))
			if *update {
				archive.Files[i].Data = []byte(got)
			} else if got != string(entry.Data) {
				t.Errorf("%s:\n%s\nwant:\n%s", rest, got, entry.Data)
			}
			// No shortcut may lose a target that differs when everything is rendered.
			before := everything
			everything = repo.renderAll()
			for name, objects := range everything {
				if old, existed := before[name]; existed && old != objects && isWhole && !strings.Contains("\n"+got, "\n"+name) {
					t.Errorf("%s: %s has changed and was not built", rest, name)
				}
			}
			if committed != got || strings.Contains(got, marker) {
				t.Errorf("%s: in the working tree:\n%s\nonce committed:\n%s", rest, got, committed)
			}
		default:
			repo.write(entry.Name, string(entry.Data))
		}
	}
}

// renderAll gives the text of each target below the top folder.
func (r repository) renderAll() map[string]string {
	change, err := loader.All(r.t.Context(), []string{r.dir}, loader.Options{})
	check(r.t, err)
	texts := map[string]string{}
	for _, target := range change.Targets {
		for _, object := range target.New {
			if name, isBelow := strings.CutPrefix(target.Name, r.dir+"/"); isBelow {
				texts[name] += object.Namespace + string(object.Text)
			}
		}
	}
	return texts
}

func parseOptions(t *testing.T, repo repository, text string) (options loader.Options, paths []string) {
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line); words[0] {
		case "charts":
			options.Charts = []string{repo.path(words[1])}
		case "cluster":
			labels, _ := labels.ConvertSelectorToLabelsMap(strings.Join(words[2:], ","))
			options.Clusters = append(options.Clusters, loader.Cluster{Name: words[1], Labels: labels})
		case "kube-version":
			options.KubeVersion = words[1]
		case "values":
			options.HelmValues = []string{repo.path(words[1])}
		case "include":
			options.Include = words[1:]
		case "exclude":
			options.Exclude = words[1:]
		case "sources":
			options.SourceRoots = words[1:]
		case "unrestricted":
			options.Unrestricted = func(target string) bool { return target == words[1] }
		case "paths":
			paths = words[1:]
		default:
			t.Fatalf("unknown option %s", line)
		}
	}
	return options, paths
}

type repository struct {
	t   testing.TB
	dir string
}

func newRepository(t testing.TB) repository {
	repo := repository{t, t.TempDir()}
	repo.git("init", "--quiet", "--initial-branch=main")
	return repo
}

func (r repository) git(arguments ...string) {
	r.t.Helper()
	settings := []string{"-C", r.dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "gc.auto=0", "-c", "protocol.file.allow=always"}
	out, err := exec.Command("git", append(settings, arguments...)...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %s", arguments, out)
	}
}

func (r repository) commit() {
	r.git("add", "--all")
	r.git("commit", "--quiet", "--allow-empty", "--message=change")
}

func (r repository) path(name string) string { return filepath.Join(r.dir, name) }

func (r repository) prepare(name string) string {
	check(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	return r.path(name)
}

func (r repository) write(name, text string) {
	check(r.t, os.WriteFile(r.prepare(name), []byte(text), 0o644))
}

func (r repository) edit(name, before, after string) {
	text, err := os.ReadFile(r.path(name))
	check(r.t, err)
	if !strings.Contains(string(text), before) {
		r.t.Fatalf("%s does not hold %q", name, before)
	}
	r.write(name, strings.Replace(string(text), before, after, 1))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func configMap(name, value string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\ndata:\n  key: %s\n", name, value)
}
