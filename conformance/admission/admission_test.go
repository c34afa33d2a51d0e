package admission

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/kdiff/kdiff/analyze/conformance/internal/cluster"
)

var (
	seed     = flag.Uint("seed", 1, "the seed of the generated cases")
	cases    = flag.Int("cases", 160, "how many cases to judge, shared evenly among the families")
	record   = flag.Bool("record", false, "rewrite the cases that make test replays")
	examples = flag.String("examples", "", "a folder that gets each disagreement as a txtar file")
)

func TestMain(m *testing.M) {
	// The servers inherit this. Without it, they spend much of their time collecting garbage.
	if err := os.Setenv("GOGC", "400"); err != nil {
		log.Fatal(err)
	}
	cluster.Main(m)
}

// family is a generator with its oracle. start returns the function that fills in what each case of a batch must find.
type family struct {
	name     string
	generate func(*dice) []string
	start    func(*testing.T) func([]*change)
}

var families = []family{
	{"pods", generatePods, startPodOracle},
	{"policies", generatePolicies, startPolicyOracle},
	{"access", generateAccess, startAccessOracle},
	{"evictions", generateEvictions, startEvictionOracle},
}

func TestGeneratedCases(t *testing.T) {
	var total tally
	for _, f := range families {
		t.Run(f.name, func(t *testing.T) {
			judged := f.judged(t, *cases/len(families))
			total.add(t, judged)
			if *record {
				writeRecords(f.name, judged)
			}
		})
	}
	total.report(t)
}

// judged generates cases until the server's answers have settled enough of them. Most edits are harmless, so it passes
// over those beyond a share. kdiff has no say in which cases are kept.
func (f family) judged(t *testing.T, count int) (judged []*change) {
	const largestBatch, mostSilentPercent = 60, 60
	judge, leftOut, silent := f.start(t), map[string]int{}, 0
	for number := 0; len(judged) < count; {
		if number > 10*count+largestBatch {
			t.Fatal("too few cases can be judged: ", leftOut)
		}
		var batch []*change
		// The share of cases that were kept so far tells how many more are needed.
		for range min(largestBatch, (count-len(judged))*(number+1)/(len(judged)+1)+4) {
			batch = append(batch, newChange(fmt.Sprintf("%s-%d-%d", f.name, *seed, number), number, f.generate))
			number++
		}
		judge(batch)
		for _, c := range batch {
			switch {
			case len(judged) == count:
			case c.unjudged != "":
				leftOut[c.unjudged]++
			case !c.isSilent():
				judged = append(judged, c)
			case 100*silent < mostSilentPercent*count:
				judged = append(judged, c)
				silent++
			default:
				leftOut["there are enough silent cases"]++
			}
		}
	}
	for _, why := range slices.Sorted(maps.Keys(leftOut)) {
		t.Logf("%d left out: %s", leftOut[why], why)
	}
	return judged
}
