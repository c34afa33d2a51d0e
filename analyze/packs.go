package analyze

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kdiff/kdiff/analyze/internal/graph"
	"github.com/kdiff/kdiff/analyze/internal/operators"
	"github.com/kdiff/kdiff/internal/lists"
	"github.com/kdiff/kdiff/internal/phrase"
	"github.com/kdiff/kdiff/internal/release"
)

func (c *checkedOptions) checkPacks() (err error) {
	packs := make([]*operators.Pack, len(c.Packs))
	for i, file := range c.Packs {
		if packs[i], err = operators.Read(file.Name, file.Data); err != nil {
			return err
		}
	}
	c.config.Operators, err = operators.NewCatalog(packs, c.DisabledFacts)
	return err
}

// ExplainKind says in words what kdiff knows of the kinds that are named KIND or KIND.GROUP, in any case. It is empty if there are none.
func ExplainKind(name string, options Options) (string, error) {
	disabled := options.DisabledFacts
	options.DisabledFacts = nil
	c, err := options.check()
	if err != nil {
		return "", err
	}
	var kinds []schema.GroupKind
	for _, api := range release.APIs() {
		kinds = append(kinds, release.Canonical(api.GroupVersionKind().GroupKind()))
	}
	for _, known := range c.config.Operators.All() {
		kinds = append(kinds, known.GroupKind)
	}
	var pages []string
	for _, kind := range lists.Distinct(kinds) {
		if !strings.EqualFold(name, kind.Kind) && !strings.EqualFold(name, kind.String()) {
			continue
		}
		page, references := kind.String()+"\n"+phrase.When(release.BuiltInGroup(kind.Group), "Built into Kubernetes\n"), graph.Explain(kind)
		if len(references) > 0 {
			page += "\nRefers to\n  " + strings.Join(references, "\n  ") + "\n"
		}
		if known := c.config.Operators.Kind(kind); known != nil {
			page += phrase.When(len(references) > 0, "\n") + known.Explain(disabled)
		}
		pages = append(pages, page)
	}
	return strings.Join(pages, "\n"), nil
}
