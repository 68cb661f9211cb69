// Package cputime measures processor time, so that a limit on work does not depend on the machine's load.
// The goroutine that is measured must be locked to its thread.
package cputime
