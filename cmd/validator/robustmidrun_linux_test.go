package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/validator/validator/internal/pgtest"
	"github.com/validator/validator/reports"
)

// holds reports whether the process has a file open whose path has this in it.
func (p *process) holds(name string) bool {
	open, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.Process.Pid))
	return slices.ContainsFunc(open, func(link string) bool {
		target, _ := os.Readlink(link)
		return strings.Contains(target, name)
	})
}

func TestInterrupt(t *testing.T) {
	const endless = "rows.db#WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id FROM n"
	for name, c := range map[string]struct {
		source, holding string
		signal          syscall.Signal
	}{
		"while it spills":         {endless, "validator-join-", syscall.SIGINT},
		"in a query with no rows": {endless + " WHERE id < 0", "copy.db", syscall.SIGTERM},
		"in a query between rows": {endless + " WHERE id < 1000000", "validator-join-", syscall.SIGHUP},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOrdeal(t)
			db, err := sql.Open("sqlite", o.path("rows.db"))
			o.must(err)
			defer db.Close()
			_, err = db.Exec("CREATE TABLE t (id)")
			o.must(err)
			p := o.start("validator", "reconcile", c.source, "a.csv", "--contract", "keyed.cue", "--memory-limit",
				"1MiB", "--output", "out.json", "--mismatches", "list.csv")
			o.until(func() bool { return p.holds(c.holding) })
			o.wantStored("")
			o.must(p.Process.Signal(c.signal))
			p.ends(3, "the run was interrupted")
			o.wantStored(reports.Blocked)
		})
	}
}

func TestInterruptInCUE(t *testing.T) {
	o := newOrdeal(t)
	o.write("slow.cue",
		"import \"list\"\nlet r = list.Range(0, 3000, 1)\nx_n: [for a in r for b in r for c in r if a < 0 {1}]")
	p := o.start("validator", "check", "a.csv", "--contract", "slow.cue", "--limit", "cue-seconds=100000", "--output",
		"out.json")
	o.until(func() bool { return p.holds(o.dir) })
	o.must(p.Process.Signal(syscall.SIGINT))
	p.ends(3, "the run was interrupted")
	o.wantStored(reports.Blocked)
}

func TestInterruptInACommand(t *testing.T) {
	o := newOrdeal(t)
	p := o.start("validator", "run", "tests", "--output", "receipt.json", "--", "sh", "-c",
		`trap "exit 0" INT TERM; sleep 1000 & echo $! > id; mv id child; wait`)
	var child []byte
	o.until(func() bool {
		child, _ = os.ReadFile(o.path("child"))
		return child != nil
	})
	o.must(p.Process.Signal(syscall.SIGTERM))
	p.ends(3, "BLOCKED")
	if _, err := os.Stat("/proc/" + strings.TrimSpace(string(child))); err == nil {
		t.Error("the command's child is still running")
	}
}

// TestTroubleWhileWaitingForADatabase holds a run, by a lock, after it has read the top of its source.
func TestTroubleWhileWaitingForADatabase(t *testing.T) {
	const rows = 100_000 // more than is read to find a header
	content := numbered(rows)
	for name, c := range map[string]struct {
		trouble func(*ordeal, *process)
		verdict reports.Verdict
		says    string
	}{
		"none": {func(*ordeal, *process) {}, reports.Pass, "PASS"},
		"truncated": {func(o *ordeal, _ *process) {
			o.must(os.Truncate(o.path("a.csv"), int64(len(numbered(rows-1)))))
		}, reports.Blocked, "changed while"},
		"grown": {func(o *ordeal, _ *process) {
			o.write("a.csv", content+"more\n")
		}, reports.Blocked, "changed while"},
		"rewritten": {func(o *ordeal, _ *process) {
			o.write("a.csv", strings.Replace(content, "row", "ROW", 1))
		}, reports.Blocked, "changed while"},
		"interrupted": {func(o *ordeal, p *process) {
			o.must(p.Process.Signal(syscall.SIGINT))
			o.until(func() bool { return o.stored() != "" })
		}, reports.Blocked, "interrupted"},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOrdeal(t)
			address := pgtest.Address(t)
			o.env = append(o.env, "DB="+address)
			o.write("a.csv", content)
			const view = "CREATE VIEW t AS SELECT 'row-' || lpad(n::text, 9, '0') AS id FROM generate_series(1, %d) n"
			pgtest.Exec(t, address, fmt.Sprintf(view, rows))
			conn, err := pgconn.Connect(t.Context(), address)
			o.must(err)
			defer conn.Close(t.Context())
			o.must(conn.Exec(t.Context(), "BEGIN; LOCK TABLE t").Close())
			p := o.start("validator", "reconcile", "a.csv", "pg:DB#t", "--key", "id", "--output", "out.json")
			o.until(func() bool {
				const query = `SELECT 1 FROM pg_locks
					WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))`
				waiting := conn.ExecParams(t.Context(), query, nil, nil, nil, nil).Read()
				o.must(waiting.Err)
				return len(waiting.Rows) > 0
			})
			c.trouble(o, p)
			o.must(conn.Exec(t.Context(), "COMMIT").Close())
			p.ends(c.verdict.ExitCode(), c.says)
			o.wantStored(c.verdict)
		})
	}
}
