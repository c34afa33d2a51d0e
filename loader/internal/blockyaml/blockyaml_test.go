package blockyaml

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

var taken = []string{
	"# top\na:\n  b: c # remark\n\n  d:\n  - 1\n  -   x: 010\n      z: 10Gi\n  - - true\n    - null\n  e:\nf: 1.4.0\n",
	"- |\n  one\n\n    two\n  # three\n\n- |-\n x\n- >\n  a\n  b\n\n  c\n- >-\n  d\n",
	"a: one\n  - two\n\n\n  \"three\"\nb:\n  alone\nc: 'it''s\n  on  \n\n  lines'\n\"d\": \"x\\n\\\"y\\\" \\\n  \\ z\"\n",
	"a: []\nb: {}\nc: [x, 'y z', [1, -2], {k: v, \"l\": [m n]}] # remark\né: [ü, http//x]\n",
	"a: http://x/#y\nb#: -z\nc: 2001-01-01\nd: 1e3\ne: no\nf: ~\ng: 0x1F\nh: .5\n",
	"a: ---\nb: [---]\n", "a: --- 1\n", "a: 1.0\n\n  b\n",
}

var reader = &Reader{Resolve: func(text string) (value any, ok bool) {
	ok = yamlv2.Unmarshal([]byte(text), &value) == nil
	return value, ok && (value == nil || reflect.TypeOf(value).Kind() != reflect.Map)
}}

func sameNodes(a, b *yaml.Node) bool {
	if len(a.Content) != len(b.Content) || a.Kind != b.Kind || a.Tag != b.Tag || a.Value != b.Value || a.Style != b.Style || a.Line != b.Line || a.Column != b.Column {
		return false
	}
	for i := range a.Content {
		if !sameNodes(a.Content[i], b.Content[i]) {
			return false
		}
	}
	return true
}

// agrees reports whether the text was taken, and fails if the full parsers read it otherwise.
func agrees(t *testing.T, text string) bool {
	node, isTaken := Node([]byte(text))
	var full yaml.Node
	if isTaken && (yaml.Unmarshal([]byte(text), &full) != nil || !sameNodes(node, full.Content[0])) {
		t.Errorf("the nodes differ for %q", text)
	}
	value, ok := reader.Value([]byte(text))
	if got, err := json.Marshal(value); ok && err == nil {
		if want, err := kubeyaml.YAMLToJSONStrict([]byte(text)); err != nil || string(got) != string(want) {
			t.Errorf("%q gives %s, not %s (%v)", text, got, want, err)
		}
	}
	return isTaken
}

func TestCommonFormsAreTaken(t *testing.T) {
	for _, text := range taken {
		if !agrees(t, text) {
			t.Errorf("declined %q", text)
		}
	}
}

// Every text that is one slip away is declined, or read as the full parsers read it.
func TestSlips(t *testing.T) {
	for _, text := range taken {
		for i := range len(text) {
			agrees(t, text[:i]+text[i+1:])
			for _, slip := range []string{" ", "\n", ": ", "- ", "#", " #", "'", "\"", ",", "]", "\\", "&a ", "<<"} {
				agrees(t, text[:i]+slip+text[i:])
			}
		}
	}
}

func FuzzAgreesWithFullParsers(f *testing.F) {
	for _, text := range taken {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agrees(t, text) })
}

// REPOSITORIES names checkouts, separated by spaces.
func TestRealFilesAreReadAlike(t *testing.T) {
	if os.Getenv("REPOSITORIES") == "" {
		t.Skip("REPOSITORIES is not set")
	}
	count := map[bool]int{}
	for folder := range strings.FieldsSeq(os.Getenv("REPOSITORIES")) {
		_ = filepath.WalkDir(folder, func(name string, _ fs.DirEntry, _ error) error {
			if strings.HasSuffix(name, ".yaml") {
				text, _ := os.ReadFile(name)
				for document := range strings.SplitSeq(strings.TrimPrefix(string(text), "---\n"), "\n---\n") {
					count[agrees(t, document+"\n")]++
				}
			}
			return nil
		})
	}
	t.Logf("%d documents taken, %d declined", count[true], count[false])
}
