package servertest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/reports"
)

// A domain is some awkward values, and types that can hold them all. Each side picks a type of its own.
type domain struct {
	types  []string
	values []string // as SQL
	// rareAsKey is set where a key has the rows streamed, which tests little.
	rareAsKey bool
}

// A trial is two tables, as queries, and a contract for them.
type trial struct {
	source, derived string
	contract        string
}

// settings are what a contract may say, besides its key, and still be joined in the server.
var settings = []string{
	"", "", "",
	`ignore: ["c2"]`,
	`ignore: ["c2*"]`,
	`tolerance: absolute: 0.5`,
	`derived: zone: "Europe/Berlin"`,
	`source: null_values: ["a", "1"]`, // this one is streamed, or it would miss that only one side has null
}

const width = 3

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// newTrial makes a table, and a copy in which rows are lost, repeated and changed. Its first columns are the key.
// With fewRepeats, the source has no null in its first column, and spells no value there twice.
func newTrial(random *rand.Rand, domains []domain, fewRepeats bool) trial {
	var columns [width]domain
	var sourceTypes, derivedTypes [width]string
	for i := range columns {
		columns[i] = pick(random, domains)
		for i < width-1 && columns[i].rareAsKey && random.IntN(8) > 0 {
			columns[i] = pick(random, domains)
		}
		sourceTypes[i] = pick(random, columns[i].types)
		derivedTypes[i] = sourceTypes[i]
		if random.IntN(5) == 0 {
			derivedTypes[i] = pick(random, columns[i].types)
		}
	}
	value := func(column int) string { return pick(random, append([]string{"NULL"}, columns[column].values...)) }
	var source, derived [][width]string
	isFaithful := random.IntN(3) == 0
	for range 1 + random.IntN(pick(random, []int{3, 12, 20})) {
		row := [width]string{value(0), value(1), value(2)}
		repeats := slices.ContainsFunc(source, func(other [width]string) bool { return other[0] == row[0] })
		if fewRepeats && len(source) > 0 && (repeats || row[0] == "NULL") {
			continue
		}
		source = append(source, row)
		switch fault := random.IntN(8); {
		case isFaithful:
		case fault == 0 && len(derived) > 0:
			continue
		case fault == 1:
			derived = append(derived, row)
		case fault == 2:
			column := random.IntN(width)
			row[column] = value(column)
		}
		derived = append(derived, row)
	}
	slices.Reverse(derived)
	// Now and then the columns are in another order, or the last has another name and so is lost.
	derivedColumns := pick(random, []string{"*", "*", "*", "c2, c0, c1", "c0, c1, c2 AS c2x"})
	key := pick(random, []string{`record_key: ["c0"]`, `record_key: ["c0", "c1"]`, `record_key: ["c1", "c0"]`, keyless})
	setting := pick(random, settings)
	if key == keyless && strings.HasPrefix(setting, "tolerance") {
		setting = ""
	}
	return trial{
		source:  "SELECT * FROM " + tableOf(source, sourceTypes) + " AS old (c0, c1, c2)",
		derived: "SELECT " + derivedColumns + " FROM " + tableOf(derived, derivedTypes) + " AS moved (c0, c1, c2)",
		contract: fmt.Sprintf("contract_id: \"trial\"\nmap_same_names: true\nshow_values: true\n%s\n%s\n",
			key, setting),
	}
}

const keyless = "keyless: true"

// cast returns SQL for a value of a type, which may end in a collation.
func cast(value, typeName string) string {
	name, collation, hasCollation := strings.Cut(typeName, " COLLATE ")
	if hasCollation {
		return fmt.Sprintf("CAST(%s AS %s) COLLATE %s", value, name, collation)
	}
	return fmt.Sprintf("CAST(%s AS %s)", value, name)
}

// tableOf returns a list of VALUES.
func tableOf(rows [][width]string, types [width]string) string {
	var spelt []string
	for _, row := range rows {
		for i, value := range row {
			row[i] = cast(value, types[i])
		}
		spelt = append(spelt, "("+strings.Join(row[:], ", ")+")")
	}
	return "(VALUES " + strings.Join(spelt, ", ") + ")"
}

// judgement is all that a report says that must not depend on where the join ran.
type judgement struct {
	Verdict  reports.Verdict
	Counts   *reports.Counts
	Records  map[string]int
	Findings map[string]string
	Causes   map[string]int
	Fields   []reports.FieldCount
	Ignored  []string
}

