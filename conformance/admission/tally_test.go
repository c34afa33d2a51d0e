package admission

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/yaml"
)

const leastAgreement = 99.5

type tally struct{ cases, agreeing int }

// add runs kdiff on each case, and logs each disagreement.
func (total *tally) add(t *testing.T, judged []*change) {
	agreeing, wanted := 0, map[string]int{}
	for _, c := range judged {
		for rule, verdict := range c.Want {
			wanted[string(rule)+"/"+verdict]++
		}
		disagreement := c.Disagreement(t)
		if disagreement == "" {
			agreeing++
			continue
		}
		story := fmt.Sprintf("%s\nedited: %s\nserver: %s\n", disagreement, strings.Join(c.turned, ", "), strings.Join(c.Said, "; "))
		t.Logf("%s: %s", c.Name, story)
		if *examples != "" {
			writeExample(c, story)
		}
	}
	t.Logf("%d of %d agree; the server called for %v", agreeing, len(judged), wanted)
	total.cases += len(judged)
	total.agreeing += agreeing
}

func (total *tally) report(t *testing.T) {
	share := 100 * float64(total.agreeing) / float64(max(total.cases, 1))
	t.Logf("seed %d: %d of %d cases agree (%.2f%%)", *seed, total.agreeing, total.cases, share)
	if share < leastAgreement {
		t.Errorf("fewer than %v%% agree", leastAgreement)
	}
}

func writeExample(c *change, story string) {
	file := func(name string, objects state) txtar.File {
		var documents [][]byte
		for _, o := range objects {
			documents = append(documents, must(yaml.Marshal(o.Object)))
		}
		return txtar.File{Name: name, Data: bytes.Join(documents, []byte("---\n"))}
	}
	archive := &txtar.Archive{Comment: []byte(story), Files: []txtar.File{file("old.yaml", c.old), file("new.yaml", c.new)}}
	check(os.MkdirAll(*examples, 0o755))
	check(os.WriteFile(filepath.Join(*examples, c.Name+".txtar"), txtar.Format(archive), 0o644))
}

// writeRecords writes a line of JSON for each case, whether kdiff agrees or not. The cases are much alike, so they pack well.
func writeRecords(family string, judged []*change) {
	var packed bytes.Buffer
	packer := must(gzip.NewWriterLevel(&packed, gzip.BestCompression))
	encoder := json.NewEncoder(packer)
	encoder.SetEscapeHTML(false)
	for _, c := range judged {
		check(encoder.Encode(c.AdmissionRecord))
	}
	check(packer.Close())
	check(os.WriteFile(filepath.Join("../../analyze/testdata/admission", family+".jsonl.gz"), packed.Bytes(), 0o644))
}
