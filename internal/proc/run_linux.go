package proc

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

const measuresUse = true

// run has a second copy of this program supervise the command. Orphans go to the supervisor, so
// its descendants are exactly the command's processes, whatever else this program runs meanwhile.
// It clears up when its standard input closes, and so even if this program is killed.
func (j *job) run(ctx context.Context, stdout, stderr io.Writer) Outcome {
	if !canSupervise.Load() {
		return notStarted(errors.New("this program does not call Supervise at the start of main"))
	}
	if err := hideSelf(); err != nil {
		return notStarted(err)
	}
	answers, answersWriter, err := os.Pipe()
	if err != nil {
		return notStarted(err)
	}
	defer answers.Close()
	defer answersWriter.Close()
	supervisor := exec.CommandContext(ctx, "/proc/self/exe")
	supervisor.Args = []string{supervisorName}
	supervisor.Env = []string{}
	supervisor.Stdout = stdout
	supervisor.Stderr = stderr
	supervisor.ExtraFiles = []*os.File{answersWriter}
	supervisor.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	orders, err := supervisor.StdinPipe()
	if err != nil {
		return notStarted(err)
	}
	supervisor.Cancel = orders.Close
	supervisor.WaitDelay = 2 * grace
	if err := supervisor.Start(); err != nil {
		return notStarted(fmt.Errorf("its supervisor cannot be started through /proc: %s", err.Error()))
	}
	answersWriter.Close()
	defer supervisor.Wait() //nolint:errcheck // the supervisor's answers say how it went

	var leader int
	var outcome Outcome
	decoder := gob.NewDecoder(answers)
	if gob.NewEncoder(orders).Encode(j) == nil && decoder.Decode(&leader) == nil && decoder.Decode(&outcome) == nil {
		return outcome
	}
	if leader > 0 {
		killGroup(leader)
	}
	return stopped("its supervisor was killed")
}

// hideSelf closes this process's environment, memory and files in /proc to all but root, for good.
func hideSelf() error {
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return fmt.Errorf("hide the environment from it: %w", err)
	}
	return nil
}
