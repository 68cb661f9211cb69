package contracts

import (
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// guardInterval is how often a running evaluation is measured.
const guardInterval = 50 * time.Millisecond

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
		if ticks == 0 {
			start = heldBytes()
		}
		switch {
		case ticks/int(time.Second/guardInterval) >= g.Limits.Of(data.CUESeconds):
			g.tripped.CompareAndSwap(nil, g.Limits.Exceeded(data.CUESeconds, at, "the CUE does not finish evaluating"))
		case heldBytes()-start > int64(g.Limits.Of(data.CUEBytes)):
			g.tripped.CompareAndSwap(nil, g.Limits.Exceeded(data.CUEBytes, at, "the CUE takes too much memory to evaluate"))
		}
		if problem := g.tripped.Load(); problem != nil {
			return problem
		}
	}
}

func heldBytes() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}
