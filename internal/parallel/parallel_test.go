package parallel_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/validator/validator/internal/crash"
	"github.com/validator/validator/internal/parallel"
)

func TestEachVisitsEveryItemOnce(t *testing.T) {
	visits := make([]int, 1000)
	err := parallel.Each(t.Context(), len(visits), func(_, item int) error {
		visits[item]++
		return nil
	})
	if err != nil || slices.Min(visits) != 1 || slices.Max(visits) != 1 {
		t.Errorf("got the error %v, and from %d to %d visits", err, slices.Min(visits), slices.Max(visits))
	}
}

func TestEachReturnsTheErrorOfAnItemOrOfItsContext(t *testing.T) {
	broken := errors.New("broken")
	if err := parallel.Each(t.Context(), 10, func(_, _ int) error { return broken }); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := parallel.Each(ctx, 10, func(_, _ int) error { return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	run := func() (err error) {
		defer crash.Recover(&err)
		return parallel.Run(2, func(int) error { panic("broken") })
	}
	if run() == nil {
		t.Error("the panic was lost")
	}
}
