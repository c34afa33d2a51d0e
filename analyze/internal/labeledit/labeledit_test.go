package labeledit

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/validation"
)

func FuzzAcceptedArgumentsAreValidLabels(f *testing.F) {
	for _, seed := range []string{"a=b", "a=", "a-", "-", "=b", "a=b=c", "a.io/b=c-", "A B=c", "a/b/c-"} {
		f.Add(seed, "a-")
		f.Add(seed, "z=1")
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		edit, err := Parse([]string{first, second})
		if err != nil {
			return
		}
		if faults := validation.ValidateLabels(edit.Set, nil); len(faults) > 0 {
			t.Errorf("%q %q: %v", first, second, faults)
		}
		for _, key := range edit.Remove {
			if _, set := edit.Set[key]; set || len(validation.ValidateLabelName(key, nil)) > 0 {
				t.Errorf("%q %q removes %q", first, second, key)
			}
		}
	})
}
