package contracts_test

import (
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"cuelang.org/go/cue/cuecontext"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

var here = reports.Position{Path: "c.cue", Line: 3}

// afterFirstReading lets the guard measure the process before the test changes it.
func afterFirstReading() { time.Sleep(200 * time.Millisecond) }

// descend calls then from under many calls with large frames.
func descend(calls int, then func()) byte {
	var frame [512]byte
	if calls == 0 {
		then()
		return 0
	}
	frame[calls%len(frame)] = descend(calls-1, then)
	return frame[len(frame)/2]
}

// wantTrip runs an evaluation that waits to be released, and requires that the guard gives up on it.
func wantTrip(t *testing.T, limits data.Limits, want string, evaluate func(released <-chan struct{})) {
	t.Helper()
	released := make(chan struct{})
	ended := make(chan struct{})
	defer func() {
		close(released)
		<-ended // or it would weigh on the next test
	}()
	guard := &contracts.Guard{Limits: limits}
	err := guard.Do(here, func() error {
		defer close(ended)
		afterFirstReading()
		evaluate(released)
		return nil
	})
	if err == nil || !strings.HasPrefix(err.Error(), "c.cue:3: ") || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %q", err, want)
	}
	follower := &contracts.Guard{}
	follower.Follow(guard)
	if follower.Do(here, func() error { return nil }) == nil || !guard.Tripped() {
		t.Error("more work is taken on while the evaluation still runs")
	}
}

func TestGuardBoundsProcessorTime(t *testing.T) {
	wantTrip(t, data.Limits{data.CUESeconds: 1}, "cue-seconds", func(released <-chan struct{}) {
		for {
			select {
			case <-released:
				return
			default:
				rand.Int() // any work at all
			}
		}
	})
}

func TestGuardBoundsRecursion(t *testing.T) {
	wantTrip(t, nil, "calls itself without end", func(released <-chan struct{}) {
		descend(200_000, func() { <-released })
	})
}

func TestGuardBoundsMemory(t *testing.T) {
	wantTrip(t, data.Limits{data.CUEBytes: 8 << 20}, "cue-bytes", func(released <-chan struct{}) {
		value := cuecontext.New().CompileString(
			"a: \"x\" * 1000000\nb: a + a + a + a + a + a + a + a\nc: b + b + b + b + b",
		)
		<-released
		runtime.KeepAlive(value)
	})
}

func TestGuardDoesNotCountTheHost(t *testing.T) {
	released := make(chan struct{})
	defer close(released)
	guard := &contracts.Guard{Limits: data.Limits{data.CUESeconds: 1, data.CUEBytes: 8 << 20}}
	err := guard.Do(here, func() error {
		afterFirstReading()
		var started sync.WaitGroup
		for range 300 { // 150 MiB of stacks
			started.Add(1)
			go descend(500, func() {
				started.Done()
				<-released
			})
		}
		started.Wait()
		held := make([]byte, 64<<20)
		time.Sleep(1500 * time.Millisecond) // as when other programs have the processors
		runtime.KeepAlive(held)
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestGuardSurvivesACrash(t *testing.T) {
	guard := &contracts.Guard{}
	err := guard.Do(here, func() error { panic("fault") })
	if err == nil || !strings.Contains(err.Error(), "crashed") || guard.Tripped() {
		t.Errorf("got %v", err)
	}
}
