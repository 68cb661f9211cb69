package validator_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

const migrationContract = `
record_key: ["region", "id"]
field_mappings: [
	{source_path: "Region", derived_path: "region", transform: "to_lowercase"},
	{source_path: "id"},
	{source_path: "name"},
	{source_path: "cents", derived_path: "price", transform: "value / 100", preserve_sign: true},
	{derived_path: "total", formula: "cents * n"},
]
totals: [{aggregate: "count"}]`

// A migration is a source and its correct derivation, made without the code under test.
type migration struct {
	source, derived [][]string
}

var (
	sourceColumns  = []string{"Region", "id", "name", "cents", "n"}
	derivedColumns = []string{"region", "id", "name", "price", "total"}
	awkwardTexts   = []string{
		"",
		" ",
		"Ann",
		"007",
		"7.50",
		"true",
		"null",
		"a,b",
		`say "hi"`,
		"two\nlines",
		"Zoë",
		"=1+1",
		strings.Repeat("long ", 60),
	}
)

func newMigration(random *rand.Rand, rows int) migration {
	var m migration
	for i := range rows {
		region := []string{"EU", "US"}[i%2]
		id := fmt.Sprint(i / 2)
		name := awkwardTexts[random.IntN(len(awkwardTexts))]
		cents := random.Int64N(2_000_000) - 1_000_000
		n := random.Int64N(1<<uint(random.IntN(40))) + 1
		price := fmt.Sprintf("%d.%02d", max(cents, -cents)/100, max(cents, -cents)%100)
		if cents < 0 {
			price = "-" + price
		}
		m.source = append(m.source, []string{region, id, name, fmt.Sprint(cents), fmt.Sprint(n)})
		m.derived = append(m.derived, []string{strings.ToLower(region), id, name, price, fmt.Sprint(cents * n)})
	}
	return m
}

// plant plants one fault, and returns the counts that it must show in.
func (m *migration) plant(random *rand.Rand) (want reports.Counts) {
	at := random.IntN(len(m.derived))
	row := slices.Clone(m.derived[at])
	switch random.IntN(4) {
	case 0: // a value that is no part of the key is wrong
		row[2+random.IntN(3)] += "1"
		m.derived[at] = row
		want.Mismatched = 1
	case 1: // a row is lost
		m.derived = slices.Delete(m.derived, at, at+1)
		want.Missing = 1
	case 2: // a row has a key that the source lacks
		row[1] = fmt.Sprint(-1 - random.Int64N(1<<60))
		m.derived = append(m.derived, row)
		want.Orphaned = 1
	case 3: // a key is repeated, with the same values or with others
		row[2] += []string{"", "x"}[random.IntN(2)]
		m.derived = append(m.derived, row)
		want.Duplicates = 1
	}
	return want
}

func save(format string, columns []string, rows [][]string) []byte {
	var out bytes.Buffer
	if format == "csv" {
		_ = csv.NewWriter(&out).WriteAll(append([][]string{columns}, rows...)) // a Buffer takes any write
		return out.Bytes()
	}
	var lines []string
	for _, row := range rows {
		values := []data.Value{
			data.NewText(row[0]),
			data.Scalar(data.Number, row[1]),
			data.NewText(row[2]),
			data.Scalar(data.Number, row[3]),
			data.Scalar(data.Number, row[4]),
		}
		lines = append(lines, string(data.NewObject(columns, values).AppendJSON(nil)))
	}
	if format == "json" {
		return []byte(`{"records": [` + strings.Join(lines, ",\n") + "]}")
	}
	return []byte(strings.Join(lines, "\n"))
}

// project saves both sides, shuffled, each in a format of its own.
func (m *migration) project(random *rand.Rand) (reports.Request, validator.Options) {
	files := fstest.MapFS{"c.cue": {Data: []byte(migrationContract)}}
	side := func(stem string, columns []string, rows [][]string) []string {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		format := []string{"csv", "jsonl", "json"}[random.IntN(3)]
		files[stem+"."+format] = &fstest.MapFile{Data: save(format, columns, rows)}
		return []string{stem + "." + format}
	}
	request := reports.Request{
		Contract: "c.cue",
		Source:   side("s", sourceColumns, m.source),
		Derived:  side("d", derivedColumns, m.derived),
	}
	return request, validator.Options{Files: files}
}

