package parallel

import "sync/atomic"

// Recent is a Memo that keeps only its latest few values. The zero value is ready for concurrent use.
type Recent[K comparable, V any] struct {
	entries [32]atomic.Pointer[entry[K, V]]
	count   atomic.Uint32
}

type entry[K comparable, V any] struct {
	key   K
	value V
}

// Get returns the value of key, calling compute unless a recent call did.
func (r *Recent[K, V]) Get(key K, compute func() V) V {
	for i := range r.entries {
		if known := r.entries[i].Load(); known != nil && known.key == key {
			return known.value
		}
	}
	fresh := &entry[K, V]{key, compute()}
	r.entries[r.count.Add(1)%uint32(len(r.entries))].Store(fresh)
	return fresh.value
}
