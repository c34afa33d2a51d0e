package rules_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kdiff/kdiff/analyze"
)

// Users keep fingerprints in their config. The record was made with release a225147, and is never made again:
// a line may go only where the finding itself turns out to be wrong.
func TestFingerprintsOfTheFirstReleaseStay(t *testing.T) {
	root, err := filepath.Abs("../../..")
	check(t, err)
	record, err := os.ReadFile(filepath.Join(root, "testdata", "fingerprints.txt"))
	check(t, err)
	for line := range strings.Lines(string(record)) {
		words := strings.Fields(line)
		t.Run(words[0], func(t *testing.T) {
			findings := analyse(t, unpack(t, filepath.Join(root, words[0]))).Findings
			for _, want := range words[1:] {
				if !slices.ContainsFunc(findings, func(f analyze.Finding) bool { return string(f.Rule)+"="+f.Fingerprint == want }) {
					t.Errorf("no finding has %s: %+v", want, findings)
				}
			}
		})
	}
}
