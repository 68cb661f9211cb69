package schema_test

import (
	"encoding/json"
	"flag"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/checks/schema/internal/cueform"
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
	g, guard := newGenerator(seed), &contracts.Guard{Limits: data.Limits{data.CUESeconds: 5}}
	source := g.contract()
	var first, second cue.Value // apart, so that neither side sees what the other has evaluated
	if err := guard.Do(reports.Position{}, func() error {
		first, second = schemaField(source), schemaField(source)
		return nil
	}); err != nil {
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
		verdicts, err := evaluate(v)
		if err != nil {
			break // CUE crashed, and has no answer to agree with
		}
		entry := &reports.Entry{}
		if err := compiled.Judge("d.json", entry, checks.Screen{}).Document(v); err != nil && len(verdicts) == 0 {
			t.Errorf("seed %d:\n%s%s\nnative: %v", seed, source, text, err)
		} else if err != nil {
			break // CUE crashed while it was asked what is wrong
		}
		if entry.Count > 0 && len(verdicts) == 0 && refusedByOnePart(source, v, guard) {
			continue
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

// refusedByOnePart reports whether CUE refuses a value under one `schema:` line alone. With
// defaults in several lines, CUE can accept what one of them refuses. The native judge must not follow it there.
func refusedByOnePart(source string, v data.Value, guard *contracts.Guard) bool {
	parts := strings.Split(source, "\nschema:")
	return slices.ContainsFunc(parts[1:], func(part string) bool {
		verdicts, _ := cueform.Evaluator(schemaField(parts[0]+"\nschema:"+part), guard)(v)
		return len(verdicts) > 0
	})
}

func agreeWithJSONSchema(t *testing.T, seed uint64) (passed int) {
	g := newGenerator(seed)
	source := g.jsonObject(
		2,
		g.repeat(1, func() string { return `"$schema":"https://json-schema.org/draft/2020-12/schema"` }),
	)
	compiled, library := compile(t, source), jsonschema.MustCompileString("mem:///s.json", source)
	for range valuesPerSchema {
		text := g.data(3)
		var generic any
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&generic); err != nil {
			t.Fatal(err)
		}
		entry, err := judge(t, compiled, parse(t, text)), library.Validate(generic)
		if (entry.Count == 0) != (err == nil) {
			t.Errorf("seed %d:\n%s\n%s\nnative: %s\nlibrary: %v", seed, source, text, describe(entry), err)
			break
		} else if entry.Count == 0 {
			passed++
		}
	}
	return passed
}
