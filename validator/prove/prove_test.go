package prove_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/prove"
)

var byContract = reports.Request{Contract: "c.cue"}

func project(files map[string]string) engine.Options {
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return engine.Options{Files: tree}
}

// faults lists the violations of a report, without their places.
func faults(report *reports.Report) (all []string) {
	for _, finding := range report.Findings {
		for _, v := range finding.Violations {
			all = append(all, strings.Join([]string{finding.RuleID, v.Field, v.Message, v.Expected, v.Observed}, "|"))
		}
	}
	slices.Sort(all)
	return all
}

// orders deals shuffled records into two files a side. One record has a refund, one a nested fee, and a third are void.
func orders(seed uint64, terms string) engine.Options {
	random := rand.New(rand.NewPCG(seed, 0))
	var sides [4]strings.Builder
	const count = 30000
	for _, i := range random.Perm(count) {
		source := ""
		derived := ""
		switch i {
		case 1000:
			source = `, "refund": 7`
			derived = `, "refund": 7`
		case 2000:
			source = `, "extra": {"fee": 3}`
			derived = `, "fee": 3`
		}
		fmt.Fprintf(&sides[random.IntN(2)], `{"code": "K%d", "void": %t, "amount": %d%s}`+"\n", i, i%3 == 0, 100+i%50,
			source)
		if i%3 != 0 {
			fmt.Fprintf(&sides[2+random.IntN(2)], `{"id": "k%d", "amount": %d%s}`+"\n", i, 100+i%50, derived)
		}
	}
	return project(map[string]string{
		"in/a.jsonl":  sides[0].String(),
		"in/b.jsonl":  sides[1].String(),
		"out/a.jsonl": sides[2].String(),
		"out/b.jsonl": sides[3].String(),
		"c.cue": `source: path: "in/*.jsonl", derived: path: "out/*.jsonl", where: "!void"
			field_mappings: [
				{source_path: "code", derived_path: "id", transform: "to_lowercase"},
				{source_path: "amount", _loose},
				{source_path: "refund", required: false, _loose},
				{source_path: "extra.fee", derived_path: "fee", required: false, _loose},
			]
			` + terms,
	})
}

func TestSamplesCorrespond(t *testing.T) {
	for _, terms := range []string{"_loose: tolerance: 1", "_loose: {}, keyless: true"} {
		requireProof(t, byContract, orders(1, terms))
	}
}

func TestSampleIgnoresOrderAndCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := faults(proof(t, byContract, orders(1, "_loose: tolerance: 160")))
	for _, sparse := range []string{
		"corruption_caught|refund|a doubled value passes|7|14",
		"corruption_caught|fee|a flipped sign passes|3|-3",
	} {
		if !slices.Contains(want, sparse) {
			t.Errorf("%q lacks %q", want, sparse)
		}
	}
	for seed, cores := range []int{2, 7} {
		runtime.GOMAXPROCS(cores)
		diff := cmp.Diff(want, faults(proof(t, byContract, orders(uint64(seed+2), "_loose: tolerance: 160"))))
		if diff != "" {
			t.Errorf("on %d cores: %s", cores, diff)
		}
	}
}

func TestLargeGroupsAreJudgedByTheirSummaries(t *testing.T) {
	for tolerance, want := range map[int]reports.Verdict{500: reports.Pass, 5000: reports.Fail} {
		report := proof(t, byContract, project(map[string]string{
			"in.csv":  "shop,amount\n" + strings.Repeat("north,1\nsouth,1\n", 4000),
			"out.csv": "shop,amount\nnorth,4000\nsouth,4000\n",
			"c.cue": fmt.Sprintf(`source: path: "in.csv", derived: path: "out.csv"
				field_mappings: [{source_path: "shop"},
					{source_path: "amount", aggregate: "sum", tolerance: %d}]`, tolerance),
		}))
		if report.Verdict != want {
			t.Errorf("with a tolerance of %d: %s, %q", tolerance, report.Verdict, faults(report))
		}
	}
}

