// Package receipt records what became of a command and judges that record.
// It starts no process itself: a [Runner] is handed in.
package receipt

import (
	"context"
	"io"
	"time"
)

// Stdout as a Command's Tests means that the results are on its standard output.
const Stdout = "stdout"

// A Command is a program to run, with no shell around it.
type Command struct {
	Name string // see Path for what a name may be
	Argv []string
	Dir  string   // where it runs; empty is the current folder
	Env  []string // nil leaves the choice to the Runner
	Caps Caps
	// Tests says where the command leaves JUnit XML or `go test -json` output: Stdout, or a
	// slash-separated path or pattern inside Dir. If it is empty, no tests are counted.
	Tests string
	// Output, if not nil, receives standard output and standard error as they are written.
	Output io.Writer
	// Stdout, if not nil, receives standard output in Output's place. It is for Runners: Run sets it.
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
