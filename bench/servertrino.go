package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/internal/trinotest"
)

// trinoOrders copies TPC-H's orders into the catalog memory, so that no comparison pays for generating them.
func trinoOrders(b *bench) (server, error) {
	const (
		rowsForEachMiB = 2500 // of a worker's heap, which holds half of both tables and of their join
		// The JVM compiles what is hot, and has seen enough after this many rows.
		rowsToWarm  = 4_500_000
		mostWarmUps = 3
	)
	cluster := new(trinotest.Cluster)
	schema := "memory.bench_" + strings.ToLower(rand.Text())
	s := server{scheme: "trino", source: schema + ".source", derived: schema + ".derived"}
	s.warmUps = min(max(rowsToWarm/b.rows, 1), mostWarmUps)
	s.release = func() error {
		cluster.Stop()
		return nil
	}
	err := cluster.Start(b.ctx, trinotest.Options{HeapMiB: 2048 + b.rows/rowsForEachMiB})
	if errors.Is(err, trinotest.ErrNotInstalled) {
		return s, missing("trino-server is not on the PATH")
	}
	if err != nil {
		return s, err
	}
	s.address = cluster.Address
	s.release = func() error {
		defer cluster.Stop()
		_, err := cluster.DB.ExecContext(context.WithoutCancel(b.ctx), "DROP SCHEMA IF EXISTS "+schema+" CASCADE")
		return err
	}
	s.count = func(query string) (count int, err error) {
		err = cluster.DB.QueryRowContext(b.ctx, query).Scan(&count)
		return count, err
	}
	meter := &trinoMeter{address: cluster.Address, times: map[string]time.Duration{}}
	s.cpu = func() (time.Duration, error) { return meter.read(b.ctx) }

	const rowsAtScaleOne = 1_500_000
	scale := math.Ceil(100*float64(b.rows)/rowsAtScaleOne) / 100
	generated := fmt.Sprintf(`tpch."sf%g".orders WHERE orderkey <= %d`, scale, tpchOrderKey(b.rows))
	for _, statement := range []string{
		"CREATE SCHEMA " + schema,
		"CREATE TABLE " + s.source + " AS " + copyWithFaults(generated, 0),
		"CREATE TABLE " + s.derived + " AS " + copyWithFaults(s.source, tpchOrderKey(planted)),
	} {
		if _, err := cluster.DB.ExecContext(b.ctx, statement); err != nil {
			return s, err
		}
	}
	return s, nil
}

// tpchOrderKey returns the key of the nth order. TPC-H uses the first 8 keys of every 32, and not 0.
func tpchOrderKey(n int) int { return n/8*32 + n%8 }

// A trinoMeter sums the CPU time that Trino gives for its queries. That leaves out the JVM's collector and compiler.
type trinoMeter struct {
	address string
	// times remembers each query, since the coordinator forgets old ones.
	times map[string]time.Duration
}

func (m *trinoMeter) read(ctx context.Context) (time.Duration, error) {
	time.Sleep(settlingTime)
	address, err := url.Parse(m.address)
	if err != nil {
		return 0, err
	}
	list := url.URL{Scheme: address.Scheme, Host: address.Host, Path: "/v1/query"}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, list.String(), nil)
	if err != nil {
		return 0, err
	}
	request.Header.Set("X-Trino-User", address.User.Username())
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	var queries []struct {
		ID    string `json:"queryId"`
		Stats struct {
			CPU string `json:"totalCpuTime"`
		} `json:"queryStats"`
	}
	if err := json.UnmarshalRead(response.Body, &queries); err != nil {
		return 0, fmt.Errorf("the list of queries: %s: %w", response.Status, err)
	}
	for _, query := range queries {
		m.times[query.ID], err = time.ParseDuration(query.Stats.CPU)
		if err != nil {
			return 0, err
		}
	}
	var total time.Duration
	for _, spent := range m.times {
		total += spent
	}
	return total, nil
}
