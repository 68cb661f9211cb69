package cputime

import (
	"time"

	"golang.org/x/sys/windows"
)

// CurrentThread does not tell threads apart: the time is the process's.
func CurrentThread() int64 { return 1 }

// Of returns the time that the process has run for.
func Of(int64) time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // its own handle is valid
	return durationOf(kernel) + durationOf(user)
}

func durationOf(span windows.Filetime) time.Duration {
	ticks := int64(span.HighDateTime)<<32 | int64(span.LowDateTime)
	return time.Duration(ticks) * 100 * time.Nanosecond
}