func TestValuesOfADatabaseAreNotShown(t *testing.T) {
	dir := t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(dir, "app.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	const tables = "create table a (id, pay); insert into a values (1, 7777777); create table b as select * from a"
	if _, err := db.ExecContext(t.Context(), tables); err != nil {
		t.Fatal(err)
	}
	contract := `source: path: "app.db#a", derived: path: "app.db#b"
		field_mappings: [{source_path: "id"}, {source_path: "pay", tolerance: 9000000}]`
	if err := os.WriteFile(filepath.Join(dir, "c.cue"), []byte(contract), 0o600); err != nil {
		t.Fatal(err)
	}
	got := faults(proof(t, byContract, engine.Options{Files: os.DirFS(dir)}))
	diff := cmp.Diff(
		[]string{"corruption_caught|pay|a doubled value passes|" + reports.Redacted + "|" + reports.Redacted},
		got,
	)
	if diff != "" {
		t.Error(diff)
	}
}

func TestUnknownChecksGetGenericMutants(t *testing.T) {
	options := project(map[string]string{
		"a.json": `{"author": "ann", "reviewer": "bo"}`,
		"c.cue":  `files: ["a.json"], rules: [{rule_id: "four_eyes"}, {rule_id: "blind"}]`,
	})
	options.Checks = []*checks.Check{
		{ID: "blind", Run: func(*checks.Pass) error { return nil }},
		{ID: "four_eyes", Run: func(p *checks.Pass) error {
			v := p.Scope.Within.Value
			if !v.Field("author").IsEmpty() && v.Field("author").Text() == v.Field("reviewer").Text() {
				p.Fail(reports.Violation{})
			}
			return nil
		}},
	}
	report := proof(t, byContract, options)
	diff := cmp.Diff([]string{"rule_can_fail|blind|no mutant made this rule fail||"}, faults(report))
	if diff != "" || report.Verdict != reports.Inconclusive {
		t.Error(report.Verdict, diff)
	}
}

func TestPartsProvesOnlyWhatPassed(t *testing.T) {
	run, proven, err := prove.Parts(t.Context(), engine.NewPlan(reports.Request{}, project(map[string]string{
		"validator.cue": `contracts: [for name in ["good", "bad", "gone"] {
			contract: name + ".cue", files: ["a.json"]
		}]`,
		"good.cue": `contract_id: "good", schema: n!: 1`,
		"bad.cue":  `schema: n!: 2`,
		"a.json":   `{"n": 1}`,
	})))
	if err != nil {
		t.Fatal(err)
	}
	var verdicts []reports.Verdict
	for _, part := range slices.Concat(run, proven) {
		verdicts = append(verdicts, part.Verdict())
	}
	diff := cmp.Diff([]reports.Verdict{reports.Pass, reports.Fail, reports.Blocked, reports.Pass}, verdicts)
	if diff != "" || proven[0].ContractID != "good" {
		t.Error(diff)
	}
}

func benchmark(b *testing.B, request reports.Request, options engine.Options) {
	for name, run := range map[string]func() (*reports.Report, error){
		"check": func() (*reports.Report, error) { return engine.Run(b.Context(), request, options) },
		"prove": func() (*reports.Report, error) { return prove.Run(b.Context(), request, options) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if report, err := run(); err != nil || report.Verdict != reports.Pass {
					b.Fatal(err, faults(report))
				}
			}
		})
	}
}

// BenchmarkColumns has 200 columns, of which half are sparse.
func BenchmarkColumns(b *testing.B) {
	var table strings.Builder
	for row := range 2001 {
		fmt.Fprint(&table, "k", row)
		for column := range 200 {
			table.WriteByte(',')
			if row == 0 {
				fmt.Fprint(&table, "c", column)
			} else if column%2 == 0 || row == column {
				fmt.Fprint(&table, row+column)
			}
		}
		table.WriteByte('\n')
	}
	benchmark(b, byContract, project(map[string]string{
		"in.csv":  table.String(),
		"out.csv": table.String(),
		"c.cue":   `source: path: "in.csv", derived: path: "out.csv", record_key: ["k0"]`,
	}))
}

func BenchmarkTickets(b *testing.B) {
	ticket, err := os.ReadFile("../../examples/railyard/docs/system/inbox/SYSTEM-001.md")
	if err != nil {
		b.Fatal(err)
	}
	epic, err := os.ReadFile("../../examples/railyard/docs/domain/epics/DOMAIN-E001.md")
	if err != nil {
		b.Fatal(err)
	}
	files := map[string]string{"docs/domain/epics/DOMAIN-E001.md": string(epic)}
	for n := range 2000 {
		id := fmt.Sprintf("SYSTEM-%04d", n)
		files["docs/system/inbox/"+id+".md"] = strings.ReplaceAll(string(ticket), "SYSTEM-001", id)
	}
	benchmark(b, reports.Request{}, project(files))
}
