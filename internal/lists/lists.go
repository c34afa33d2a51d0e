// Package lists has what the slices package lacks.
package lists

// GroupBy puts the items with equal keys together, in the order in which the keys first occur.
func GroupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	indexes := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, seen := indexes[k]; !seen {
			indexes[k], groups = len(groups), append(groups, nil)
		}
		groups[indexes[k]] = append(groups[indexes[k]], item)
	}
	return groups
}

// Filter returns the items to keep, in a new slice.
func Filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map converts every item. Its result is never nil, so that it is a list in JSON.
func Map[T, R any](items []T, convert func(T) R) []R {
	converted := make([]R, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Distinct keeps the first of each item.
func Distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return Filter(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return !repeated
	})
}
