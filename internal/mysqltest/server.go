package mysqltest

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// startTimeout is generous, since a busy machine may be starting several servers.
const startTimeout = 2 * time.Minute

// startServer starts a private MariaDB server on a loopback port, and returns its address.
func startServer(t testing.TB) string {
	t.Helper()
	install := findProgram(t, "mariadb-install-db")
	daemon := findProgram(t, "mariadbd")
	folder, err := os.MkdirTemp("", "mysqltest-") //nolint:usetesting // a socket's path must be short
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(folder)) })

	settings := []string{
		"--no-defaults", // it must come first
		"--datadir=" + filepath.Join(folder, "data"),
		"--tmpdir=" + folder,
		"--innodb-buffer-pool-size=16M",
		"--innodb-log-file-size=8M",
		"--innodb-flush-log-at-trx-commit=0",
		"--skip-name-resolve",
	}
	if os.Geteuid() == 0 {
		settings = append(settings, "--user=root")
	}
	output, err := exec.Command(install, append(settings, "--skip-test-db")...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", install, err, output)
	}

	password := rand.Text()
	setup := filepath.Join(folder, "setup.sql")
	grant := fmt.Sprintf("GRANT ALL ON *.* TO tester@'127.0.0.1' IDENTIFIED BY '%s' WITH GRANT OPTION;\n", password)
	must(t, os.WriteFile(setup, []byte(grant), 0o600))
	port := freePort(t)
	log := filepath.Join(folder, "log.err")
	server := exec.Command(daemon, append(settings,
		"--bind-address=127.0.0.1",
		fmt.Sprintf("--port=%d", port),
		"--socket="+filepath.Join(folder, "socket"),
		"--init-file="+setup,
		"--log-error="+log,
	)...)
	must(t, server.Start())
	ended := make(chan struct{})
	go func() {
		_ = server.Wait() // it is killed, so it always ends in an error
		close(ended)
	}()
	t.Cleanup(func() {
		_ = server.Process.Kill()
		<-ended
	})

	address := fmt.Sprintf("mysql://tester:%s@127.0.0.1:%d/", password, port)
	if !becomesReady(t, address, ended) {
		messages, _ := os.ReadFile(log)
		t.Fatalf("%s did not start:\n%s", daemon, messages)
	}
	return address
}

func becomesReady(t testing.TB, address string, ended <-chan struct{}) bool {
	t.Helper()
	db := Open(t, address)
	defer db.Close()
	deadline := time.After(startTimeout)
	for db.PingContext(t.Context()) != nil {
		select {
		case <-ended:
			return false
		case <-deadline:
			return false
		case <-time.After(50 * time.Millisecond):
		}
	}
	return true
}

// findProgram also looks in /usr/sbin, which Debian keeps off the PATH of ordinary users.
func findProgram(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if program, err := exec.LookPath(candidate); err == nil {
			return program
		}
	}
	stop := t.Skipf
	if os.Getenv("CI") == "true" {
		stop = t.Fatalf
	}
	stop("this test needs MariaDB: install its server, or set %s to the URL of a MariaDB or MySQL server", variable)
	return ""
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
