package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	address, err := host.newDatabase(
		postgresTable{file: filepath.Join(dir, "source.csv"), columns: orders.source},
		postgresTable{file: filepath.Join(dir, "derived.csv"), columns: orders.derived},
	)
	args := []string{"reconcile", "pg:SHOP#source", "pg:SHOP#derived", "--contract", "contract.cue"}
	timed := b.judge(dir, args, reports.Fail, counts(few.counts(b.rows)))
	timed.env = []string{"SHOP=" + address}
	input.Binary = true
	t := alone(timed, input)
	t.release = host.release
	return t, err
}

// A postgresTable is a CSV file to load as the table of the same name.
type postgresTable struct {
	file    string
	columns []column
	// keyed makes the first column the primary key.
	keyed bool
}

var postgresTypes = sqlTypes{text: "text", integer: "bigint", money: "numeric", date: "date"}

func (t postgresTable) load(ctx context.Context, address string) error {
	file, err := os.Open(t.file)
	if err != nil {
		return err
	}
	defer file.Close()
	conn, err := pgconn.Connect(ctx, address)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	name := strings.TrimSuffix(filepath.Base(t.file), ".csv")
	if err := conn.Exec(ctx, "BEGIN; "+createStatement(name, t.columns, postgresTypes, t.keyed)).Close(); err != nil {
		return err
	}
	// FREEZE and ANALYZE leave no vacuum to run during the timing.
	if _, err := conn.CopyFrom(ctx, file, "COPY "+name+" FROM STDIN (FORMAT csv, HEADER, FREEZE)"); err != nil {
		return err
	}
	return conn.Exec(ctx, "COMMIT; ANALYZE "+name).Close()
}

// A testHost stands in for a test, with the methods that pgtest calls.
type testHost struct {
	testing.TB
	ctx      context.Context
	cleanups []func()
}

// newDatabase returns the address of a database that holds some tables, until release is called.
func (h *testHost) newDatabase(tables ...postgresTable) (address string, err error) {
	if err := h.do(func() { address = pgtest.Address(h) }); err != nil {
		return "", err
	}
	for _, t := range tables {
		if err := t.load(h.ctx, address); err != nil {
			return "", err
		}
	}
	return address, nil
}

func (h *testHost) release() error {
	var problems []error
	for _, cleanup := range slices.Backward(h.cleanups) {
		problems = append(problems, h.do(cleanup))
	}
	return errors.Join(problems...)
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
