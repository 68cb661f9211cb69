package cputime

import (
	"time"

	"golang.org/x/sys/unix"
)

// CurrentThread returns the id of the caller's thread.
func CurrentThread() int64 { return int64(unix.Gettid()) }

// threadClockFlags asks for the time that the scheduler has given to one thread.
const threadClockFlags = 6

// Of returns the time that a thread has run for.
func Of(thread int64) time.Duration {
	// This is the id that pthread_getcpuclockid makes.
	clock := ^int32(thread)<<3 | threadClockFlags
	var spent unix.Timespec
	if unix.ClockGettime(clock, &spent) != nil {
		// Some sandboxes have no clock for a thread, and the limit must still hold.
		_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &spent)
	}
	return time.Duration(spent.Nano())
}
