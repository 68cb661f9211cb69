// Package crash turns a panic on any goroutine of a run into one error for the whole run.
// It never becomes a finding on one file or rule, which a contract or a base could excuse.
package crash

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/validator/validator/reports"
)

// A Relay carries a panic from goroutines to the one that waits for them.
type Relay struct{ first atomic.Pointer[fault] }

// Catch must be deferred by each goroutine.
func (r *Relay) Catch() {
	if value := recover(); value != nil {
		r.first.CompareAndSwap(nil, faultOf(value))
	}
}

// Raise panics if one of the goroutines did. Call it once they have ended.
func (r *Relay) Raise() {
	if first := r.first.Load(); first != nil {
		panic(first)
	}
}

// Recover must be deferred. It stores a panic in err.
func Recover(err *error) {
	if value := recover(); value != nil {
		*err = reports.Problemf(reports.Position{}, "%v", faultOf(value)).
			WithHint("report this as a bug in validator, with the input if you can share it")
	}
}

type fault struct{ what, function string }

func (f *fault) Error() string { return fmt.Sprintf("validator crashed in %s: %s", f.function, f.what) }

// faultOf describes the panic in progress. Only the runtime's own words are kept, since others may quote private data.
func faultOf(value any) *fault {
	f := &fault{what: "a panic"}
	switch value := value.(type) {
	case *fault:
		return value
	case runtime.Error:
		f.what = value.Error()
	}
	const ownFrames = 3 // Callers, faultOf and the deferred call
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	for {
		frame, more := frames.Next()
		f.function = frame.Function
		if !more || !strings.HasPrefix(f.function, "runtime.") {
			return f
		}
	}
}
