package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// leastHeap is how large the heap may grow, however little of it is in use. A larger one would cost more in fresh
// pages than it saves.
const leastHeap = 40 << 20

// putOffCollecting lets the heap reach leastHeap before garbage is collected. Go would collect each time that
// it doubles from 4 MiB, which takes a tenth of a short run and frees next to nothing.
func putOffCollecting() {
	const usualPercent = 100
	const goLeastHeap = 4 << 20 // which Go multiplies by the percentage too
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	inUse := max(int(live[0].Value.Uint64()), goLeastHeap)
	percent := max(100*(leastHeap-inUse)/inUse, usualPercent)
	debug.SetGCPercent(percent)
	if percent > usualPercent {
		// The cleanup runs after the next collection, since nothing refers to the object.
		runtime.AddCleanup(new([32]byte), func(struct{}) { putOffCollecting() }, struct{}{})
	}
}
