package pgtest

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// startServer starts a private server on a loopback port, and returns its address.
func startServer(t testing.TB) string {
	t.Helper()
	control := findControl(t)
	folder, err := os.MkdirTemp("", "pgtest-") //nolint:usetesting // another user cannot reach into t.TempDir
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(folder)) })
	owner, err := handOver(folder)
	must(t, err)
	run := func(args ...string) {
		command := exec.Command(control, append(args, "--pgdata", "data")...)
		command.Dir = folder
		command.SysProcAttr = owner
		if output, err := command.CombinedOutput(); err != nil {
			log, _ := os.ReadFile(filepath.Join(folder, "log"))
			t.Fatalf("%v: %v\n%s%s", command, err, output, log)
		}
	}
	password := rand.Text()
	port := freePort(t)
	must(t, os.WriteFile(filepath.Join(folder, "password"), []byte(password), 0o644))
	run("init", "-o", "--username=tester --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --no-locale --no-sync")
	run("start", "--log", "log", "-o", fmt.Sprintf(`-h 127.0.0.1 -p %d -k "" -F`, port))
	t.Cleanup(func() { run("stop", "--mode", "immediate") })
	return fmt.Sprintf("postgres://tester:%s@127.0.0.1:%d/postgres?sslmode=disable", password, port)
}

// findControl finds pg_ctl, which Debian keeps off the PATH.
func findControl(t testing.TB) string {
	t.Helper()
	if installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/pg_ctl"); len(installed) > 0 {
		return installed[len(installed)-1]
	}
	control, err := exec.LookPath("pg_ctl")
	if err != nil {
		stop := t.Skipf
		if os.Getenv("CI") == "true" {
			stop = t.Fatalf
		}
		stop("this test needs PostgreSQL: install its server, or set %s to the URL of one", variable)
	}
	return control
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
