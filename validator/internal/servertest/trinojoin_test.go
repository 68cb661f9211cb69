//go:build linux && !race

package servertest

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/validator/validator/reports"
)

var trinoDomains = []domain{
	{
		types:  []string{"integer", "bigint", "decimal(9, 2)", "decimal(38, 0)", "varchar"},
		values: []string{"0", "1", "2", "3", "4", "5", "-1", "10"},
	},
	{
		types:     []string{"double", "real"},
		values:    []string{"'1.1'", "'0'", "'-0'", "'NaN'", "'Infinity'", "'1e21'"},
		rareAsKey: true,
	},
	{
		types:  []string{"varchar", "varchar(9)", "char(6)"},
		values: []string{"'a'", "'A'", "'a '", "'á'", "''", "' '", "'1'", "'01'", `'",\]'`, "'null'", "'true'"},
	},
	{
		types: []string{"timestamp(3)", "timestamp(6)", "timestamp(9)", "timestamp(3) with time zone"},
		values: []string{
			"TIMESTAMP '2026-01-02 03:04:05.5 UTC'",
			"TIMESTAMP '2026-01-02 04:04:05.5 Europe/Berlin'",
			"TIMESTAMP '2026-01-02 04:04:05.5 UTC'",
			"DATE '2026-01-02'",
		},
	},
	{types: []string{"date"}, values: []string{"'2026-01-02'", "'1969-12-31'", "'1970-01-01'"}},
	{types: []string{"boolean"}, values: []string{"true", "false"}},
	{types: []string{"varbinary"}, values: []string{"X''", "X'00'", "X'0000'", "X'61'"}},
	{
		types:     []string{"array(integer)", "array(double)", "json"},
		values:    []string{"ARRAY[1]", "ARRAY[1, NULL]"},
		rareAsKey: true,
	},
}

func TestTrinoJoinsAsItStreams(t *testing.T) {
	wantSameJudgement(t, "trino", trinoCluster(t).Address, trinoDomains, 30, nil)
}

func TestTrinoJoinsTablesThatLieOnBothWorkers(t *testing.T) {
	c := trinoCluster(t)
	const changed = `trino:DB#SELECT orderkey, custkey, orderstatus, IF(orderkey = 7, 0, totalprice) AS totalprice,
orderdate, orderpriority, clerk, shippriority, comment FROM tpch.tiny.orders WHERE orderkey <> 1`
	report := run(t, requestFor("trino:DB#tpch.tiny.orders", changed, "orderkey"), optionsFor(c.Address, nil))
	wantVerdict(t, report, reports.Fail, `"identical": 14998`, `"checksum": "trino-xxhash64-sum:`)
	want := reports.Counts{SourceRecords: 15000, DerivedRecords: 14999, Matched: 14998, Mismatched: 1, Missing: 1}
	if *report.Counts != want {
		t.Errorf("the counts are %+v", *report.Counts)
	}
}

// Tables of up to 64 columns are joined by one statement, and wider ones by another. An array takes 254 values.
func TestTrinoJoinsWideTables(t *testing.T) {
	c := trinoCluster(t)
	for width, column := range map[int]string{
		64:  "from_unixtime(regionkey + %[1]d) AS n%[1]d", // its type has the longest SQL
		300: "regionkey + %[1]d AS n%[1]d",
	} {
		var columns []string
		for i := range width - 1 {
			columns = append(columns, fmt.Sprintf(column, i))
		}
		wide := "trino:DB#SELECT " + strings.Join(columns, ", ") + ", %s AS last FROM tpch.tiny.region"
		request := requestFor(fmt.Sprintf(wide, "name"), fmt.Sprintf(wide, "NULLIF(name, 'ASIA')"), "n0")
		wantVerdict(t, run(t, request, optionsFor(c.Address, nil)), reports.Fail, `"identical": 4`, `"mismatched": 1`)
	}
}

func TestTrinoComparesDecimalsThatHaveNoCommonType(t *testing.T) {
	const (
		source  = "trino:DB#SELECT 1 AS id, CAST('1e37' AS decimal(38, 0)) AS n"
		derived = "trino:DB#SELECT 1 AS id, CAST(0.5 AS decimal(38, 30)) AS n"
	)
	report := run(t, requestFor(source, derived, "id"), optionsFor(trinoCluster(t).Address, nil))
	wantVerdict(t, report, reports.Fail, `"ran": true`, `"mismatched": 1`)
}

func TestTrinoChecksumShowsEveryChange(t *testing.T) {
	wantChecksumToShowChanges(t, "trino", trinoCluster(t).Address, map[string][]string{
		"bigint":  {"0", "4294967296"},
		"varchar": {"''", "' '"},
	})
}

// This test must be the package's last of Trino, since it leaves the cluster one worker short.
func TestAWorkerThatIsKilledBlocksTheRun(t *testing.T) {
	c := trinoCluster(t)
	if len(c.Nodes) == 0 {
		t.Skip("this test needs a cluster of its own")
	}
	mark := rand.Text()
	request := requestFor(endless(mark, "max(orderkey) AS id"), endless(mark, "max(orderkey + 0) AS id"), "id")
	ended := startRun(t.Context(), request, optionsFor(c.Address, nil))
	waitUntil(t, "the join runs", func() bool { return c.isRunning(t, mark) })
	must(t, c.Nodes[len(c.Nodes)-1].Process.Kill())
	killed := <-ended
	must(t, killed.err)
	wantVerdict(t, killed.report, reports.Blocked, "a worker failed or was lost")
}
