package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/reports"
)

var peerJobs = []job{
	{"reconcile CSV", reconcileOrders("derived", "csv", 2, 3)},
	{"reconcile CSV, shuffled", reconcileOrders("derived-shuffled", "csv", 1.3, 2)},
	{"reconcile JSON Lines", reconcileOrders("derived", "jsonl", 1.3, 2)},
	{"reconcile JSON Lines, shuffled", reconcileOrders("derived-shuffled", "jsonl", 1.3, 2)},
	{"schema on JSON Lines", schemaOnLines},
	{"schema on CSV", schemaOnCSV},
	{"many small files", smallFiles},
	{"one small file", oneFile},
}

func (b *bench) peerFile(name string) string { return filepath.Join(b.peers, "peers", name) }

// workload has workloads.py fill a folder, and then does any further work on it.
func (b *bench) workload(name string, rows, faults int, then func(dir string) error) (string, error) {
	script := filepath.Join(b.peers, "workloads.py")
	if _, err := os.Stat(script); err != nil {
		return "", missing("workloads.py is not in the folder that -peers names")
	}
	dir, _, err := b.generated(fmt.Sprint("peers ", name, " ", faults), func(dir string) (size, error) {
		err := b.setUp(
			dir,
			"python3",
			script,
			name,
			"--out",
			".",
			"--rows",
			strconv.Itoa(rows),
			"--seed",
			fmt.Sprint(b.seed),
			"--faults",
			strconv.Itoa(faults),
		)
		if err == nil && then != nil {
			err = then(dir)
		}
		return size{}, err
	})
	return dir, err
}

// peerContract writes contract.cue, whose schema is a definition in one of the peers' CUE files.
func (b *bench) peerContract(dir, file, definition string) error {
	text, err := os.ReadFile(b.peerFile(file))
	if err != nil {
		return err
	}
	return writeFile(dir, "contract.cue", fmt.Sprintf("%s\nschema: %s\n", text, definition))
}

func reconcileOrders(derived, format string, must, goal float64) func(*bench) (trial, error) {
	return func(b *bench) (trial, error) {
		dir, err := b.workload("orders", b.rows, planted, nil)
		if err != nil {
			return trial{}, err
		}
		source, derived := "source."+format, derived+"."+format
		want := plantedCounts(b.rows)
		want.Matched, want.Mismatched = want.Matched-planted, want.Mismatched+planted // this workload flips signs too
		return trial{tools: []tool{
			{
				name: "validator",
				timed: b.judge(
					dir,
					[]string{"reconcile", source, derived, "--contract", "contract.cue"},
					reports.Fail,
					counts(want),
				),
			},
			{name: "DuckDB", must: must, goal: goal, memory: true, timed: command{
				dir: dir,
				argv: []string{
					"duckdb",
					"-csv",
					"-c",
					".read '" + b.peerFile("read-"+format+".sql") + "'",
					"-c",
					".read '" + b.peerFile("reconcile.sql") + "'",
				},
				env:   []string{"SOURCE=" + source, "DERIVED=" + derived},
				check: says(0, "%[1]d,%[1]d,%[1]d,0,0,0,0,%[1]d,0,0,0,%[1]d,0", planted),
			}},
		}}, writeFile(dir, "contract.cue", ordersContract)
	}
}

// cueShare is the part of a large file that `cue vet` is given.
const cueShare = 10

// schemaWorkload makes valid records to time, since some peers stop at a fault or copy the file, and invalid
// ones to probe with.
func (b *bench) schemaWorkload() (string, error) {
	dir, err := b.workload("orders", b.rows, 0, func(dir string) error {
		lines, linesErr := os.ReadFile(filepath.Join(dir, "derived.jsonl"))
		table, tableErr := os.ReadFile(filepath.Join(dir, "derived.csv"))
		if err := errors.Join(linesErr, tableErr); err != nil {
			return err
		}
		head := func(text []byte, n int) string {
			return strings.Join(strings.SplitAfterN(string(text), "\n", n+1)[:n], "")
		}
		return errors.Join(
			writeFile(dir, "part.jsonl", head(lines, b.rows/cueShare)),
			writeFile(dir, "invalid.jsonl", strings.Replace(head(lines, 1000), "ORD-", "BAD-", planted)),
			writeFile(dir, "invalid.csv", strings.Replace(head(table, 1001), "ORD-", "BAD-", planted)))
	})
	if err != nil {
		return "", err
	}
	return dir, b.peerContract(dir, "order.cue", "#Order")
}

func (b *bench) schemaTool(dir, format string) tool {
	valid, invalid := "derived."+format, "invalid."+format
	return tool{
		name:  "validator",
		timed: b.judge(dir, checkArgs(valid), reports.Pass, recordsRead(valid, b.rows), violations("schema", 0)),
		probe: new(b.judge(dir, checkArgs(invalid), reports.Fail, violations("schema", planted))),
	}
}

func checkArgs(path string) []string { return []string{"check", path, "--contract", "contract.cue"} }

