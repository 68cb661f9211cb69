package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// A command is one process, and the test of its answer.
type command struct {
	dir       string
	argv, env []string
	check     func(answer) error
}

// An answer is what a process left.
type answer struct {
	exitCode int
	output   string
}

// A tool is one program's way to do a job.
type tool struct {
	name  string
	timed command
	// probe, if set, is run once and not timed: it has the planted faults where the timed input has none.
	probe *command
	// share is N for a tool so slow that it gets an Nth of the input. Its times are multiplied by N.
	share  int
	target target
	// comparesMemory says that the validator must also use less memory than this peer.
	comparesMemory bool
}

// A target holds two values for a peer's figure over the validator's: what it must reach, and what it aims at.
type target struct{ must, goal float64 }

// A usage is what one process took.
type usage struct {
	Wall, CPU time.Duration
	PeakBytes int64
	ExitCode  int
}

// A result is a tool's median usage, or why it has none.
type result struct {
	tool
	usage
	err error
}

// measure runs the tools of a job in turn, after one round that warms the page cache.
func (b *bench) measure(j job) ([]result, size) {
	t, err := j.prepare(b)
	if t.release != nil {
		defer func() { b.failures = append(b.failures, t.release()) }()
	}
	if err != nil {
		return []result{{tool: tool{name: "validator"}, err: err}}, size{}
	}
	results := make([]result, len(t.tools))
	samples := make([][]usage, len(t.tools))
	for i, tool := range t.tools {
		results[i].tool = tool
		if tool.probe != nil {
			_, results[i].err = b.execute(*tool.probe)
		}
	}
	for range 1 + b.runs*max(t.repeat, 1) {
		for i, tool := range t.tools {
			if results[i].err == nil {
				var used usage
				used, results[i].err = b.execute(tool.timed)
				samples[i] = append(samples[i], used)
			}
		}
	}
	for i := range results {
		if r := &results[i]; r.err == nil {
			timed := samples[i][1:] // the first run only warms the cache
			share := time.Duration(max(r.share, 1))
			r.Wall = share * median(timed, func(u usage) time.Duration { return u.Wall })
			r.CPU = share * median(timed, func(u usage) time.Duration { return u.CPU })
			r.PeakBytes = median(timed, func(u usage) int64 { return u.PeakBytes })
		}
	}
	return results, t.size
}

func median[T ~int64](samples []usage, of func(usage) T) T {
	slices.SortFunc(samples, func(a, b usage) int { return cmp.Compare(of(a), of(b)) })
	return (of(samples[(len(samples)-1)/2]) + of(samples[len(samples)/2])) / 2
}

// execute runs a command through the launcher, and checks its answer.
func (b *bench) execute(c command) (used usage, err error) {
	if _, err := exec.LookPath(c.argv[0]); err != nil && c.argv[0] != b.validator {
		return used, missing(c.argv[0] + " is not on the PATH")
	}
	self, err := os.Executable()
	if err != nil {
		return used, err
	}
	if err := b.ctx.Err(); err != nil {
		return used, err
	}
	// A file, since a reader at the end of a pipe would compete for the cores.
	output, err := os.Create(filepath.Join(b.scratch, "output.txt"))
	if err != nil {
		return used, err
	}
	defer output.Close()
	launcher := exec.Command(self, append([]string{launchArgument}, c.argv...)...)
	launcher.Dir = c.dir
	launcher.Stderr = output
	launcher.Env = append(launcher.Environ(), c.env...)
	figures, launchErr := launcher.Output()
	text, readErr := os.ReadFile(output.Name())
	err = errors.Join(launchErr, readErr)
	if err == nil {
		err = json.Unmarshal(figures, &used)
	}
	if err == nil {
		err = c.check(answer{used.ExitCode, string(text)})
	}
	if err != nil {
		return used, fmt.Errorf("%w\nin %s: %.300s\n%.1500s", err, c.dir, fmt.Sprint(c.argv), text)
	}
	return used, nil
}

const launchArgument = "launch-and-measure"

// launchIfAsked makes this process the launcher, which runs one command and prints its usage. Linux
// starts a child's peak memory at its parent's, so the parent must be a process that has held no data.
func launchIfAsked() {
	if len(os.Args) < 3 || os.Args[1] != launchArgument {
		return
	}
	child := exec.Command(os.Args[2], os.Args[3:]...)
	child.Stdout = os.Stderr
	child.Stderr = os.Stderr
	start := time.Now()
	err := child.Run()
	wall := time.Since(start)
	if state := child.ProcessState; state != nil {
		cpu := state.UserTime() + state.SystemTime()
		used := usage{Wall: wall, CPU: cpu, PeakBytes: peakBytes(state), ExitCode: state.ExitCode()}
		err = json.NewEncoder(os.Stdout).Encode(used)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}
