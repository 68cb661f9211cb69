package schema_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/checks/schema/internal/cueform"
	"github.com/validator/validator/checks/schema/internal/form"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

var seeds = flag.Uint64("seeds", 600, "how many schemas each differential test generates")

const valuesPerSchema = 30

func TestAgreesWithCUE(t *testing.T)        { agreeOnSeeds(t, agreeWithCUE) }
func TestAgreesWithJSONSchema(t *testing.T) { agreeOnSeeds(t, agreeWithJSONSchema) }

func agreeOnSeeds(t *testing.T, agree func(*testing.T, uint64) (passed int)) {
	passed := 0
	for seed := range *seeds {
		passed += agree(t, seed)
	}
	if all := int(*seeds) * valuesPerSchema; passed < all/10 || passed > all*9/10 {
		t.Errorf("%d of %d values pass: the test needs many of both outcomes", passed, all)
	}
}

func FuzzAgreesWithLibraries(f *testing.F) {
	f.Add(uint64(0))
	f.Add(uint64(2015)) // CUE accepts what its second line refuses
	f.Fuzz(func(t *testing.T, seed uint64) {
		agreeWithCUE(t, seed)
		agreeWithJSONSchema(t, seed)
	})
}

func agreeWithCUE(t *testing.T, seed uint64) (passed int) {
	g := newGenerator(seed)
	guard := &contracts.Guard{Limits: data.Limits{data.CUESeconds: 5}}
	source := g.contract()
	var first, second cue.Value // apart, so that neither side sees what the other has evaluated
	compileTwice := func() error {
		first = schemaField(source)
		second = schemaField(source)
		return nil
	}
	if err := guard.Do(reports.Position{}, compileTwice); err != nil {
		t.Skipf("seed %d: CUE itself cannot compile this: %v\n%s", seed, err, source)
	}
	compiled, err := schema.FromCUE(first, guard)
	if err != nil {
		return 0 // it contradicts itself
	}
	evaluate := cueform.Evaluator(second, guard)
	for range valuesPerSchema {
		text := g.data(3)
		v := parse(t, text)
		verdicts, err := evaluate(v, reports.Position{})
		if err != nil {
			break // CUE crashed, and has no answer to agree with
		}
		entry := &reports.Entry{}
		if err := compiled.Judge("d.json", entry, checks.Screen{}).Document(v); err != nil && len(verdicts) == 0 {
			t.Errorf("seed %d:\n%s%s\nnative: %v", seed, source, text, err)
		} else if err != nil {
			break // CUE crashed while it was asked what is wrong
		}
		if (entry.Count == 0) != (len(verdicts) == 0) {
			t.Errorf("seed %d:\n%s%s\nnative: %s\nevaluator: %v", seed, source, text, describe(entry), verdicts)
			break
		} else if entry.Count == 0 {
			passed++
			if passed == 1 && seed%4 == 1 {
				checkMutants(t, compiled, v)
			}
		}
	}
	return passed
}

// CUE alone accepts a wrong value for about one in a hundred of these, and never finishes loading many.
func TestAnyOneLineRefuses(t *testing.T) {
	refused := 0
	tried := []uint64{1277} // a condition outside the disjunctions has the same effect
	for seed := range *seeds / 3 {
		tried = append(tried, seed)
	}
	for _, seed := range tried {
		g := newGenerator(seed)
		imports, lines := g.crossedLines()
		source := imports + strings.Join(lines, "\n")
		guard := &contracts.Guard{Limits: data.Limits{data.CUESeconds: 5}}
		var whole cue.Value
		load := func() error {
			whole = schemaField(source)
			return nil
		}
		loadErr := guard.Do(reports.Position{}, load)
		if guard.Tripped() {
			t.Fatalf("seed %d: %v\n%s", seed, loadErr, source)
		}
		if loadErr != nil {
			t.Logf("seed %d: %v", seed, loadErr)
			continue
		}
		compiled, err := schema.FromCUE(whole, guard)
		if err != nil {
			continue // it contradicts itself
		}
		together := cueform.Evaluator(whole, guard)
		var alone []form.Evaluator
		for _, line := range lines {
			alone = append(alone, cueform.Evaluator(schemaField(imports+line), guard))
		}
		for range valuesPerSchema / 3 {
			v := parse(t, g.data(2))
			crashed := false // which blocks a run, and so is no false pass
			refuses := func(evaluate form.Evaluator) bool {
				verdicts, err := evaluate(v, reports.Position{})
				if guard.Tripped() { // on about one of these in a hundred, though on none of the default seeds
					t.Skipf("seed %d: CUE does not finish, and still runs: %v\n%s\n%s", seed, err, source, v)
				}
				crashed = crashed || err != nil
				return len(verdicts) > 0
			}
			if !slices.ContainsFunc(alone, refuses) {
				continue
			}
			refused++
			entry := &reports.Entry{}
			err := compiled.Judge("d.json", entry, checks.Screen{}).Document(v)
			if entry.Count == 0 && err == nil {
				t.Errorf("seed %d: one line refuses %s, and the judge accepts it:\n%s", seed, v, source)
			}
			if !refuses(together) && !crashed {
				t.Errorf("seed %d: one line refuses %s, and the evaluator accepts it:\n%s", seed, v, source)
			}
		}
	}
	if refused < int(*seeds)/3 {
		t.Errorf("only %d values were refused: the test needs many", refused)
	}
}

func agreeWithJSONSchema(t *testing.T, seed uint64) (passed int) {
	g := newGenerator(seed)
	source := g.jsonObject(
		2,
		g.repeat(1, func() string { return `"$schema":"https://json-schema.org/draft/2020-12/schema"` }),
	)
	compiled := compile(t, source)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("mem:///s.json", genericOf(t, source)); err != nil {
		t.Fatal(err)
	}
	library := compiler.MustCompile("mem:///s.json")
	for range valuesPerSchema {
		text := g.data(3)
		entry := judge(t, compiled, parse(t, text))
		err := library.Validate(genericOf(t, text))
		if (entry.Count == 0) != (err == nil) {
			t.Errorf("seed %d:\n%s\n%s\nnative: %s\nlibrary: %v", seed, source, text, describe(entry), err)
			break
		} else if entry.Count == 0 {
			passed++
		}
	}
	return passed
}

func genericOf(t *testing.T, text string) any {
	v, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}
