package contracts

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/cputime"
	"github.com/validator/validator/reports"
)

// guardInterval is how often a running evaluation is measured.
const guardInterval = 20 * time.Millisecond

// A Guard bounds the processor time, memory and recursion of CUE's evaluator, which cannot be interrupted.
// What else the process or the machine does is not counted.
//
// An evaluation that it gives up on keeps running until the process ends, so the Guard then refuses all
// further work. It is safe for concurrent use.
type Guard struct {
	Limits  data.Limits
	tripped atomic.Pointer[reports.Problem]
}

// Do runs one evaluation of the CUE at a position. After an error from a limit,
// evaluate may still be running: do not touch what it writes to.
func (g *Guard) Do(at reports.Position, evaluate func() error) error {
	if problem := g.tripped.Load(); problem != nil {
		return problem
	}
	var usage meter
	done := make(chan error, 1)
	go func() { done <- runMetered(&usage, at, evaluate) }()
	ticker := time.NewTicker(guardInterval)
	defer ticker.Stop()
	for {
		select {
		case err := <-done:
			return err
		case <-ticker.C:
		}
		g.tripped.CompareAndSwap(nil, g.pastLimit(&usage, at))
		if problem := g.tripped.Load(); problem != nil {
			return problem
		}
	}
}

// runMetered keeps an evaluation on one thread, whose processor time is then the evaluation's own.
func runMetered(usage *meter, at reports.Position, evaluate func() error) (err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer func() {
		if recover() != nil {
			err = reports.Problemf(at, "CUE's evaluator crashed on this").
				WithHint("simplify the CUE here, and report the fault")
		}
	}()
	usage.thread.Store(cputime.CurrentThread())
	return evaluate()
}

// pastLimit measures an evaluation, and returns nil if it may go on.
func (g *Guard) pastLimit(usage *meter, at reports.Position) *reports.Problem {
	if !usage.start() {
		return nil
	}
	switch {
	case usage.isRunaway():
		return reports.Problemf(at, "CUE's evaluator calls itself without end on this").
			WithHint("look for a field or a condition that depends on itself")
	case usage.addTime().Seconds() >= float64(g.Limits.Of(data.CUESeconds)):
		return g.Limits.Exceeded(data.CUESeconds, at, "the CUE does not finish evaluating")
	case usage.holdsMoreThan(int64(g.Limits.Of(data.CUEBytes))):
		return g.Limits.Exceeded(data.CUEBytes, at, "the CUE takes too much memory to evaluate")
	}
	return nil
}

// Tripped reports whether an evaluation was given up on, and may still be running.
func (g *Guard) Tripped() bool { return g.tripped.Load() != nil }

// Follow makes g refuse all work if other does, so that CUE which never finishes is not started again.
func (g *Guard) Follow(other *Guard) { g.tripped.CompareAndSwap(nil, other.tripped.Load()) }
