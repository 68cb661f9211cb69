//go:build linux && !race

package servertest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	_ "github.com/trinodb/trino-go-client/trino"
)

const (
	workerCount  = 2
	startTimeout = 5 * time.Minute
)

// A cluster is a Trino coordinator and its workers, on loopback, with the catalogs memory and tpch.
type cluster struct {
	address string
	db      *sql.DB
	folder  string
	// nodes holds the coordinator, and then the workers. It is empty for a cluster that was running already.
	nodes []*exec.Cmd
}

var (
	shared       cluster
	startShared  = sync.OnceValue(shared.start)
	errNoProgram = errors.New("this test needs Trino: install trino-server from conda-forge, " +
		"or set VALIDATOR_TEST_TRINO to the URL of a cluster with the catalogs memory and tpch")
)

func TestMain(m *testing.M) {
	defer shared.stop()
	m.Run()
}

// trinoCluster returns the cluster that all tests share. Without Trino it skips the test, or fails it if CI=true.
func trinoCluster(t *testing.T) *cluster {
	t.Helper()
	err := startShared()
	if errors.Is(err, errNoProgram) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	must(t, err)
	return &shared
}

func (c *cluster) start() (err error) {
	c.address = os.Getenv("VALIDATOR_TEST_TRINO")
	if c.address == "" {
		if err := c.startNodes(); err != nil {
			return err
		}
	}
	c.db, err = sql.Open("trino", c.address)
	if err != nil || len(c.nodes) == 0 {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	for c.activeNodes(ctx) < len(c.nodes) {
		if ctx.Err() != nil {
			log, _ := os.ReadFile(filepath.Join(c.folder, "node0", "log"))
			return fmt.Errorf("the cluster did not start:\n%s", log[max(len(log)-4000, 0):])
		}
		time.Sleep(time.Second)
	}
	return nil
}

func (c *cluster) activeNodes(ctx context.Context) (count int) {
	const query = "SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'"
	_ = c.db.QueryRowContext(ctx, query).Scan(&count) // it fails until the coordinator is up
	return count
}

func (c *cluster) startNodes() error {
	program, err := exec.LookPath("trino-server")
	if err != nil {
		return errNoProgram
	}
	program, err = filepath.EvalSymlinks(program)
	if err != nil {
		return err
	}
	prefix := filepath.Dir(filepath.Dir(program))
	c.folder, err = os.MkdirTemp("", "trinotest-")
	if err != nil {
		return err
	}
	ports, err := freePorts(1 + workerCount)
	if err != nil {
		return err
	}
	c.address = fmt.Sprintf("http://tester@127.0.0.1:%d", ports[0])
	for number, port := range ports {
		if err := c.startNode(prefix, number, port, ports[0]); err != nil {
			return err
		}
	}
	return nil
}

const nodeSettings = `node.environment=test
node.id=node%d
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port=%d
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:%d
coordinator=%t
`

// coordinatorSettings has the workers do all the work, and gives up on a lost one in seconds, not minutes.
const coordinatorSettings = `node-scheduler.include-coordinator=false
query.remote-task.max-error-duration=15s
`

// startNode starts a node from the conda environment at prefix. Each plugin costs time, so it links only two.
func (c *cluster) startNode(prefix string, number, port, coordinatorPort int) error {
	home := filepath.Join(prefix, "opt", "trino-server")
	folder := filepath.Join(c.folder, fmt.Sprint("node", number))
	settings := fmt.Sprintf(nodeSettings, number, port, coordinatorPort, number == 0)
	if number == 0 {
		settings += coordinatorSettings
	}
	problems := []error{
		os.MkdirAll(filepath.Join(folder, "etc", "catalog"), 0o755),
		os.Mkdir(filepath.Join(folder, "plugin"), 0o755),
		os.WriteFile(filepath.Join(folder, "config.properties"), []byte(settings), 0o644),
	}
	for _, plugin := range []string{"memory", "tpch"} {
		catalog := filepath.Join(folder, "etc", "catalog", plugin+".properties")
		problems = append(problems,
			os.Symlink(filepath.Join(home, "plugin", plugin), filepath.Join(folder, "plugin", plugin)),
			os.WriteFile(catalog, []byte("connector.name="+plugin), 0o644))
	}
	log, err := os.Create(filepath.Join(folder, "log"))
	if err := errors.Join(append(problems, err)...); err != nil {
		return err
	}
	defer log.Close()
	node := exec.Command(filepath.Join(prefix, "bin", "java"),
		"-Xmx1g",
		"-XX:TieredStopAtLevel=1", // the optimising compiler would cost more than it gains in a short run
		"-Djdk.attach.allowAttachSelf=true",
		"-Dconfig=config.properties",
		"-cp", filepath.Join(home, "lib", "*"),
		"io.trino.server.TrinoServer")
	node.Dir = folder
	node.Stdout = log
	node.Stderr = log
	node.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // in case a test panics
	if err := node.Start(); err != nil {
		return err
	}
	c.nodes = append(c.nodes, node)
	return nil
}

func freePorts(count int) ([]int, error) {
	var ports []int
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close() // not before all are taken, so that they differ
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}

func (c *cluster) stop() {
	for _, node := range c.nodes {
		_ = node.Process.Kill() // a test may have killed it already
		_ = node.Wait()
	}
	if c.folder != "" {
		_ = os.RemoveAll(c.folder)
	}
}

func (c *cluster) exec(t *testing.T, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := c.db.ExecContext(t.Context(), statement); err != nil {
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
	must(t, c.db.QueryRowContext(t.Context(), query, mark).Scan(&count))
	return count > 0
}
