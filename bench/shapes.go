package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/validator/validator/reports"
)

// A shape is a data set in a format, and the way to reconcile it.
type shape struct {
	name   string
	data   dataset
	format format
	faults faults
	order  order
	// records overrides -rows.
	records int
	// contract is the text of the contract; with none, flags stand in for it.
	contract, flags string
	// adjust, if set, corrects the counts that the faults would give under a key.
	adjust func(*reports.Counts)
	also   []expectation
}

var (
	orderedCSV = shape{name: "ordered CSV", data: orders, format: csvFormat, contract: ordersContract}
	cleanCSV   = shape{name: "no faults", data: orders, format: csvFormat, faults: none,
		contract: ordersContract + `source: path: "source.csv", derived: path: "derived.csv"`}
)

const totals = `totals: [
	{aggregate: "count"}, {aggregate: "sum", derived: "total"}, {aggregate: "max", derived: "price"},
]`

// withoutKey turns the counts under a key into those of a multiset, where a wrong row is one lost and one gained.
func withoutKey(c *reports.Counts) {
	c.Missing += c.Mismatched
	c.Orphaned += c.Mismatched + c.Duplicates
	c.Mismatched = 0
	c.Duplicates = 0
}

func inGroups(c *reports.Counts) { c.SourceRecords *= groupSize }

// shapeJobs lists the shapes. The first is the one that the others are held against.
func shapeJobs() []job {
	inFormat := func(name string, f format) shape {
		return shape{name: name, data: orders, format: f, contract: ordersContract}
	}
	sheet := orders
	sheet.weight = 5
	var jobs []job
	for _, s := range []shape{
		orderedCSV,
		cleanCSV,
		{name: "shuffled", data: orders, format: csvFormat, contract: ordersContract, order: shuffled},
		{name: "every row wrong", data: orders, format: csvFormat, contract: ordersContract, faults: everyRow},
		{name: "200 columns", data: wide(), format: csvFormat, flags: "--key id"},
		{name: "long text cells", data: longText, format: csvFormat, flags: "--key id"},
		{name: "--key with no contract", data: textKeys, format: csvFormat, flags: "--key id"},
		{name: "composite keys", data: compositeKeys, format: csvFormat, flags: "--key shop,basket,line"},
		{name: "numeric keys", data: numericKeys, format: linesFormat, flags: "--key id"},
		{name: "keyless", data: textKeys, format: csvFormat, flags: "--keyless", adjust: withoutKey},
		{name: "dates and timestamps", data: events, format: csvFormat, contract: eventsContract},
		{name: "grouped aggregates", data: sales, format: csvFormat, contract: salesContract, adjust: inGroups},
		{
			name: "control totals", data: orders, format: csvFormat, contract: ordersContract + totals,
			also: []expectation{violations("control_totals", 2)},
		},
		inFormat("CRLF", crlfFormat),
		inFormat(".gz", gzipFormat),
		inFormat("JSON Lines", linesFormat),
		inFormat("JSON array", arrayFormat),
		inFormat("keys in varying order", jsonLines(reordered)),
		{name: "nested JSON", data: orders, format: jsonLines(nested), contract: nestedPaths.Replace(ordersContract)},
		inFormat("Parquet", parquetFormat),
		inFormat("SQLite", sqliteFormat),
		{name: "xlsx", data: sheet, format: xlsxFormat, contract: ordersContract},
	} {
		jobs = append(jobs, job{s.name, s.reconcile})
	}
	return append(jobs,
		job{"PostgreSQL", postgres},
		job{"every record invalid", everyRecordInvalid},
		job{"prove", prove},
		job{"verify", verify},
		job{"tickets: check", checkTickets},
		job{"tickets: gate, one in play", gateTickets(false)},
		job{"tickets: gate, every contract in play", gateTickets(true)})
}

