// Package parallel spreads independent work over the processors.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for every item and returns when all calls have.
func Each[T any](items []T, work func(T)) {
	Range(len(items), func(i int) { work(items[i]) })
}

// Map returns the result of work for every item, in order.
func Map[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	Range(len(items), func(i int) { results[i] = work(items[i]) })
	return results
}

// Range calls work for every number below count.
func Range(count int, work func(int)) {
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var group sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		group.Go(drain)
	}
	drain()
	group.Wait()
}

// Memo computes a value once per key. The zero value is ready for concurrent use.
type Memo[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]func() V
}

// Get returns the value of key, calling compute if no earlier call did.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.mutex.Lock()
	value, known := m.values[key]
	if !known {
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.mutex.Unlock()
	return value()
}

// Abandon returns the result of work, or the context's error as soon as it ends. Work then runs on unheeded.
func Abandon[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var result, none T
	if ctx.Err() != nil {
		return none, ctx.Err()
	}
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
