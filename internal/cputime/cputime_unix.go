//go:build unix && !linux

package cputime

import (
	"syscall"
	"time"
)

// CurrentThread does not tell threads apart: without cgo, only Linux gives the time of another thread.
func CurrentThread() int64 { return 1 }

// Of returns the time that the process has run for.
func Of(int64) time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on wrong arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
