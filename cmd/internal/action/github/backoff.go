package github

import (
	"context"
	"errors"
	"time"
)

const (
	maxTries = 5
	// maxWait is the longest that a job waits for a rate limit to end.
	maxWait = time.Minute
)

// A Backoff is the pause before the second try. Each later pause is twice as long.
type Backoff time.Duration

// Temporary is an error that another try may not meet.
type Temporary struct {
	Err error
	// Wait is how long the server has asked to be left alone, if it has.
	Wait time.Duration
}

func (t Temporary) Error() string { return t.Err.Error() }
func (t Temporary) Unwrap() error { return t.Err }

// Retry calls try until it gives anything but a Temporary error, a few times at most. It returns the last error.
func (b Backoff) Retry(ctx context.Context, try func() error) error {
	pause := time.Duration(b)
	for tries := 1; ; tries++ {
		err := try()
		temporary, isTemporary := errors.AsType[Temporary](err)
		if !isTemporary {
			return err
		}
		if tries == maxTries || temporary.Wait > maxWait {
			return temporary.Err
		}
		select {
		case <-time.After(max(pause, temporary.Wait)):
			pause *= 2
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
