package startup

import (
	"runtime"
	"testing"
	"time"
)

var garbage []byte

func TestCollectionResumes(t *testing.T) {
	var stats runtime.MemStats
	for range 2000 {
		garbage = make([]byte, 1<<20)
		runtime.ReadMemStats(&stats)
		if stats.NumGC > 0 {
			return
		}
		time.Sleep(time.Millisecond)
	}
	t.Errorf("2,000 times %d bytes were allocated with no collection", len(garbage))
}
