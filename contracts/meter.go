package contracts

import (
	"math"
	"regexp"
	"runtime"
	"runtime/metrics"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/validator/validator/internal/cputime"
)

const (
	// suspectStackBytes is far below the size at which Go ends the process, which leaves time to write a report.
	suspectStackBytes = 48 << 20
	// runawayFrames is deeper than CUE goes for any data within the default limits.
	runawayFrames = 40_000
)

// A meter measures one evaluation, from the goroutine that started it.
//
// Go counts stacks and heap for the whole process only. Those counts are cheap, so they raise the suspicion;
// a traceback or the heap profile, which are dear, then say whether the evaluation is the cause.
type meter struct {
	// thread is the one that the evaluation runs on, or 0 before it starts. The evaluation sets it.
	thread atomic.Int64

	started bool
	// clock is the last reading of the processor time, and used is how much of it was counted.
	clock, used time.Duration
	// The bytes that are known not to be the evaluation's.
	otherHeap, otherStacks int64
}

// start takes the first readings, and reports whether the evaluation has begun.
func (m *meter) start() bool {
	if !m.started && m.thread.Load() != 0 {
		m.started = true
		m.clock = cputime.Of(m.thread.Load())
		m.otherHeap = heapBytes()
		m.otherStacks = stackBytes()
	}
	return m.started
}

// addTime counts the processor time since the last call, and returns the total.
func (m *meter) addTime() time.Duration {
	now := cputime.Of(m.thread.Load())
	m.used += max(now-m.clock, 0)
	m.clock = now
	return m.used
}

// isRunaway reports whether the evaluation recurses without end.
func (m *meter) isRunaway() bool {
	stacks := stackBytes()
	if stacks-m.otherStacks < suspectStackBytes {
		return false
	}
	m.otherStacks = stacks // a stack doubles, so one that goes on growing is looked at again
	return depthOfEvaluation() > runawayFrames
}

// holdsMoreThan reports whether CUE's evaluator has come to hold more than so many bytes.
func (m *meter) holdsMoreThan(limit int64) bool {
	if heapBytes()-m.otherHeap <= limit {
		return false
	}
	if runtime.MemProfileRate == 0 {
		return true // the host has turned the profile off, so nothing can clear the evaluation
	}
	runtime.GC() // the profile is as of the last collection
	held := bytesHeldByCUE()
	// The slack keeps an evaluation that is just under the limit from being collected at every reading.
	m.otherHeap = heapBytes() - held + limit/8
	return held > limit
}

func heapBytes() int64  { return readMetric("/memory/classes/heap/objects:bytes") }
func stackBytes() int64 { return readMetric("/memory/classes/heap/stacks:bytes") }

func readMetric(name string) int64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64())
}

var (
	goroutineHeader = regexp.MustCompile(`^goroutine (\d+) `)
	elidedFrames    = regexp.MustCompile(`\n\.\.\.(\d+) frames elided`)
)

// depthOfEvaluation returns about how many calls deep the caller's evaluation is. A traceback of all goroutines
// starts with the caller's, says which goroutine started each, and counts the frames that it leaves out.
func depthOfEvaluation() (depth int) {
	traceback := allTracebacks()
	caller := goroutineHeader.FindStringSubmatch(traceback)
	if caller == nil {
		return math.MaxInt // unknown, and a stack that overflows ends the process
	}
	for goroutine := range strings.SplitSeq(traceback, "\n\n") {
		if !strings.Contains(goroutine, "(*Guard).Do in goroutine "+caller[1]+"\n") {
			continue
		}
		if elided := elidedFrames.FindStringSubmatch(goroutine); elided != nil {
			frames, _ := strconv.Atoi(elided[1]) // it is digits
			depth = max(depth, frames)
		}
	}
	return depth
}

func allTracebacks() string {
	for size := 1<<20 + runtime.NumGoroutine()<<10; ; size *= 4 {
		buffer := make([]byte, size)
		if written := runtime.Stack(buffer, true); written < size {
			return string(buffer[:written])
		}
	}
}

// bytesHeldByCUE estimates, from the heap profile, the live bytes that CUE's packages allocated.
func bytesHeldByCUE() int64 {
	var records []runtime.MemProfileRecord
	count, complete := runtime.MemProfile(nil, false)
	for !complete {
		records = make([]runtime.MemProfileRecord, 2*count)
		count, complete = runtime.MemProfile(records, false)
	}
	var held float64
	for _, record := range records[:count] {
		if record.InUseObjects() == 0 || !passesThroughCUE(record.Stack()) {
			continue
		}
		size := float64(record.InUseBytes()) / float64(record.InUseObjects())
		chanceOfSample := 1 - math.Exp(-size/float64(runtime.MemProfileRate))
		held += float64(record.InUseBytes()) / chanceOfSample
	}
	return int64(held)
}

func passesThroughCUE(stack []uintptr) bool {
	frames := runtime.CallersFrames(stack)
	for {
		frame, more := frames.Next()
		if strings.HasPrefix(frame.Function, "cuelang.org/go/") {
			return true
		}
		if !more {
			return false
		}
	}
}
