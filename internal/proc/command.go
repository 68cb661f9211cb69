package proc

import (
	"context"
	"io"
	"time"
)

// A Command is a program to run, with no shell around it.
type Command struct {
	Argv []string
	Dir  string   // where it runs; empty is the current folder
	Env  []string // nil leaves the choice to the Runner
	Caps Caps
	// Output, if not nil, receives standard output and standard error as they are written.
	Output io.Writer
	// Stdout, if not nil, receives standard output in Output's place.
	Stdout io.Writer
}

// Caps bound a command and everything that it starts, taken together. Zero is no cap.
type Caps struct {
	Timeout time.Duration
	CPU     time.Duration
	Memory  int64 // bytes
}

// A Cap names one of the Caps.
type Cap string

// The caps, named as their flags are.
const (
	CapTimeout Cap = "timeout"
	CapCPU     Cap = "cpu"
	CapMemory  Cap = "memory"
)

// Status says how a command ended.
type Status string

// The statuses.
const (
	Green      Status = "green"       // it exited with 0
	Red        Status = "red"         // it exited with another code, or crashed
	Killed     Status = "killed"      // it passed a cap, or was stopped from outside
	NotStarted Status = "not_started" // it never ran
)

// An Outcome is what a Runner saw.
type Outcome struct {
	Status Status `json:"outcome"`
	// ExitCode is -1 unless the command is green or red. A crash is 128 plus the signal's number.
	ExitCode int `json:"exit_code"`
	// KilledBy is the cap that was passed, if one was.
	KilledBy Cap `json:"killed_by,omitempty"`
	// Reason says why the command did not start, or what other than a cap stopped it.
	Reason string `json:"reason,omitempty"`
}

// A Runner runs a command to its end, and writes nothing to its writers after returning.
type Runner func(ctx context.Context, command Command) Outcome
