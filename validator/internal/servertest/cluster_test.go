//go:build linux && !race

package servertest

import (
	"context"
	"errors"
	"os"
	"sync"
	"testing"

	"github.com/validator/validator/internal/trinotest"
)

type cluster struct{ trinotest.Cluster }

var (
	shared      cluster
	startShared = sync.OnceValue(func() error {
		return shared.Start(context.Background(), trinotest.Options{HeapMiB: 1024, IsBrief: true})
	})
)

func TestMain(m *testing.M) {
	defer shared.Stop()
	m.Run()
}

// trinoCluster returns the cluster that all tests share. Without Trino it skips the test, or fails it if CI=true.
func trinoCluster(t *testing.T) *cluster {
	t.Helper()
	err := startShared()
	if errors.Is(err, trinotest.ErrNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	must(t, err)
	return &shared
}

func (c *cluster) exec(t *testing.T, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := c.DB.ExecContext(t.Context(), statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
}

// isRunning reports whether the workers are at work on a query that holds a mark, and reads rows.
func (c *cluster) isRunning(t *testing.T, mark string) bool {
	t.Helper()
	const query = `SELECT count(*) FROM system.runtime.queries
WHERE state = 'RUNNING' AND strpos(query, ?) > 0 AND strpos(query, 'LIMIT 0') = 0 AND strpos(query, 'runtime') = 0
AND query NOT LIKE 'EXECUTE%'`
	var count int
	must(t, c.DB.QueryRowContext(t.Context(), query, mark).Scan(&count))
	return count > 0
}
