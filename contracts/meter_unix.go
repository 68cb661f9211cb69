//go:build unix && !linux

package contracts

import (
	"syscall"
	"time"
)

// currentThread does not tell threads apart: without cgo, only Linux gives the time of another thread.
func currentThread() int64 { return 1 }

// processorTime returns the time that the process has run for.
func processorTime(int64) time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on wrong arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
