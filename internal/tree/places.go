package tree

import (
	"reflect"
	"slices"
	"sync/atomic"
)

// longList is the length from which an item is found through an index.
const longList = 256

type listIndex struct {
	items  []Value
	key    string
	places map[string]int
}

// lastIndexes spares searching a long list again for each of its many changes. No item gets another name in place.
var lastIndexes [127]atomic.Pointer[listIndex]

// placesIn returns the first place of each name.
func placesIn(items []Value, key string) map[string]int {
	slot := &lastIndexes[(reflect.ValueOf(&items[0]).Pointer()+uintptr(len(key)))%uintptr(len(lastIndexes))]
	known := slot.Load()
	if known == nil || known.key != key || len(known.items) != len(items) || &known.items[0] != &items[0] {
		known = &listIndex{items, key, make(map[string]int, len(items))}
		for i, item := range slices.Backward(items) {
			known.places[ItemName(item, key)] = i
		}
		slot.Store(known)
	}
	return known.places
}
