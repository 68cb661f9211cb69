package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	measuresUse = true
	sampleEvery = 25 // milliseconds
)

// run keeps the command in a job object, which no child can leave and which dies with this program.
func (j *job) run(ctx context.Context, stdout, stderr io.Writer) Outcome {
	object, err := newJobObject()
	if err != nil {
		return notStarted(fmt.Errorf("make a job object: %w", err))
	}
	defer windows.CloseHandle(object)
	command := j.command(stdout, stderr)
	// Suspended, it can start nothing before it is in the job.
	command.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP,
	}
	if err := command.Start(); err != nil {
		return notStarted(err)
	}
	defer func() {
		_ = windows.TerminateJobObject(object, 1)
		_ = command.Process.Kill() // in case it never joined the job
		_ = command.Wait()
	}()
	var outcome Outcome
	err = command.Process.WithHandle(func(handle uintptr) {
		if err := enlist(object, windows.Handle(handle), uint32(command.Process.Pid)); err != nil {
			outcome = notStarted(fmt.Errorf("put it in a job object: %w", err))
		} else {
			outcome = j.watch(ctx, object, windows.Handle(handle))
		}
	})
	if err != nil {
		return notStarted(err)
	}
	return outcome
}

func (j *job) watch(ctx context.Context, object, process windows.Handle) Outcome {
	for ctx.Err() == nil {
		event, waitErr := windows.WaitForSingleObject(process, sampleEvery)
		cpu, memory, useErr := use(object)
		var code uint32
		if err := errors.Join(waitErr, useErr, windows.GetExitCodeProcess(process, &code)); err != nil {
			return stopped("it could not be watched: " + err.Error())
		}
		if exceeded := j.exceeded(cpu, memory); exceeded != "" {
			return overCap(exceeded)
		}
		if event == windows.WAIT_OBJECT_0 {
			return exited(int(code))
		}
	}
	return stopped(ctx.Err().Error())
}

func newJobObject() (windows.Handle, error) {
	object, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	defer pin(limits)()
	_, err = windows.SetInformationJobObject(
		object,
		windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)),
		uint32(unsafe.Sizeof(*limits)),
	)
	if err != nil {
		windows.CloseHandle(object)
	}
	return object, err
}

// enlist puts a suspended process in the job and resumes its only thread.
func enlist(object, process windows.Handle, pid uint32) error {
	if err := windows.AssignProcessToJobObject(object, process); err != nil {
		return err
	}
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(threads)
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(threads, &entry); err == nil && entry.OwnerProcessID != pid; {
		err = windows.Thread32Next(threads, &entry)
	}
	if err != nil {
		return err
	}
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(thread)
	_, err = windows.ResumeThread(thread)
	return err
}

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION. Times are in units of 100 ns.
type accounting struct {
	userTime, kernelTime int64
	_                    [2]int64
	_                    [4]uint32
}

// use returns the CPU time of all that the job has held, and its peak of committed memory.
func use(object windows.Handle) (cpu time.Duration, memory int64, err error) {
	times, timesErr := query[accounting](object, windows.JobObjectBasicAccountingInformation)
	limits, limitsErr := query[windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION](
		object,
		windows.JobObjectExtendedLimitInformation,
	)
	const unit = 100 * time.Nanosecond
	cpu = time.Duration(times.userTime+times.kernelTime) * unit
	return cpu, int64(limits.PeakJobMemoryUsed), errors.Join(timesErr, limitsErr)
}

func query[T any](object windows.Handle, class int32) (*T, error) {
	info := new(T)
	defer pin(info)()
	return info, windows.QueryInformationJobObject(
		object,
		class,
		uintptr(unsafe.Pointer(info)),
		uint32(unsafe.Sizeof(*info)),
		nil,
	)
}

// pin keeps a value in place while Windows has its address as a number.
func pin[T any](value *T) (unpin func()) {
	var pinner runtime.Pinner
	pinner.Pin(value)
	return pinner.Unpin
}
