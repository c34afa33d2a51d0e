package redact_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kdiff/kdiff/analyze"
	"github.com/kdiff/kdiff/loader"
	"github.com/kdiff/kdiff/report"
)

// Each archive in testdata is one road into a Secret. VALUE and BASE64 stand where the value enters it.
func TestNoRoadLeadsASecretIntoAReport(t *testing.T) {
	roads, _ := filepath.Glob("testdata/*.txtar")
	for _, road := range roads {
		t.Run(filepath.Base(road), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(road)
			if err != nil {
				t.Fatal(err)
			}
			for seed := range uint64(12) {
				random := rand.New(rand.NewPCG(seed, 11))
				values := []string{planted(random), planted(random)}
				sides := []*txtar.Archive{filled(archive, values[0]), filled(archive, values[1])}
				switch seed % 4 {
				case 1, 2:
					sides[seed%4-1] = &txtar.Archive{}
				case 3:
					damage(sides[1], random)
				}
				text, objects := everythingShown(t, sides)
				if objects == 0 && seed%4 != 3 {
					t.Errorf("seed %d: the change was not seen:\n%s", seed, text)
				}
				for _, value := range values {
					if strings.Contains(text, value) || strings.Contains(text, encode(value)) {
						t.Fatalf("seed %d: %s is shown:\n%s", seed, value, text)
					}
				}
			}
		})
	}
}

func planted(random *rand.Rand) string {
	return fmt.Sprintf([]string{"Zq%x", "mark-%x.er", "x%x_Y"}[random.IntN(3)], random.Uint32()|1<<31)
}

func encode(value string) string { return base64.StdEncoding.EncodeToString([]byte(value)) }

func filled(archive *txtar.Archive, value string) *txtar.Archive {
	return txtar.Parse([]byte(strings.NewReplacer("VALUE", value, "BASE64", encode(value)).Replace(string(txtar.Format(archive)))))
}

// damage spoils one line of one file, so that errors are searched too.
func damage(archive *txtar.Archive, random *rand.Rand) {
	file := &archive.Files[random.IntN(len(archive.Files))]
	lines := strings.SplitAfter(string(file.Data), "\n")
	file.Data = []byte(strings.Join(slices.Insert(lines, len(lines)-2, []string{"\t", " - [", "{"}[random.IntN(3)]), ""))
}

// everythingShown gives each format of a comparison's report, and its errors.
func everythingShown(t *testing.T, sides []*txtar.Archive) (text string, objects int) {
	dirs := []string{t.TempDir(), t.TempDir()}
	for i, side := range sides {
		if err := txtar.Write(side, dirs[i]); err != nil {
			t.Fatal(err)
		}
	}
	change, err := loader.Paths(t.Context(), dirs[0], dirs[1], loader.Options{})
	if err != nil {
		return err.Error(), 0
	}
	result, err := analyze.Compare(change, analyze.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var shown strings.Builder
	fmt.Fprintf(&shown, "%+v\n", *result)
	for _, format := range report.Formats() {
		if err := report.Write(&shown, format, result, report.Options{Verbose: true}); err != nil {
			t.Fatal(err)
		}
	}
	return shown.String(), len(result.Resources)
}
