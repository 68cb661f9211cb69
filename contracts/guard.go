package contracts

import (
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

const (
	// guardInterval is how often a running evaluation is measured.
	guardInterval = 20 * time.Millisecond
	// runawayStackBytes is far below the size at which Go ends the process, which leaves time to write a report.
	runawayStackBytes = 48 << 20
)

// A Guard bounds the time and memory of CUE's evaluator, which cannot be
// interrupted. An evaluation that it gives up on keeps running until the process
// ends, so the Guard then refuses all further work. It is safe for concurrent use.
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
	done := make(chan error, 1)
	go func() {
		defer func() {
			if recover() != nil {
				done <- reports.Problemf(at, "CUE's evaluator crashed on this").WithHint("simplify the CUE here, and report the fault")
			}
		}()
		done <- evaluate()
	}()
	ticker := time.NewTicker(guardInterval)
	defer ticker.Stop()
	// Ticks are counted, not clock time, so that a suspended process is not past its limit when it wakes.
	for ticks, start := 0, int64(0); ; ticks++ {
		select {
		case err := <-done:
			return err
		case <-ticker.C:
		}
		heap, stacks := heldBytes()
		if ticks == 0 {
			start = heap
		}
		switch {
		case stacks > runawayStackBytes:
			g.tripped.CompareAndSwap(
				nil,
				reports.Problemf(
					at,
					"CUE's evaluator calls itself without end on this",
				).WithHint(
					"look for a field or a condition that depends on itself",
				),
			)
		case ticks/int(time.Second/guardInterval) >= g.Limits.Of(data.CUESeconds):
			g.tripped.CompareAndSwap(nil, g.Limits.Exceeded(data.CUESeconds, at, "the CUE does not finish evaluating"))
		case heap-start > int64(g.Limits.Of(data.CUEBytes)):
			g.tripped.CompareAndSwap(
				nil,
				g.Limits.Exceeded(data.CUEBytes, at, "the CUE takes too much memory to evaluate"),
			)
		}
		if problem := g.tripped.Load(); problem != nil {
			return problem
		}
	}
}

// Tripped reports whether an evaluation was given up on, and may still be running.
func (g *Guard) Tripped() bool { return g.tripped.Load() != nil }

func heldBytes() (heap, stacks int64) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
	}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64())
}

// Follow makes g refuse all work if other does, so that CUE which never finishes is not started again.
func (g *Guard) Follow(other *Guard) { g.tripped.CompareAndSwap(nil, other.tripped.Load()) }