func run(t *testing.T, request reports.Request, options validator.Options) *reports.Report {
	t.Helper()
	report, err := validator.Run(t.Context(), request, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func encode(t *testing.T, report *reports.Report) string {
	content, err := reports.Encode(report)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestACorrectDerivationPassesAndAnyOneFaultIsFound(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		m := newMigration(random, 2+random.IntN(40))
		request, options := m.project(random)
		report := run(t, request, options)
		if report.Verdict != reports.Pass || report.Counts.Matched != len(m.source) {
			t.Fatalf("seed %d: a correct derivation gives %s: %q", seed, report.Verdict, report.WhatToFix)
		}
		want := m.plant(random)
		want.SourceRecords = len(m.source)
		want.DerivedRecords = len(m.derived)
		want.Matched = len(m.source) - want.Missing - want.Mismatched
		request, options = m.project(random)
		report = run(t, request, options)
		if diff := cmp.Diff(&want, report.Counts); report.Verdict != reports.Fail || diff != "" {
			t.Fatalf("seed %d: one fault gives %s: %s", seed, report.Verdict, diff)
		}
	}
}

// faulty returns a migration with faults in its derived side, and two repeated keys in its source.
func faulty(seed uint64, rows, faults int) (*migration, *rand.Rand) {
	random := rand.New(rand.NewPCG(seed, 2))
	m := newMigration(random, rows)
	for range faults {
		m.plant(random)
	}
	m.source = append(m.source, m.source[0], append(slices.Clone(m.source[1][:4]), "5"))
	return &m, random
}

func TestShufflingChangesNoCount(t *testing.T) {
	for seed := range uint64(40) {
		m, random := faulty(seed, 30, 20)
		request, options := m.project(random)
		first := run(t, request, options).Counts
		request, options = m.project(random)
		if diff := cmp.Diff(first, run(t, request, options).Counts); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
		pairs := first.Matched + first.Mismatched
		singles := first.Missing + first.Orphaned + first.Duplicates
		if first.SourceRecords+first.DerivedRecords != 2*pairs+singles {
			t.Fatalf("seed %d: a record is not counted once: %+v", seed, first)
		}
	}
}

func TestCoresSpillsAndShardsGiveTheSameBytes(t *testing.T) {
	m, random := faulty(1, 20_000, 200)
	request, options := m.project(random)
	want := encode(t, run(t, request, options))

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	options.Limits = data.Limits{data.Memory: 1 << 20}
	if diff := cmp.Diff(want, encode(t, run(t, request, options))); diff != "" {
		t.Errorf("on five cores, with temporary files: %s", diff)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}

	shards := fstest.MapFS{}
	for index := range 3 {
		request.Shard = reports.Shard{Index: index + 1, Count: 3}
		shards[fmt.Sprint(index, ".json")] = &fstest.MapFile{Data: []byte(encode(t, run(t, request, options)))}
	}
	merged := validator.Merge(slices.Collect(maps.Keys(shards)), validator.Options{Files: shards})
	if diff := cmp.Diff(want, encode(t, merged)); diff != "" {
		t.Errorf("in three shards: %s", diff)
	}
}

func TestATemporaryFileThatCannotBeWrittenBlocks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("TMPDIR is not where Windows keeps temporary files")
	}
	random := rand.New(rand.NewPCG(3, 3))
	m := newMigration(random, 20_000)
	request, options := m.project(random)
	t.Setenv("TMPDIR", t.TempDir()+"/none")
	options.Limits = data.Limits{data.Memory: 1 << 20}
	report := run(t, request, options)
	if report.Verdict != reports.Blocked ||
		!strings.Contains(report.WhatToFix[0], "a temporary file cannot be written") {
		t.Errorf("got %s: %q", report.Verdict, report.WhatToFix)
	}
}
