package kinds

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kdiff/kdiff/loader/manifest"
)

// As converts a stored object, or a map inside one, to its Go type. A nil map gives the zero value.
// A stored object can hold a placeholder such as ${PORT} where a number belongs; that field stays zero.
func As[T any](fields manifest.Fields) *T {
	typed := new(T)
	if fields == nil || runtime.DefaultUnstructuredConverter.FromUnstructured(fields, typed) == nil {
		return typed
	}
	typed, d := new(T), decoder{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(d.object(shapeOf(reflect.TypeFor[T]()), fields), typed); err != nil {
		panic(err) // The decoder leaves out whatever does not convert.
	}
	return typed
}
