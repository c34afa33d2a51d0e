package labelindex

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kdiff/kdiff/internal/lists"
)

func TestMatchingFindsEachSelectorOnce(t *testing.T) {
	texts := []string{"", "app=a", "app in (a,b)", "app=a,tier=x", "app", "!app", "app notin (a)", "tier=x,app=b", "tier="}
	var index Index[string]
	for _, text := range texts {
		selector, _ := labels.Parse(text)
		*index.At(selector) = text
	}
	for _, set := range []labels.Set{{}, {"app": "a"}, {"app": "b", "tier": "x"}, {"app": "a", "tier": "x"}, {"tier": ""}} {
		var got []string
		for text := range index.Matching(set) {
			got = append(got, *text)
		}
		want := lists.Filter(texts, func(text string) bool {
			selector, _ := labels.Parse(text)
			return selector.Matches(set)
		})
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%v: got %q, want %q", set, got, want)
		}
	}
}