// probed returns a peer that is timed on a valid file, and must find the faults of an invalid one.
func probed(
	peer tool,
	dir string,
	argv func(file string) []string,
	valid, invalid string,
	passes, fails func(answer) error,
) tool {
	peer.timed = command{dir: dir, argv: argv(valid), check: passes}
	peer.probe = &command{dir: dir, argv: argv(invalid), check: fails}
	return peer
}

func (b *bench) cueVet(schema, definition string) func(string) []string {
	return func(file string) []string {
		return []string{"cue", "vet", "-c", "-d", definition, b.peerFile(schema), file}
	}
}

func succeeds(a answer) error { return same("exit code", a.exitCode, 0) }

func schemaOnLines(b *bench) (trial, error) {
	dir, err := b.schemaWorkload()
	ajv := func(file string) []string {
		return []string{"node", b.peerFile("ajv-stream.js"), b.peerFile("order.schema.json"), file}
	}
	return trial{tools: []tool{
		b.schemaTool(dir, "jsonl"),
		probed(
			tool{name: "ajv", must: 4, goal: 8},
			dir,
			ajv,
			"derived.jsonl",
			"invalid.jsonl",
			says(
				0,
				"%d records, 0 invalid",
				b.rows,
			),
			saysUnlessAjvIsMissing(says(1, "1000 records, %d invalid", planted)),
		),
		probed(
			tool{name: "cue vet", must: 200, share: cueShare},
			dir,
			b.cueVet("order.cue", "#Order"),
			"part.jsonl",
			"invalid.jsonl",
			succeeds,
			says(1, "BAD-000000001"),
		),
	}}, err
}

func saysUnlessAjvIsMissing(check func(answer) error) func(answer) error {
	return func(a answer) error {
		if strings.Contains(a.output, "Cannot find module 'ajv'") {
			return missing("ajv is not on the NODE_PATH")
		}
		return check(a)
	}
}

func schemaOnCSV(b *bench) (trial, error) {
	dir, err := b.schemaWorkload()
	qsv := func(file string) []string { return []string{"qsv", "validate", file, b.peerFile("order.schema.json")} }
	return trial{tools: []tool{
		b.schemaTool(dir, "csv"),
		probed(tool{name: "qsv validate", must: 3, goal: 6}, dir, qsv, "derived.csv", "invalid.csv",
			succeeds, says(1, "%d out of 1,000 records invalid", planted)),
	}}, err
}

// resultsWorkload makes one small file for every 200 rows, and at least 200. It returns those that are invalid.
func (b *bench) resultsWorkload() (dir string, invalid []string, err error) {
	dir, err = b.workload("results", max(b.rows/200, 200), 0, nil)
	if err != nil {
		return "", nil, err
	}
	var faults []struct{ File string }
	text, err := os.ReadFile(filepath.Join(dir, "faults.json"))
	err = errors.Join(err, json.Unmarshal(text, &faults), b.peerContract(dir, "result.cue", "#Result"))
	for _, fault := range faults {
		invalid = append(invalid, fault.File)
	}
	return dir, invalid, err
}

func smallFiles(b *bench) (trial, error) {
	dir, invalid, err := b.resultsWorkload()
	return trial{tools: []tool{
		{name: "validator", timed: b.judge(dir, checkArgs("results"), reports.Fail, failedFiles(invalid))},
		{name: "Sourcemeta", must: 1.3, goal: 2, timed: command{
			dir:   dir,
			argv:  []string{sourcemeta(), "validate", b.peerFile("result.schema.json"), "results", "--continue"},
			check: lists(2, `fail: .*(results/\d+\.json)`, invalid),
		}},
		{name: "conftest", must: 10, timed: command{
			dir: dir,
			argv: []string{
				"conftest",
				"test",
				"-p",
				b.peerFile("result.rego"),
				"-n",
				"result",
				"--no-color",
				"results",
			},
			check: lists(1, `FAIL - (results/\d+\.json)`, invalid),
		}},
	}}, err
}

// sourcemeta finds the native program in the npm package, since the one that npm puts on the PATH starts Node first.
func sourcemeta() string {
	name := "jsonschema-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x86_64", 1)
	for _, modules := range filepath.SplitList(os.Getenv("NODE_PATH")) {
		native, err := exec.LookPath(filepath.Join(modules, "@sourcemeta/jsonschema/build/github-releases", name))
		if err == nil {
			return native
		}
	}
	return name
}

func oneFile(b *bench) (trial, error) {
	dir, invalid, err := b.resultsWorkload()
	if err != nil {
		return trial{}, err
	}
	valid := "results/00001.json"
	for n := 2; slices.Contains(invalid, valid); n++ {
		valid = fmt.Sprintf("results/%05d.json", n)
	}
	return trial{repeat: 10, tools: []tool{
		{
			name:  "validator",
			timed: b.judge(dir, checkArgs(valid), reports.Pass, violations("schema", 0)),
			probe: new(b.judge(dir, checkArgs(invalid[0]), reports.Fail, failedFiles(invalid[:1]))),
		},
		probed(
			tool{name: "cue vet", must: 0.5, goal: 1},
			dir,
			b.cueVet("result.cue", "#Result"),
			valid,
			invalid[0],
			succeeds,
			says(1, "result.cue:"),
		),
	}}, nil
}
