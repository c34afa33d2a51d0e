package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapAllowance is how large the heap may get, however little of it is in use.
	heapAllowance = 256 << 20
	// leastGrowth is how far a heap past that may outgrow what is in use, in percent.
	leastGrowth = 100
	// smallestHeap is the least that the runtime counts with.
	smallestHeap = 4 << 20
)

// collectRarely puts off each collection until the heap has taken its allowance. A run is short and
// much of what it allocates stays in use, so collecting often gains little.
func collectRarely() {
	inUse := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	metrics.Read(inUse)
	debug.SetGCPercent(max(leastGrowth, int(100*heapAllowance/max(smallestHeap, inUse[0].Value.Uint64()+inUse[1].Value.Uint64()))-100))
	runtime.AddCleanup(new(*int), func(again func()) { again() }, collectRarely)
}
