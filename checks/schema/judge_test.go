package schema_test

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"cuelang.org/go/cue"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

func judgeBatch(t testing.TB, s *schema.Schema, batch []data.Record, screen checks.Screen) *reports.Entry {
	t.Helper()
	entry := &reports.Entry{}
	if err := s.Judge("d.csv", entry, screen).Batch(data.BatchOf(batch)); err != nil {
		t.Error(err)
	}
	return entry
}

func TestHiddenValuesStayHidden(t *testing.T) {
	for _, source := range []string{
		`schema: {a!: "secret1" | "other", b!: int}`,
		`schema: {a!: b + "x", b!: "x" | error("not \(a)"), _same: true & (a == b)}`,
		`{"properties": {"a": {"enum": ["secret1"]}}, "unevaluatedProperties": {"format": "date"}}`,
	} {
		for _, screen := range []checks.Screen{{Private: true}, {Redacted: []string{"a", "b"}}} {
			entry := judgeBatch(t, compile(t, source), table("a,b", "secret2,secret3"), screen)
			stored, err := json.Marshal(entry)
			if err != nil || entry.Count == 0 || strings.Contains(string(stored), "secret2") ||
				strings.Contains(string(stored), "secret3") ||
				strings.Contains(string(stored), "did you mean") {
				t.Errorf("%s: %s %v", source, stored, err)
			}
		}
	}
}

// The second schema says the same as the first, in syntax that only the evaluator reads.
func TestCountIsExactOnEitherPath(t *testing.T) {
	lines := append([]string{"a,b"}, slices.Repeat([]string{"0,x", "1,y", "7,"}, 100)...)
	for _, source := range []string{
		`schema: {a!: int & >0 & <5, b!: "y", c!: _}`,
		`schema: {for x in [1] {a!: int & >0 & <5, b!: "y", c!: _}}`,
		`{"properties": {"a": {"type": "integer", "minimum": 1, "maximum": 4}, "b": {"const": "y"}}, ` +
			`"required": ["b", "c"]}`,
	} {
		entry := judgeBatch(t, compile(t, source), table(lines...), checks.Screen{})
		if entry.Count != 700 || len(entry.Violations) != reports.Shown {
			t.Errorf("%s: %d violations, %d shown", source, entry.Count, len(entry.Violations))
		}
	}
}

const ordersInCUE = `schema: close({
	id!: =~"^ORD-[0-9]{9}$", name!: string & !="", country!: =~"^[a-z]{2}$", qty!: int & >=1 & <=500,
	price!: number & >=-1000, state!: "new" | "paid" | "shipped", note?: string | null
})`

const conditionalOrders = ordersInCUE + `
schema: {state!: _, if state == "paid" {note!: string}}`

func orders(row string) []data.Record {
	return table(append([]string{"id,name,country,qty,price,state,note"}, slices.Repeat([]string{row}, 1000)...)...)
}

const goodOrder, badOrder = "ORD-000000001,Zoë,de,12,10.50,paid,x", "ORD-1,,DE,0,x,late,"

func TestRecordsAllocateNothing(t *testing.T) {
	for source, rows := range map[string][]string{ordersInCUE: {goodOrder, badOrder}, conditionalOrders: {goodOrder}} {
		for _, row := range rows {
			batch := orders(row)
			entry := &reports.Entry{}
			judge := compile(t, source).Judge("d.csv", entry, checks.Screen{})
			if err := judge.Batch(data.BatchOf(batch)); err != nil || (entry.Count == 0) != (row == goodOrder) {
				t.Fatalf("%s: %d violations, %v", row, entry.Count, err)
			}
			allocations := testing.AllocsPerRun(3, func() { _ = judge.Batch(data.BatchOf(batch[100:])) })
			if allocations > 0 {
				t.Errorf("%s\n%s: %v allocations", source, row, allocations)
			}
		}
	}
}

func TestJudgesShareASchema(t *testing.T) {
	compiled := compile(t, `#N: {n!: int, twice?: n * 2, next?: #N, if n > 1 {s!: =~"^a"}}, schema: #N`)
	v := parse(t, `{"n": 1, "next": {"n": 2, "s": "a", "next": {"n": 1, "twice": 3}}}`)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			entry := judgeBatch(t, compiled, slices.Repeat([]data.Record{data.RecordOf(v)}, 50), checks.Screen{})
			if entry.Count != 50 {
				t.Errorf("%d violations:\n%s", entry.Count, describe(entry))
			}
		})
	}
	group.Wait()
}

