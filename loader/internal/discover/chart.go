package discover

import (
	"path"

	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/loader/internal/document"
	"github.com/kdiff/kdiff/loader/internal/files"
	"github.com/kdiff/kdiff/loader/internal/helm"
	"github.com/kdiff/kdiff/loader/internal/render"
	"github.com/kdiff/kdiff/loader/manifest"
)

// loneCharts returns a chart as it is without a delivery tool: with the user's values, or else with
// its defaults and with each set of values that its authors test.
func (s *side) loneCharts(dir string) []*candidate {
	given := s.comparison.HelmValues(s.Tree, dir)
	charts := []*candidate{s.loneChart(dir, "", given)}
	if len(given) > 0 {
		return charts
	}
	charts[0].Unit = charts[0].Omitting(s.otherValues(dir))
	for _, name := range helm.TestValues(s.Tree, dir) {
		if file, fault := s.Tree.Open(name); fault == nil && !s.comparison.AsWritten {
			variant := s.loneChart(dir, files.Relative(dir, name), []helm.Values{helm.FileValues(file)})
			variant.Inputs, charts = append(variant.Inputs, name), append(charts, variant)
		}
	}
	return charts
}

func (s *side) loneChart(dir, label string, values []helm.Values) *candidate {
	u := s.Chart(helm.Release{Dir: dir, Values: values, Upgrades: true, CRDs: helm.InstallCRDs, Alone: true})
	u.Label = label
	return &candidate{Unit: u, side: s, key: dir + phrase.When(label != "", "\x00"+label), root: dir, isLoneChart: true}
}

// otherValues stands for the values files that a chart may be installed with.
func (s *side) otherValues(dir string) []render.Omission {
	return lists.Map(helm.OtherValues(s.Tree, dir), func(name string) render.Omission {
		return render.Omission{
			Subject: "the values file " + path.Base(name), Content: s.parsedDigest(name), OnlyEdits: true,
			Reason: "nothing says that the chart is installed with it", Fix: "pass it with --values",
			Location: manifest.Location{File: s.Tree.Display(name), Line: 1},
		}
	})
}

// parsedDigest is equal for two versions of a file that differ only in comments and layout.
func (s *side) parsedDigest(name string) string {
	if file, fault := s.Tree.Open(name); fault == nil && len(file.Documents) == 1 && file.Documents[0].Peek() != nil {
		return render.Digest(document.Encode(file.Documents[0].Peek()))
	}
	return render.Digest(s.Tree.ForDigest(name))
}