func judgementOf(report *reports.Report) judgement {
	j := judgement{
		Verdict:  report.Verdict,
		Counts:   report.Counts,
		Records:  map[string]int{},
		Findings: map[string]string{},
		Causes:   map[string]int{},
	}
	for path, summary := range report.ArtifactSummary {
		if summary.Records != nil {
			j.Records[path] = *summary.Records
		}
	}
	for _, finding := range report.Findings {
		j.Findings[finding.RuleID] = fmt.Sprint(finding.Status, " ", finding.Count)
	}
	for _, each := range report.Reconciliations {
		j.Fields = append(j.Fields, each.Fields...)
		j.Ignored = append(j.Ignored, each.Ignored...)
		for _, cause := range each.Causes {
			j.Causes[cause.Field+": "+cause.Cause] = cause.Count
		}
	}
	return j
}

// A storer makes a table of the rows of a query, and returns its name.
type storer func(random *rand.Rand, query string) string

// wantSameJudgement runs seeded trials both ways. It also requires that enough of them put the join to the test.
// With no storer, the sides are queries.
func wantSameJudgement(t *testing.T, scheme, address string, domains []domain, trials int, store storer) {
	t.Helper()
	var passed, failedWithIdentical int
	for seed := range trials {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		trial := newTrial(random, domains, store != nil)
		request := requestFor(scheme+":DB#"+trial.source, scheme+":DB#"+trial.derived)
		if store != nil {
			request = requestFor(scheme+":DB#"+store(random, trial.source), scheme+":DB#"+store(random, trial.derived))
		}
		request.Contract = "trial.cue"
		options := optionsFor(address, map[string]string{request.Contract: trial.contract})
		joined := run(t, request, options)
		options.Stream = true
		streamed := run(t, request, options)
		if streamed.Verdict == reports.Blocked {
			t.Fatalf("seed %d is blocked: %v", seed, streamed.WhatToFix)
		}
		if difference := cmp.Diff(judgementOf(streamed), judgementOf(joined)); difference != "" {
			t.Fatalf("seed %d (-streamed +joined):\n%s\n%+v\n%v", seed, difference, trial, joined.WhatToFix)
		}
		switch {
		case len(joined.Reconciliations) == 0 || joined.Reconciliations[0].ServerJoin.Identical == 0:
		case joined.Verdict == reports.Pass:
			passed++
		default:
			failedWithIdentical++
		}
	}
	t.Logf("the server left rows out in %d trials that passed and %d that failed", passed, failedWithIdentical)
	if passed < trials/20 || failedWithIdentical < trials/5 {
		t.Errorf("too few of %d trials tested the join", trials)
	}
}

// wantEachPairJudgedAlike has a column for each type, and a row for each pair of its values. A row is null in all
// other columns, so that no difference hides another.
func wantEachPairJudgedAlike(t *testing.T, scheme, address string, domains []domain) {
	t.Helper()
	var rows [2][]string
	var columns []string
	sameOnBothSides := 0
	for _, d := range domains {
		values := append([]string{"NULL"}, d.values...)
		for _, typeName := range d.types {
			place := len(columns)
			var cases []string
			for number, value := range values {
				cases = append(cases, fmt.Sprintf("WHEN %d THEN %s", 100*place+number, cast(value, typeName)))
				for other := range values {
					id := len(rows[0])
					rows[0] = append(rows[0], fmt.Sprintf("(%d, %d)", id, 100*place+number))
					rows[1] = append(rows[1], fmt.Sprintf("(%d, %d)", id, 100*place+other))
				}
			}
			columns = append(columns, fmt.Sprintf("CASE choice %s END AS c%d", strings.Join(cases, " "), place))
			sameOnBothSides += len(values)
		}
	}
	side := func(rows []string) string {
		const query = "%s:DB#SELECT id, %s FROM (VALUES %s) AS v (id, choice)"
		return fmt.Sprintf(query, scheme, strings.Join(columns, ", "), strings.Join(rows, ", "))
	}
	request := requestFor(side(rows[0]), side(rows[1]), "id")
	options := optionsFor(address, nil)
	joined := run(t, request, options)
	wantVerdict(t, joined, reports.Fail, `"ran": true`)
	options.Stream = true
	if difference := cmp.Diff(judgementOf(run(t, request, options)), judgementOf(joined)); difference != "" {
		t.Errorf("-streamed +joined:\n%s", difference)
	}
	if identical := joined.Reconciliations[0].ServerJoin.Identical; identical < sameOnBothSides {
		t.Errorf("the server left out %d pairs, of %d that are the same", identical, sameOnBothSides)
	}
}
