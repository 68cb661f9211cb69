//go:build !linux

package proc

// Supervise does nothing here. Only on Linux does a copy of the program supervise a command.
func Supervise() {}
