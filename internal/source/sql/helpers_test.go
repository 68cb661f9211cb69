package sql_test

import (
	"context"
	"net"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/tree"
)

// noFiles is the project of a test that reads only a server.
var noFiles = fstest.MapFS{}

func withAddress(address string) source.Options {
	return source.Options{Getenv: func(name string) string { return map[string]string{"DB": address}[name] }}
}

func wantHidden(t *testing.T, err error, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		if err != nil && strings.Contains(err.Error(), secret) {
			t.Errorf("%v shows %s", err, secret)
		}
	}
}

// serve listens on a loopback port until the test ends, and returns its host and port.
func serve(t *testing.T, handle func(net.Conn)) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	sourcetest.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				handle(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

// rudeServer hangs up on everyone.
func rudeServer(t *testing.T) string {
	t.Helper()
	return serve(t, func(net.Conn) {})
}

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(time.Minute)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// wantQueryEndsAtAnInterrupt reads a location whose query takes minutes. isRunning asks the server about it.
func wantQueryEndsAtAnInterrupt(t *testing.T, location, address string, isRunning func() bool) {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	read := func() error {
		set, err := source.Open(ctx, tree.New(noFiles, nil), tree.Ref{Path: location}, withAddress(address))
		if err != nil {
			return err
		}
		defer set.Close()
		_, err = set.Scan(ctx, func() source.Sink { return func(data.Batch) error { return nil } })
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- read() }()
	waitUntil(t, "the query runs", isRunning)
	interrupt()
	if <-ended == nil {
		t.Error("an interrupted read has no error")
	}
	waitUntil(t, "the query has stopped", func() bool { return !isRunning() })
}
