package main

import (
	"runtime"
	"runtime/debug"
)

// putOffCollecting lets the heap reach 32 MiB before garbage is collected. Go would collect each time that
// it doubles from 4 MiB, which takes a tenth of a short run and frees next to nothing.
// A larger heap would cost more in fresh pages than it saves.
func putOffCollecting() {
	const percent = 800 // of 4 MiB
	const usual = 100
	debug.SetGCPercent(percent)
	// The cleanup runs after the first collection, since nothing refers to the object.
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
