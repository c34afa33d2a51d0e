package analyze_test

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/kdiff/kdiff/analyze/internal/fixture"
)

// Each line has a generated change, and what follows from a real server's answers. conformance/admission records them.
func TestAgreesWithAdmission(t *testing.T) {
	paths, _ := filepath.Glob("testdata/admission/*.jsonl.gz")
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			file, err := os.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			lines, err := gzip.NewReader(file)
			if err != nil {
				t.Fatal(err)
			}
			for decoder := json.NewDecoder(lines); decoder.More(); {
				var record fixture.AdmissionRecord
				if err := decoder.Decode(&record); err != nil || len(record.Want) == 0 {
					t.Fatalf("the record %q cannot be used: %v", record.Name, err)
				}
				if disagreement := record.Disagreement(t); disagreement != "" {
					t.Errorf("%s: %s\nthe server said: %q", record.Name, disagreement, record.Said)
				}
			}
		})
	}
}
