package tree

import (
	"slices"

	"github.com/kdiff/kdiff/internal/parallel"
)

// longList is the length from which an item is found through an index.
const longList = 256

// namedList tells a list by where it lies in memory.
type namedList struct {
	first  *Value
	length int
	key    string
}

// lastIndexes spares searching a long list again for each of its many changes. No item gets another name in place.
var lastIndexes parallel.Recent[namedList, map[string]int]

// placesIn returns the first place of each name.
func placesIn(items []Value, key string) map[string]int {
	return lastIndexes.Get(namedList{&items[0], len(items), key}, func() map[string]int {
		places := make(map[string]int, len(items))
		for i, item := range slices.Backward(items) {
			places[ItemName(item, key)] = i
		}
		return places
	})
}
