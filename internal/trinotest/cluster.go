// Package trinotest gives tests and the benchmark a real Trino cluster.
package trinotest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	_ "github.com/trinodb/trino-go-client/trino" // the driver of Cluster.DB
)

const (
	workerCount  = 2
	startTimeout = 5 * time.Minute
)

// ErrNotInstalled means that there is no cluster, and that none can be started.
var ErrNotInstalled = errors.New("there is no Trino: install trino-server from conda-forge, " +
	"or set VALIDATOR_TEST_TRINO to the URL of a cluster with the catalogs memory and tpch")

// Options are those of each node that is started.
type Options struct {
	HeapMiB int
	// IsBrief suits a short run. It leaves out the JVM's optimising compiler, which would cost more than it gains,
	// and gives up on a lost worker in seconds.
	IsBrief bool
}

// A Cluster is a Trino coordinator and its workers, on loopback, with the catalogs memory and tpch.
type Cluster struct {
	Address string
	DB      *sql.DB
	// Nodes holds the coordinator, and then the workers. It is empty for a cluster that was running already.
	Nodes []*exec.Cmd

	options Options
	folder  string
}

// Start starts a cluster, unless VALIDATOR_TEST_TRINO names one. Call Stop even after an error.
func (c *Cluster) Start(ctx context.Context, options Options) (err error) {
	c.options = options
	c.Address = os.Getenv("VALIDATOR_TEST_TRINO")
	if c.Address == "" {
		if err := c.startNodes(); err != nil {
			return err
		}
	}
	c.DB, err = sql.Open("trino", c.Address)
	if err != nil || len(c.Nodes) == 0 {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for c.activeNodes(ctx) < len(c.Nodes) {
		if ctx.Err() != nil {
			log, _ := os.ReadFile(filepath.Join(c.folder, "node0", "log"))
			return fmt.Errorf("the cluster did not start:\n%s", log[max(len(log)-4000, 0):])
		}
		time.Sleep(time.Second)
	}
	return nil
}

func (c *Cluster) activeNodes(ctx context.Context) (count int) {
	const query = "SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'"
	_ = c.DB.QueryRowContext(ctx, query).Scan(&count) // it fails until the coordinator is up
	return count
}

func (c *Cluster) startNodes() error {
	program, err := exec.LookPath("trino-server")
	if err != nil {
		return ErrNotInstalled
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
	c.Address = fmt.Sprintf("http://tester@127.0.0.1:%d", ports[0])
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
query.max-memory-per-node=%dMB
memory.heap-headroom-per-node=%dMB
`

// coordinatorSettings has the workers do all the work, and says how soon to give up on a lost one.
const coordinatorSettings = `node-scheduler.include-coordinator=false
query.remote-task.max-error-duration=%s
`

// startNode starts a node from the conda environment at prefix. Each plugin costs time, so it links only two.
func (c *Cluster) startNode(prefix string, number, port, coordinatorPort int) error {
	home := filepath.Join(prefix, "opt", "trino-server")
	folder := filepath.Join(c.folder, fmt.Sprint("node", number))
	heap := c.options.HeapMiB
	settings := fmt.Sprintf(nodeSettings, number, port, coordinatorPort, number == 0, heap*6/10, heap*3/10)
	if number == 0 {
		patience := "5m"
		if c.options.IsBrief {
			patience = "15s"
		}
		settings += fmt.Sprintf(coordinatorSettings, patience)
	}
	problems := []error{
		os.MkdirAll(filepath.Join(folder, "etc", "catalog"), 0o755),
		os.Mkdir(filepath.Join(folder, "plugin"), 0o755),
		os.WriteFile(filepath.Join(folder, "config.properties"), []byte(settings), 0o644),
	}
	catalogs := map[string]string{"tpch": "", "memory": fmt.Sprintf("memory.max-data-per-node=%dMB", heap*4/10)}
	for plugin, setting := range catalogs {
		catalog := filepath.Join(folder, "etc", "catalog", plugin+".properties")
		problems = append(problems,
			os.Symlink(filepath.Join(home, "plugin", plugin), filepath.Join(folder, "plugin", plugin)),
			os.WriteFile(catalog, []byte("connector.name="+plugin+"\n"+setting), 0o644))
	}
	log, err := os.Create(filepath.Join(folder, "log"))
	if err := errors.Join(append(problems, err)...); err != nil {
		return err
	}
	defer log.Close()
	arguments := []string{
		fmt.Sprintf("-Xmx%dm", c.options.HeapMiB),
		"-Djdk.attach.allowAttachSelf=true",
		"-Dconfig=config.properties",
		"-cp", filepath.Join(home, "lib", "*"),
		"io.trino.server.TrinoServer",
	}
	if c.options.IsBrief {
		arguments = slices.Insert(arguments, 0, "-XX:TieredStopAtLevel=1")
	}
	node := exec.Command(filepath.Join(prefix, "bin", "java"), arguments...)
	node.Dir = folder
	node.Stdout = log
	node.Stderr = log
	node.SysProcAttr = endsWithParent()
	if err := node.Start(); err != nil {
		return err
	}
	c.Nodes = append(c.Nodes, node)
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

// Stop ends the nodes that Start started, and removes their files.
func (c *Cluster) Stop() {
	for _, node := range c.Nodes {
		_ = node.Process.Kill() // a test may have killed it already
		_ = node.Wait()
	}
	if c.folder != "" {
		_ = os.RemoveAll(c.folder)
	}
}
