package document

import (
	"reflect"
	"testing"

	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

func FuzzDirectParsingAgreesWithKubectl(f *testing.F) {
	for _, seed := range []string{
		"a: [1, -2, x, null, yes, {}, []]", "a: &x [{b: 1}]\nc: *x", "a: &x {b: 1}\nc: {<<: *x, d: 2}", "a: 1.0", "on: 1", "a: 1\na: 2",
		"a: 2024-01-01", "a: !!binary /w==", "a: 18446744073709551615", "a: 0644", `a: "\u2028<\0"`, "",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got, direct := parseDirectly(text)
		if !direct {
			return
		}
		var want any
		converted, err := yaml.YAMLToJSON(text)
		if err != nil || strictjson.UnmarshalCaseSensitivePreserveInts(converted, &want) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %#v, want %#v (%v)", text, got, want, err)
		}
	})
}