// scaleJobs lists the same shuffled reconciliation at each size.
func (b *bench) scaleJobs() (jobs []job) {
	for _, records := range []int{b.rows, 10 * b.rows, b.hugeRows} {
		if records > 0 {
			s := shape{
				name:     fmt.Sprint("scale ", records),
				data:     orders,
				format:   csvFormat,
				contract: ordersContract,
				order:    shuffled,
				records:  records,
			}
			jobs = append(jobs, job{fmt.Sprint(records), s.reconcile})
		}
	}
	return jobs
}

func (b *bench) records(s shape) int { return cmp.Or(s.records, b.rows/max(s.data.weight, 1)) }

// generate writes the source, the derived side and the contract of a shape.
func (b *bench) generate(s shape) (string, size, error) {
	dir, input, err := b.generated(s.name, func(dir string) (size, error) {
		source, derived := s.data.tables(b.seed, b.records(s), s.faults, s.order)
		sourceSize, sourceErr := b.save(filepath.Join(dir, "source"), s.format, source)
		derivedSize, derivedErr := b.save(filepath.Join(dir, "derived"), s.format, derived)
		return sourceSize.plus(derivedSize), errors.Join(sourceErr, derivedErr)
	})
	return dir, input, errors.Join(err, writeFile(dir, "contract.cue", s.contract))
}

func (b *bench) save(stem string, f format, t table) (size, error) {
	values := 0
	bytes, err := f.write(stem+f.extension, table{t.columns, func(yield func([]string) bool) {
		for row := range t.rows {
			values += len(row)
			if b.ctx.Err() != nil || !yield(row) {
				return
			}
		}
	}})
	return size{Bytes: bytes, Values: values, Binary: f.binary}, errors.Join(err, b.ctx.Err())
}

func (s shape) reconcile(b *bench) (trial, error) {
	dir, input, err := b.generate(s)
	verdict := reports.Fail
	if s.faults == none {
		verdict = reports.Pass
	}
	want := s.faults.counts(b.records(s))
	if s.adjust != nil {
		s.adjust(&want)
	}
	args := []string{"reconcile", "source" + s.format.extension, "derived" + s.format.extension}
	args = append(args, strings.Fields(cmp.Or(s.flags, "--contract contract.cue"))...)
	return alone(b.judge(dir, args, verdict, append(s.also, counts(want))...), input), err
}

func everyRecordInvalid(b *bench) (trial, error) {
	dir, input, err := b.generated("every record invalid", func(dir string) (size, error) {
		_, derived := orders.tables(b.seed, b.rows, everyRow, inOrder)
		return b.save(filepath.Join(dir, "derived"), linesFormat, derived)
	})
	const contract = `schema: {
	id!: =~"^ORD-[0-9]{9}$", country_code!: =~"^[a-z]{2}$", qty!: int & >0, price!: number
	double_quantity!: int & <=1000
}`
	timed := b.judge(dir, checkArgs("derived.jsonl"), reports.Fail, violations("schema", b.rows))
	return alone(timed, input), errors.Join(err, writeFile(dir, "contract.cue", contract))
}

func prove(b *bench) (trial, error) {
	dir, input, err := b.generate(cleanCSV)
	args := []string{"prove", "--contract", "contract.cue"}
	return alone(b.judge(dir, args, reports.Pass, violations("corruption_caught", 0)), input), err
}

func verify(b *bench) (trial, error) {
	dir, input, err := b.generate(cleanCSV)
	if err != nil {
		return trial{}, err
	}
	for _, step := range []string{
		"check --contract contract.cue --output report.json",
		"record --ticket DOMAIN-001 --report report.json --producer bench --output record.json",
	} {
		if err := b.setUp(dir, append([]string{b.validator}, strings.Fields(step)...)...); err != nil {
			return trial{}, err
		}
	}
	timed := b.judge(dir, []string{"verify", "record.json"}, reports.Pass, violations("evidence_replays", 0))
	return alone(timed, input), nil
}
