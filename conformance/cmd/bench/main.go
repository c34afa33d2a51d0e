// Command bench generates workloads, checks kdiff's answers on them, and times it beside a peer.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/kdiff/kdiff/analyze"
)

// command is a program with its arguments.
type command []string

type workload struct {
	name string
	fleet
	peerName string
	peer     command
}

var (
	kdiffPath = flag.String("kdiff", "kdiff", "the binary to time")
	dyffPath  = flag.String("dyff", "dyff", "the dyff binary")
	runs      = flag.Int("runs", 7, "how often to run each command")
	only      = flag.String("only", "", "run only the workloads whose names hold this text")
	measure   = flag.Bool("measure", false, "run the arguments once, and print what that took")
)

func main() {
	if flag.Parse(); *measure {
		if err := json.NewEncoder(os.Stdout).Encode(measureOnce(flag.Args())); err != nil {
			log.Fatal(err)
		}
		return
	}
	dyff := command{*dyffPath, "between", "old.yaml", "new.yaml"}
	fmt.Println("| Workload | kdiff | Peer | Peer's time / kdiff's |\n|---|---|---|---|")
	for _, w := range []workload{
		{"10,000 objects, 1% of the applications changed", fleet{2000, 100, ordinaryEdits, 0}, "dyff", dyff},
		{"10,000 objects, every application changed", fleet{2000, 1, ordinaryEdits, 0}, "dyff", dyff},
		{"10,000 objects, one pod label changed", fleet{2000, 2000, podLabelEdit, 0}, "dyff", dyff},
		{"100,000 objects, 1% changed", fleet{20000, 100, ordinaryEdits, 0}, "diff", command{"diff", "old.yaml", "new.yaml"}},
		{"Repository of 6,000 overlays, 1% changed", fleet{2000, 100, ordinaryEdits, 3}, "git status", command{"git", "status"}},
		{"One application", fleet{1, 1, ordinaryEdits, 0}, "kdiff version", command{*kdiffPath, "version"}},
	} {
		if !strings.Contains(w.name, *only) {
			continue
		}
		if err := w.run(); err != nil {
			log.Fatalf("%s: %v", w.name, err)
		}
	}
}

func (w workload) run() (err error) {
	dir, err := os.MkdirTemp("", "kdiff-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	want, err := w.write(dir)
	if err != nil {
		return err
	}
	kdiff := command{*kdiffPath, "old.yaml", "new.yaml"}
	if w.overlays > 0 {
		kdiff = kdiff[:1]
	}
	if err := check(dir, kdiff, want); err != nil {
		return err
	}
	// The two take turns, so that a busy moment hits both. The first turn only warms caches.
	var costs [2][]cost
	for turn := range *runs + 1 {
		for i, c := range []command{kdiff, w.peer} {
			spent, err := c.cost(dir)
			if err != nil {
				return err
			}
			if turn > 0 {
				costs[i] = append(costs[i], spent)
			}
		}
	}
	own, peer := typical(costs[0]), typical(costs[1])
	fmt.Printf("| %s | %s | `%s` %s | %.2f |\n", w.name, own, w.peerName, peer, peer.Time.Seconds()/own.Time.Seconds())
	return nil
}

func check(dir string, kdiff command, want answer) error {
	process := exec.Command(kdiff[0], append(slices.Clone(kdiff[1:]), "-o", "json", "--fail-on", "never")...)
	process.Dir = dir
	out, err := process.Output()
	var result analyze.Result
	if err = errors.Join(err, json.Unmarshal(out, &result)); err != nil {
		return err
	}
	got := answer{summary: result.Summary}
	for _, f := range result.Findings {
		if f.Rule == "selector-lost" {
			got.lost++
		}
	}
	if got != want {
		return fmt.Errorf("kdiff answers %+v, not %+v", got, want)
	}
	return nil
}

// cost is the wall time and the peak resident memory of one process.
type cost struct {
	Time  time.Duration
	Bytes int64
}

func (c cost) String() string {
	return fmt.Sprintf("%d ms, %d MiB", c.Time.Milliseconds(), c.Bytes>>20)
}

// cost measures from a fresh process, because a child's peak memory starts at its parent's.
func (c command) cost(dir string) (cost, error) {
	self, err := os.Executable()
	if err != nil {
		return cost{}, err
	}
	process := exec.Command(self, append([]string{"-measure", "--"}, c...)...)
	process.Dir, process.Stderr = dir, os.Stderr
	out, err := process.Output()
	var spent cost
	err = errors.Join(err, json.Unmarshal(out, &spent))
	return spent, err
}

func measureOnce(c command) cost {
	process := exec.Command(c[0], c[1:]...)
	// Into a pipe, since diff does less for /dev/null.
	process.Stdout = &strings.Builder{}
	start := time.Now()
	// Differs exit with 1 where there are differences.
	if err := process.Run(); err != nil && process.ProcessState.ExitCode() != 1 {
		log.Fatalf("%v: %v", c, err)
	}
	spent := cost{time.Since(start), process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS != "darwin" {
		spent.Bytes <<= 10
	}
	return spent
}

// typical is the median time, with the highest peak of memory.
func typical(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return int(a.Time - b.Time) })
	median := costs[len(costs)/2]
	for _, c := range costs {
		median.Bytes = max(median.Bytes, c.Bytes)
	}
	return median
}
