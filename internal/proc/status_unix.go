//go:build unix

package proc

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// ended tells a crash, which is the command's own failure, from being stopped by another.
func ended(status syscall.WaitStatus) Outcome {
	if !status.Signaled() {
		return exited(status.ExitStatus())
	}
	switch signal := status.Signal(); signal {
	case syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP:
		return exited(128 + int(signal))
	default:
		return stopped("it received " + unix.SignalName(signal))
	}
}

// killGroup kills a process group, which may be gone already.
func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }
