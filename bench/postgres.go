package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/validator/validator/internal/pgtest"
	"github.com/validator/validator/reports"
)

// postgres copies the ordered CSV case into a new database, on the server that the tests would use.
func postgres(b *bench) (trial, error) {
	dir, input, err := b.generate(orderedCSV)
	if err != nil {
		return trial{}, err
	}
	host := &testHost{ctx: b.ctx}
	var address string
	err = host.do(func() { address = pgtest.Address(host) })
	if err == nil {
		err = errors.Join(
			load(b.ctx, address, dir, "source", orders.source),
			load(b.ctx, address, dir, "derived", orders.derived),
		)
	}
	c := b.judge(
		dir,
		[]string{"reconcile", "pg:BENCH_DATABASE#source", "pg:BENCH_DATABASE#derived", "--contract", "contract.cue"},
		reports.Fail,
		counts(plantedCounts(b.rows)),
	)
	c.env, input.Binary = []string{"BENCH_DATABASE=" + address}, true
	t := alone(c, input)
	t.release = func() {
		for _, cleanup := range slices.Backward(host.cleanups) {
			b.failures = append(b.failures, host.do(cleanup))
		}
	}
	return t, err
}

func load(ctx context.Context, address, dir, name string, all []column) error {
	file, err := os.Open(filepath.Join(dir, name+".csv"))
	if err != nil {
		return err
	}
	defer file.Close()
	conn, err := pgconn.Connect(ctx, address)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	create := table{
		columns: all,
	}.createStatement(name, [...]string{
		text:    "text",
		integer: "bigint",
		money:   "numeric",
		date:    "date",
	})
	if err := conn.Exec(ctx, "BEGIN; "+create).Close(); err != nil {
		return err
	}
	// FREEZE leaves no vacuum to run during the timing.
	if _, err := conn.CopyFrom(ctx, file, "COPY "+name+" FROM STDIN (FORMAT csv, HEADER, FREEZE)"); err != nil {
		return err
	}
	return conn.Exec(ctx, "COMMIT").Close()
}

// A testHost stands in for a test, with the methods that pgtest calls.
type testHost struct {
	testing.TB
	ctx      context.Context
	cleanups []func()
}

// A stop carries the error that would have ended the test.
type stop struct{ err error }

func (h *testHost) do(step func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case stop:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	step()
	return nil
}

func (h *testHost) Helper()                           {}
func (h *testHost) Context() context.Context          { return h.ctx }
func (h *testHost) Cleanup(f func())                  { h.cleanups = append(h.cleanups, f) }
func (h *testHost) Fatal(args ...any)                 { panic(stop{errors.New(fmt.Sprint(args...))}) }
func (h *testHost) Fatalf(format string, args ...any) { panic(stop{fmt.Errorf(format, args...)}) }
func (h *testHost) Skipf(format string, args ...any) {
	panic(stop{missing(fmt.Sprintf(format, args...))})
}
