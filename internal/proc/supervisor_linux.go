package proc

import (
	"cmp"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	supervisorName = "validator: supervisor" // its only argument
	answersFile    = 3
	sampleEvery    = 25 * time.Millisecond
)

// canSupervise says that this program calls Supervise, so that a copy of it can be a supervisor.
var canSupervise atomic.Bool

// Supervise must be the first call of a main, or a TestMain, whose program uses [Run]. In the copy of the program
// that Run starts, it supervises the command and exits. In any other process it returns at once.
func Supervise() {
	canSupervise.Store(true)
	if len(os.Args) != 1 || os.Args[0] != supervisorName {
		return
	}
	syscall.CloseOnExec(answersFile)
	answers := gob.NewEncoder(os.NewFile(answersFile, "answers"))
	var j job
	if gob.NewDecoder(os.Stdin).Decode(&j) != nil || j.supervise(answers) != nil {
		syscall.Exit(1)
	}
	syscall.Exit(0) // os.Exit would run the hooks of the race detector and of coverage
}

// supervise sends the id of the command's process (0 if there is none), and then its outcome.
func (j *job) supervise(answers *gob.Encoder) error {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop <- syscall.SIGHUP
	}()
	command := j.command(os.Stdout, os.Stderr)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	err := cmp.Or(hideSelf(), unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return cmp.Or(answers.Encode(0), answers.Encode(notStarted(err)))
	}
	leader := command.Process.Pid
	err = answers.Encode(leader)

	status := make(chan syscall.WaitStatus, 1)
	empty := make(chan struct{})
	go reap(leader, status, empty)
	outcome := j.watch(status, stop)
	if !killAll(leader, empty) {
		outcome = stopped("it left a process that could not be killed")
	} else if exceeded := j.exceeded(reapedUse()); exceeded != "" && outcome.KilledBy == "" {
		outcome = overCap(exceeded) // between two samples
	}
	return cmp.Or(err, answers.Encode(outcome))
}

// reap waits for every child, adopted ones too, and closes empty when there is none.
func reap(leader int, ended chan<- syscall.WaitStatus, empty chan<- struct{}) {
	defer close(empty)
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WALL, nil)
		if pid == leader {
			ended <- status
			leader = 0 // the id may be given out again
		} else if err != nil && !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}

func (j *job) watch(status <-chan syscall.WaitStatus, stop <-chan os.Signal) Outcome {
	var samples <-chan time.Time
	if j.CPU > 0 || j.Memory > 0 {
		samples = time.Tick(sampleEvery)
	}
	var use meter
	var before Cap
	for {
		select {
		case s := <-status:
			return ended(s)
		case <-stop:
			return stopped("its supervisor was told to stop")
		case <-samples:
			// One sample can count twice a child that is being started or waited for.
			exceeded := j.exceeded(use.sample(j.Memory))
			if exceeded != "" && before != "" {
				return overCap(exceeded)
			}
			before = exceeded
		}
	}
}

// killAll kills descendants until none is left, and reports whether that came about.
func killAll(leader int, empty <-chan struct{}) bool {
	killGroup(leader)
	deadline := time.After(grace)
	for {
		select {
		case <-empty:
			return true
		case <-deadline:
			return false
		case <-time.After(time.Millisecond):
		}
		for _, p := range descendants() {
			// The group catches a child forked since the scan. It holds only the command's
			// processes, since the command began a session of its own.
			killGroup(p.group)
			_ = syscall.Kill(p.pid, syscall.SIGKILL)
		}
	}
}
