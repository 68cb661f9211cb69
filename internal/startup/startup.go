// Package startup spares a short run its garbage collections. It is a package apart from main, with few
// imports, so that Go starts it before the libraries whose own start would set off the first collection.
package startup

import (
	"runtime"
	"runtime/debug"
	"time"
)

// grace is longer than a check of one small file, and too short to allocate much.
const grace = 25 * time.Millisecond

// ballast is never touched, so it takes no memory. It keeps a small heap from being collected again and again.
var ballast []byte

func init() {
	percent := debug.SetGCPercent(-1)
	time.AfterFunc(grace, func() { debug.SetGCPercent(percent) })
	ballast = make([]byte, 16<<20)
	runtime.KeepAlive(ballast)
}
