// Package parallel spreads work over goroutines. A panic in one of them is raised again in the caller,
// so that it ends the run and never becomes a finding.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/validator/validator/internal/crash"
)

// Run calls work on count goroutines and waits for them all. It returns the error of the lowest worker that had one.
func Run(count int, work func(worker int) error) error {
	errs := make([]error, count)
	var workers sync.WaitGroup
	var relay crash.Relay
	for worker := range count {
		workers.Go(func() {
			defer relay.Catch()
			errs[worker] = work(worker)
		})
	}
	workers.Wait()
	relay.Raise()
	return cmp.Or(errs...)
}

// Workers returns how many goroutines Each uses for a number of items.
func Workers(items int) int { return min(runtime.GOMAXPROCS(0), items) }

// Each calls work once for each of a number of items, on all cores. worker is below Workers(items), and no two
// calls with the same worker overlap. No new item starts after an error, or after ctx has ended.
func Each(ctx context.Context, items int, work func(worker, item int) error) error {
	var next atomic.Int64
	var failed atomic.Bool
	return Run(Workers(items), func(worker int) error {
		for !failed.Load() {
			item := int(next.Add(1)) - 1
			if item >= items {
				return nil
			}
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := work(worker, item); err != nil {
				failed.Store(true)
				return err
			}
		}
		return nil
	})
}
