package main

import (
	"context"
	"time"

	"github.com/validator/validator/internal/crash"
	"github.com/validator/validator/reports"
)

// windDown is how long an interrupted job has to end its commands and remove its files.
// The Actions runner follows its first signal with a second after 7.5 seconds.
const windDown = 3 * time.Second

// supervise runs a job, and gives a failure if it panics. After an interrupt it stops waiting
// for a job that is inside something that cannot be interrupted, such as CUE's evaluator.
func supervise(ctx context.Context, job func() (*reports.Report, error)) (*reports.Report, error) {
	var report *reports.Report
	var err, crashed error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer crash.Recover(&crashed)
		report, err = job()
	}()
	select {
	case <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(windDown):
			return nil, context.Cause(ctx)
		}
	}
	if crashed != nil {
		return nil, failure{crashed}
	}
	return report, err
}
