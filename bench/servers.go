package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/validator/validator/reports"
)

// A server holds two tables of orders, of which the planted number differ in a price.
type server struct {
	scheme, address string
	source, derived string
	// count runs a query that gives one number.
	count func(query string) (int, error)
	// cpu returns the server's CPU time so far. It waits for work that is ending.
	cpu func() (time.Duration, error)
	// warmUps is how many rounds are run before those that count.
	warmUps int
	// release frees what the server holds. It is called even if loading failed.
	release func() error
}

// A serverJob is some ways to compare the tables of one server.
type serverJob struct {
	name string
	load func(*bench) (server, error)
	ways []way
}

// A way is how the tables are compared.
type way string

const (
	bareJoin way = "bare join"
	joined   way = "joined"
	streamed way = "streamed"
)

// mostOverBareJoin is the target for a joined run's cost in the server.
const mostOverBareJoin = 5

// orderColumns are those of TPC-H's orders. The first is the key.
const orderColumns = "orderkey custkey orderstatus totalprice orderdate orderpriority clerk shippriority comment"

// chosenServers matches the filter against names such as "servers/Trino/joined".
func (b *bench) chosenServers() []serverJob {
	jobs := []serverJob{
		{name: "PostgreSQL, primary keys", load: postgresOrders(withPrimaryKeys)},
		{name: "PostgreSQL, no index", load: postgresOrders(withNoIndex)},
		{name: "PostgreSQL, views", load: postgresOrders(behindViews)},
		{name: "Trino", load: trinoOrders},
	}
	for i, j := range jobs {
		for _, w := range []way{bareJoin, joined, streamed} {
			if b.filter.MatchString("servers/" + j.name + "/" + string(w)) {
				jobs[i].ways = append(jobs[i].ways, w)
			}
		}
	}
	return slices.DeleteFunc(jobs, func(j serverJob) bool { return len(j.ways) == 0 })
}

// A serverUsage is what one comparison took of the validator, if that ran, and of the server.
type serverUsage struct {
	usage
	serverCPU time.Duration
}

func (b *bench) printServers(jobs []serverJob) {
	if len(jobs) == 0 {
		return
	}
	legend := fmt.Sprintf("Both tables are in one server. The bare join only counts the rows that differ. "+
		"A joined run that costs the server over %d times as much is bold.", mostOverBareJoin)
	b.printHead("Servers", legend,
		"server", "way", "server CPU s", "over the bare join", "wall s", "validator CPU s", "its peak MiB")
	for _, j := range jobs {
		samples, err := b.measureServer(j)
		if err != nil {
			b.printRow(j.name, "", b.explain(j.name, err), "", "", "", "")
			continue
		}
		var bare time.Duration
		for _, w := range j.ways {
			middle := func(of func(serverUsage) time.Duration) time.Duration { return medianOf(samples[w], of) }
			serverCPU := middle(func(u serverUsage) time.Duration { return u.serverCPU })
			if w == bareJoin {
				bare = serverCPU
			}
			over := ifAny("%.1fx", ratio(serverCPU, bare))
			if w == joined && ratio(serverCPU, bare) > mostOverBareJoin {
				over = "**" + over + "**"
			}
			peak := medianOf(samples[w], func(u serverUsage) int64 { return u.PeakBytes })
			b.printRow(j.name, string(w), fmt.Sprintf("%.2f", serverCPU.Seconds()), over,
				fmt.Sprintf("%.2f", middle(func(u serverUsage) time.Duration { return u.Wall }).Seconds()),
				ifAny("%.2f", middle(func(u serverUsage) time.Duration { return u.CPU }).Seconds()),
				ifAny("%.0f", float64(peak)/(1<<20)))
		}
	}
}

func medianOf[T ~int64](samples []serverUsage, of func(serverUsage) T) T {
	var figures []T
	for _, sample := range samples {
		figures = append(figures, of(sample))
	}
	slices.Sort(figures)
	return (figures[(len(figures)-1)/2] + figures[len(figures)/2]) / 2
}

// measureServer takes the ways in turn, so that each is warmed alike.
func (b *bench) measureServer(j serverJob) (map[way][]serverUsage, error) {
	s, err := j.load(b)
	defer func() { b.failures = append(b.failures, s.release()) }()
	if err != nil {
		return nil, err
	}
	samples := map[way][]serverUsage{}
	for round := range s.warmUps + b.runs {
		for _, w := range j.ways {
			before, err := s.cpu()
			if err != nil {
				return nil, err
			}
			used, err := b.compareInServer(s, w)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", w, err)
			}
			after, err := s.cpu()
			if err != nil {
				return nil, err
			}
			if round >= s.warmUps {
				samples[w] = append(samples[w], serverUsage{usage: used, serverCPU: after - before})
			}
		}
	}
	return samples, nil
}

func (b *bench) compareInServer(s server, w way) (usage, error) {
	if w == bareJoin {
		return s.runBareJoin()
	}
	args := []string{"reconcile", s.scheme + ":DB#" + s.source, s.scheme + ":DB#" + s.derived, "--key", "orderkey"}
	if w == streamed {
		args = append(args, "--stream")
	}
	want := reports.Counts{
		SourceRecords:  b.rows,
		DerivedRecords: b.rows,
		Matched:        b.rows - planted,
		Mismatched:     planted,
	}
	ranThisWay := func(r *reports.Report) error {
		ran := slices.ContainsFunc(r.Bindings, func(binding reports.Binding) bool { return binding.Checksum != "" })
		return same("joined in the server", ran, w == joined)
	}
	timed := b.judge(b.scratch, args, reports.Fail, counts(want), ranThisWay)
	timed.env = []string{"DB=" + s.address}
	return b.execute(timed)
}

func (s server) runBareJoin() (usage, error) {
	var differences []string
	for _, column := range strings.Fields(orderColumns)[1:] {
		differences = append(differences, fmt.Sprintf("s.%[1]s IS DISTINCT FROM d.%[1]s", column))
	}
	const query = "SELECT count(*) FROM %s AS s FULL JOIN %s AS d ON s.orderkey = d.orderkey WHERE %s"
	start := time.Now()
	differing, err := s.count(fmt.Sprintf(query, s.source, s.derived, strings.Join(differences, " OR ")))
	if err != nil {
		return usage{}, err
	}
	return usage{Wall: time.Since(start)}, same("rows that differ", differing, planted)
}

// copyWithFaults returns a SELECT of the orders in a table, with another price in those up to a key.
func copyWithFaults(table string, lastKey int) string {
	const price = "CAST(totalprice + CASE WHEN orderkey <= %d THEN 1 ELSE 0 END AS decimal(12, 2)) AS totalprice"
	columns := strings.Join(strings.Fields(orderColumns), ", ")
	return "SELECT " + strings.Replace(columns, "totalprice", fmt.Sprintf(price, lastKey), 1) + " FROM " + table
}
