package analyze_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/analyze/internal/fixture"
)

// Each case has what a real kube-controller-manager did. conformance/pods checks the records, and makes them.
func TestAgreesWithTheControllerManager(t *testing.T) {
	paths, _ := filepath.Glob("testdata/pods/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		var got, want fixture.PodRecord
		if err != nil || json.Unmarshal(archive.Files[2].Data, &want) != nil {
			t.Fatal(path, err)
		}
		result := fixture.Compare(t, fixture.Load(t, string(archive.Files[0].Data), string(archive.Files[1].Data)), analyze.Options{})
		for _, f := range result.Findings {
			if count := regexp.MustCompile(`restarts (\d+|its pod)`).FindStringSubmatch(f.Message); f.Rule == "rollout" && count != nil {
				number, _ := strconv.Atoi(count[1])
				got.Replaced += max(number, 1)
			}
			got.Unserved = got.Unserved || f.Severity == analyze.Error && (f.Rule == "selector-lost" || f.Rule == "reference-broken")
		}
		if got != want {
			t.Errorf("%s: got %+v, want %+v%s", path, got, want, messages(result))
		}
	}
}