func TestEvaluatorKeepsNothing(t *testing.T) {
	compiled := compile(t, `schema: {qty!: int, price!: number & <qty}`)
	batch := orders(goodOrder)
	held := func() int64 {
		if entry := judgeBatch(t, compiled, batch, checks.Screen{}); entry.Count != 0 {
			t.Fatal(describe(entry))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	if before, after := held(), held(); after-before > 100*int64(len(batch)) {
		t.Errorf("%d records left %d bytes behind", len(batch), after-before)
	}
	runtime.KeepAlive(compiled)
}

func TestWhatCannotBeJudgedIsAnError(t *testing.T) {
	streamed := data.Composite(data.List, &data.Parts{Unread: 3})
	for source, v := range map[string]data.Value{
		`schema: [...int]`:         streamed,
		`{"contains": true}`:       streamed,
		`schema: number`:           data.Scalar(data.Number, "1e999999999"),
		`schema: _`:                {},
		`schema: [...] & and([_])`: streamed,
	} {
		if err := compile(t, source).Judge("d.json", &reports.Entry{}, checks.Screen{}).Document(v); err == nil {
			t.Errorf("%s: no error", source)
		}
	}
	for _, source := range []string{`schema: int & string`, `other: 1`} {
		if _, err := schema.FromCUE(schemaField(source), &contracts.Guard{}); err == nil {
			t.Errorf("%s: no error", source)
		}
	}
}

// Each of these has syntax that looks simple, and is added to from elsewhere.
func TestNothingIsOverlooked(t *testing.T) {
	plain := schemaField(`schema: {a?: int}`)
	for name, value := range map[string]cue.Value{
		"unified in Go":      plain.Unify(schemaField(`schema: {a?: >1}`)),
		"nested":             schemaField(`schema: inner: {a?: >1}`).LookupPath(cue.ParsePath("inner")),
		"top-level if":       schemaField(`schema: {a?: int}, if true {schema: a?: >1}`),
		"top-level pattern":  schemaField(`schema: {a?: int}, [string]: a?: >1`),
		"top-level embedded": schemaField(`#Base: schema: {a?: >1}, #Base, schema: {a?: int}`),
		"quoted":             schemaField(`schema: {a?: int}, "schema": a?: >1`),
		"shadowed type":      schemaField(`int: >1, schema: {a?: int}`),
		"local type":         schemaField(`schema: {let int = >1, a?: int}`),
		"local definition":   schemaField(`#A: {#T: _, a?: #T}, schema: #A & {#T: >1}`),
		"constant twice":     schemaField(`_n: int, _n: 1, schema: {a?: >_n}`),
		"label alias":        schemaField(`schema: {[N=string]: len(N) + 1}`),
		"dynamic label":      schemaField(`_k: "a", schema: {(_k)?: >1}`),
		"hidden check":       schemaField(`schema: {a?: int, _ok: true & (a > 1)}`),
		"outer condition":    schemaField(`strict: true, schema: {a?: int, if strict {a?: >1}}`),
		"own condition":      schemaField(`schema: {a!: int, b?: int, if a == 1 {b!: _}}`),
	} {
		compiled, err := schema.FromCUE(value, &contracts.Guard{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		bad := judge(t, compiled, parse(t, `{"a": 1}`))
		good := judge(t, compiled, parse(t, `{"a": 2}`))
		if bad.Count != 1 || good.Count != 0 {
			t.Errorf("%s:\nbad: %sgood: %s", name, describe(bad), describe(good))
		}
	}
}

func TestFields(t *testing.T) {
	for source, want := range map[string]string{
		`#A: {a!: int}, schema: {#A, b?: int, if b == 1 {c!: int}} & ({d?: 1} | {e?: 1})`: "[a b c d e]",
		`schema: {for n in ["a"] {(n)!: int}}`:                                            "[a]",
		`{"properties": {"b": true, "a": true}, "allOf": [{"required": ["c"]}]}`:          "[a b c]",
	} {
		if got := compile(t, source).Fields(); fmt.Sprint(slices.Sorted(slices.Values(got))) != want {
			t.Errorf("%s: got %v, want %s", source, got, want)
		}
	}
}

// checkMutants holds the mutants of a valid value to their promise.
func checkMutants(t *testing.T, s *schema.Schema, v data.Value) {
	t.Helper()
	mutants := s.Mutants(v)
	if len(mutants) == 0 || fmt.Sprint(mutants) != fmt.Sprint(s.Mutants(v)) {
		t.Errorf("%s: the mutants are none, or vary: %v", v, mutants)
	}
	for _, mutant := range mutants {
		if mutant.Value.Kind() != data.Absent && judge(t, s, mutant.Value).Count == 0 {
			t.Errorf("%s: %v survives", v, mutant)
		}
	}
}

func TestMutantsOfAContract(t *testing.T) {
	compiled, err := schema.FromCUE(embedded(t, "core", "#Contract"), &contracts.Guard{})
	if err != nil {
		t.Fatal(err)
	}
	v := parse(t, `{"contract_id": "a"}`)
	checkMutants(t, compiled, v)
	if !slices.ContainsFunc(compiled.Mutants(v), func(m schema.Mutant) bool {
		return m.Field == "totals[0].aggregate"
	}) {
		t.Error("no mutant reaches into an optional list")
	}
}

func BenchmarkRecords(b *testing.B) {
	for _, bench := range []struct{ name, source, row string }{
		{"valid", ordersInCUE, goodOrder},
		{"invalid", ordersInCUE, badOrder},
		{"conditional", conditionalOrders, goodOrder},
		{"evaluated field", ordersInCUE + "\nschema: qty!: >(1 + 1)", goodOrder},
		{"evaluated record", ordersInCUE + "\nschema: {qty!: _, price!: <qty}", goodOrder},
	} {
		b.Run(bench.name, func(b *testing.B) {
			batch := orders(bench.row)
			judge := compile(b, bench.source).Judge("d.csv", &reports.Entry{}, checks.Screen{})
			for b.Loop() {
				if err := judge.Batch(data.BatchOf(batch)); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(batch)), "ns/record")
		})
	}
}

func BenchmarkConform(b *testing.B) {
	definition := embedded(b, "core", "#Contract")
	contract := parse(b, `{"contract_id": "a", "source": {"path": "a"}, "field_mappings": [{"source_path": "a"}]}`)
	for b.Loop() {
		if err := schema.Conform(definition, contract, "c.json", &contracts.Guard{}); err != nil {
			b.Fatal(err)
		}
	}
}
