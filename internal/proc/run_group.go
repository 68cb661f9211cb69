//go:build unix && !linux

package proc

import (
	"context"
	"io"
	"syscall"
)

// A process group can be killed as one, but not measured.
const measuresUse = false

func (j *job) run(ctx context.Context, stdout, stderr io.Writer) Outcome {
	command := j.command(stdout, stderr)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := command.Start(); err != nil {
		return notStarted(err)
	}
	kill := func() { killGroup(command.Process.Pid) }
	defer kill()
	defer context.AfterFunc(ctx, kill)()
	waitErr := command.Wait()
	if command.ProcessState == nil {
		return stopped(waitErr.Error())
	}
	return ended(command.ProcessState.Sys().(syscall.WaitStatus))
}
