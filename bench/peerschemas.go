package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

const (
	// cueShare is the part of a large file that `cue vet` is given.
	cueShare = 10
	// probeRecords is the length of the file in which a tool must find the planted faults.
	probeRecords = 1000
)

// peerContract writes contract.cue, whose schema is a definition in one of the peers' CUE files.
func (b *bench) peerContract(dir, file, definition string) error {
	text, err := os.ReadFile(b.peerFile(file))
	if err != nil {
		return err
	}
	return writeFile(dir, "contract.cue", fmt.Sprintf("%s\nschema: %s\n", text, definition))
}

// schemaWorkload makes valid records to time, since some peers stop at a fault or copy the file, and invalid
// ones to probe with.
func (b *bench) schemaWorkload() (string, error) {
	dir, _, err := b.generated("peers schema", func(dir string) (size, error) {
		var problems []error
		save := func(name string, f format, t table) {
			_, err := b.save(filepath.Join(dir, name), f, t)
			problems = append(problems, err)
		}
		valid := func(records int) table {
			_, derived := orders.tables(b.seed, records, none, inOrder)
			return derived
		}
		for _, f := range []format{csvFormat, linesFormat} {
			save("derived", f, valid(b.rows))
			save("invalid", f, withBadKeys(valid(probeRecords)))
		}
		save("part", linesFormat, valid(b.rows/cueShare))
		return size{}, errors.Join(problems...)
	})
	if err != nil {
		return "", err
	}
	return dir, b.peerContract(dir, "order.cue", "#Order")
}

// withBadKeys spoils the key of the first few orders.
func withBadKeys(t table) table {
	rows := slices.Collect(t.rows)
	for _, row := range rows[:planted] {
		row[0] = strings.Replace(row[0], "ORD-", "BAD-", 1)
	}
	return table{t.columns, slices.Values(rows)}
}

func (b *bench) schemaTool(dir string, f format) tool {
	valid := "derived" + f.extension
	return tool{
		name:  "validator",
		timed: b.judge(dir, checkArgs(valid), reports.Pass, recordsRead(valid, b.rows), violations("schema", 0)),
		probe: new(b.judge(dir, checkArgs("invalid"+f.extension), reports.Fail, violations("schema", planted))),
	}
}

func checkArgs(path string) []string { return []string{"check", path, "--contract", "contract.cue"} }

func (b *bench) cueVet(schema, definition, file string) []string {
	return []string{"cue", "vet", "-c", "-d", definition, b.peerFile(schema), file}
}

func succeeds(a answer) error { return same("exit code", a.exitCode, 0) }

func schemaOnLines(b *bench) (trial, error) {
	dir, err := b.schemaWorkload()
	ajv := func(file string, check func(answer) error) command {
		argv := []string{"node", b.peerFile("ajv-stream.js"), b.peerFile("order.schema.json"), file}
		return command{dir: dir, argv: argv, check: unlessAjvIsMissing(check)}
	}
	cue := func(file string, check func(answer) error) command {
		return command{dir: dir, argv: b.cueVet("order.cue", "#Order", file), check: check}
	}
	return trial{tools: []tool{
		b.schemaTool(dir, linesFormat),
		{
			name:   "ajv",
			target: target{must: 5.9, goal: 10},
			timed:  ajv("derived.jsonl", says(0, "%d records, 0 invalid", b.rows)),
			probe:  new(ajv("invalid.jsonl", says(1, "%d records, %d invalid", probeRecords, planted))),
		},
		{
			name:   "cue vet",
			target: target{must: 200},
			share:  cueShare,
			timed:  cue("part.jsonl", succeeds),
			probe:  new(cue("invalid.jsonl", says(1, "BAD-000000000"))),
		},
	}}, err
}

func unlessAjvIsMissing(check func(answer) error) func(answer) error {
	return func(a answer) error {
		if strings.Contains(a.output, "Cannot find module 'ajv'") {
			return missing("ajv is not on the NODE_PATH")
		}
		return check(a)
	}
}

func schemaOnCSV(b *bench) (trial, error) {
	dir, err := b.schemaWorkload()
	qsv := func(file string, check func(answer) error) command {
		return command{dir: dir, argv: []string{"qsv", "validate", file, b.peerFile("order.schema.json")}, check: check}
	}
	return trial{tools: []tool{
		b.schemaTool(dir, csvFormat),
		{
			name:   "qsv validate",
			target: target{must: 6.5, goal: 10},
			timed:  qsv("derived.csv", succeeds),
			probe:  new(qsv("invalid.csv", says(1, "%d out of 1,000 records invalid", planted))),
		},
	}}, err
}

// resultsWorkload makes one small file for every 200 rows, and at least 500. It returns those that are invalid.
func (b *bench) resultsWorkload() (dir string, invalid []string, err error) {
	count := max(b.rows/200, len(resultFaults)*invalidEvery)
	dir, _, err = b.generated("peers results", func(dir string) (size, error) {
		return size{}, writeResults(dir, b.seed, count)
	})
	if err != nil {
		return "", nil, err
	}
	for number := invalidEvery; number <= count; number += invalidEvery {
		invalid = append(invalid, resultFile(number))
	}
	return dir, invalid, b.peerContract(dir, "result.cue", "#Result")
}

func smallFiles(b *bench) (trial, error) {
	dir, invalid, err := b.resultsWorkload()
	jsonschema := command{
		dir:   dir,
		argv:  []string{sourcemeta(), "validate", b.peerFile("result.schema.json"), "results", "--continue"},
		check: lists(2, `fail: .*(results/\d+\.json)`, invalid),
	}
	conftest := command{
		dir:   dir,
		argv:  []string{"conftest", "test", "-p", b.peerFile("result.rego"), "-n", "result", "--no-color", "results"},
		check: lists(1, `FAIL - (results/\d+\.json)`, invalid),
	}
	return trial{tools: []tool{
		{name: "validator", timed: b.judge(dir, checkArgs("results"), reports.Fail, failedFiles(invalid))},
		{name: "Sourcemeta", target: target{must: 1.4, goal: 2}, timed: jsonschema},
		{name: "conftest", target: target{must: 10}, timed: conftest},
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
	valid := resultFile(1)
	cue := func(file string, check func(answer) error) command {
		return command{dir: dir, argv: b.cueVet("result.cue", "#Result", file), check: check}
	}
	return trial{repeat: 10, tools: []tool{
		{
			name:  "validator",
			timed: b.judge(dir, checkArgs(valid), reports.Pass, violations("schema", 0)),
			probe: new(b.judge(dir, checkArgs(invalid[0]), reports.Fail, failedFiles(invalid[:1]))),
		},
		{
			name:   "cue vet",
			target: target{must: 0.5, goal: 1},
			timed:  cue(valid, succeeds),
			probe:  new(cue(invalid[0], says(1, "result.cue:"))),
		},
	}}, nil
}
