package contracts

import (
	"time"

	"golang.org/x/sys/windows"
)

// currentThread does not tell threads apart: the time is the process's.
func currentThread() int64 { return 1 }

// processorTime returns the time that the process has run for.
func processorTime(int64) time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // its own handle is valid
	return durationOf(kernel) + durationOf(user)
}

func durationOf(span windows.Filetime) time.Duration {
	ticks := int64(span.HighDateTime)<<32 | int64(span.LowDateTime)
	return time.Duration(ticks) * 100 * time.Nanosecond
}
